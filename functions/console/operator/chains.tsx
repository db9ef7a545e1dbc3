import type { ChainAnswer } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { listPulses } from '../../../shared/usecases/chains/blackouts.ts';
import { listChains } from '../../../shared/usecases/chains/progress.ts';
import { roughly, Time } from '../ui/format.tsx';
import { Badge, Card, Heading } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { Pulses } from './blackouts.tsx';
import { READERS } from './paths.ts';

const MOST_INDEXERS = 200;

/** Waiting for confirmations makes a steady lag of some minutes, which is no fault. Standing still is one. */
export const isBehind = ({ lagSeconds, reportedAt }: ChainAnswer, now: number): boolean =>
  lagSeconds * SECOND > 10 * MINUTE || now - Date.parse(reportedAt) >= 5 * MINUTE;

export const furthestBehindFirst = (chains: readonly ChainAnswer[]) =>
  chains.toSorted((a, b) => b.lagSeconds - a.lagSeconds);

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
  async page(visit) {
    const { context, now } = visit;
    const [pulses, chains] = await Promise.all([listPulses(context, readQuery(visit, pageQuery)), listChains(context)]);
    const body = (
      <>
        <Heading title="Chains">
          While two solvers fail on a chain and nobody fills there, it has a blackout, and misses are excused.
        </Heading>
        <Indexers chains={chains} now={now} />
        <Pulses page={pulses} visit={visit} />
      </>
    );
    return { title: 'Chains', body };
  },
};
