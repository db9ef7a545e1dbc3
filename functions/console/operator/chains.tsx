import * as z from 'zod';
import type { ChainAnswer } from '../../../shared/contract/admin.ts';
import type { BlackoutAnswer } from '../../../shared/contract/blackouts.ts';
import { chain } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { Refusal } from '../../../shared/errors.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { listBlackouts, releaseBlackout } from '../../../shared/usecases/chains/blackouts.ts';
import { listChains } from '../../../shared/usecases/chains/progress.ts';
import { plural } from '../../../shared/views/words.ts';
import { Form, NoteField } from '../ui/form.tsx';
import { roughly, Time } from '../ui/format.tsx';
import { Badge, Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Table } from '../ui/table.tsx';
import { done, type OperatorVisit, type Route, readForm } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { Few, SolverLink } from './parts.tsx';
import { READERS } from './paths.ts';

const MOST_BLACKOUTS = 50;
const MOST_INDEXERS = 200;

/** Waiting for confirmations makes a steady lag of some minutes, which is no fault. Standing still is one. */
export const isBehind = ({ lagSeconds, reportedAt }: ChainAnswer, now: number): boolean =>
  lagSeconds * SECOND > 10 * MINUTE || now - Date.parse(reportedAt) >= 5 * MINUTE;

export const furthestBehindFirst = (chains: readonly ChainAnswer[]) =>
  chains.toSorted((a, b) => b.lagSeconds - a.lagSeconds);

const Blackout = ({ chain, since, explanation, solvers, solverCount }: BlackoutAnswer) => (
  <Card title={`Blackout on ${chainName(chain)}`} about={explanation} id={chain}>
    <Facts
      rows={[
        ['Since', <Time at={since} />],
        [
          'Held',
          <Few
            of={solvers}
            total={solverCount}
            show={({ solverId, heldOrders }) => (
              <>
                <SolverLink solverId={solverId} /> {plural(heldOrders, 'order')}
              </>
            )}
          />,
        ],
      ]}
    />
    <Form
      action="release"
      hidden={{ chain }}
      submit="Release orders"
      submitLabel={`Release orders on ${chainName(chain)}`}
      inline
    >
      <NoteField hint="Why the solvers, and not the chain or the reporting, are at fault." />
    </Form>
  </Card>
);

const Indexers = ({ chains, now }: { chains: readonly ChainAnswer[]; now: number }) => (
  <Card
    title="How far each chain has been read"
    about="An unfilled order is not judged until its chain has been read far enough."
    more={{ href: READERS, label: 'Readers' }}
  >
    <Table
      rows={furthestBehindFirst(chains).slice(0, MOST_INDEXERS)}
      empty="The venue has not reported how far it has read any chain, and none has a reader."
      columns={[
        ['Chain', ({ chain }) => <strong title={chain}>{chainName(chain)}</strong>],
        [
          'State',
          (chain) => (isBehind(chain, now) ? <Badge tone="warn">Behind</Badge> : <Badge tone="good">Current</Badge>),
        ],
        ['Lag', ({ lagSeconds }) => roughly(lagSeconds * SECOND)],
        ['Read up to', ({ indexedTo }) => <Time at={indexedTo} />],
        ['Last report', ({ reportedAt }) => <Time at={reportedAt} />],
      ]}
    />
    {chains.length > MOST_INDEXERS && <p class="muted">And {chains.length - MOST_INDEXERS} with less lag.</p>}
  </Card>
);

export const chainsRoute: Route<OperatorVisit> = {
  path: '/chains',
  async page({ context, now }) {
    const [blackouts, chains] = await Promise.all([listBlackouts(context), listChains(context)]);
    const body = (
      <>
        <Heading title="Chains">{blackouts.length === 0 && 'No blackout is holding orders.'}</Heading>
        {blackouts.slice(0, MOST_BLACKOUTS).map((blackout) => (
          <Blackout {...blackout} />
        ))}
        {blackouts.length > MOST_BLACKOUTS && (
          <p class="muted">And {blackouts.length - MOST_BLACKOUTS} that hold fewer orders.</p>
        )}
        <Indexers chains={chains} now={now} />
      </>
    );
    return { title: 'Chains', body };
  },
  actions: {
    async release(visit) {
      const [{ chain: id }, operator] = [readForm(visit, z.object({ chain })), operatorOf(visit)];
      if (!visit.isConfirmed) {
        const blackout = (await listBlackouts(visit.context)).find(({ chain }) => chain === id);
        if (!blackout) throw new Refusal(404, `${chainName(id)} is holding no orders any more.`);
        const { heldOrders, explanation } = blackout;
        const body = (
          <>
            <p>{explanation}</p>
            <p class="note warn">
              Each released order that is still unfilled becomes a miss, and may pause its solver. If the chain or the
              reporting is at fault, declare an incident first.
            </p>
          </>
        );
        const title = `Release ${plural(heldOrders, 'held order')} on ${chainName(id)}?`;
        return askFirst(visit, { title, body, submit: 'Release orders' });
      }
      const { heldOrders } = await releaseBlackout(visit.context, id, operator);
      return done(visit, `Released ${plural(heldOrders, 'order')} on ${chainName(id)}, for the next sweep to judge.`);
    },
  },
};
