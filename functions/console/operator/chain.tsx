import { chainOrName } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { parse } from '../../../shared/contract/parse.ts';
import type { ChainAnswer, ReaderAnswer } from '../../../shared/contract/readers.ts';
import { isEvm } from '../../../shared/rules/ids.ts';
import { SECOND } from '../../../shared/rules/time.ts';
import { readBlackouts } from '../../../shared/usecases/blackouts.ts';
import { forgetChainProgress, listChains } from '../../../shared/usecases/chains/progress.ts';
import { readPulse } from '../../../shared/usecases/chains/pulses.ts';
import { listReaders, stopReader } from '../../../shared/usecases/reader/manage.ts';
import { grouped } from '../../../shared/views/words.ts';
import { roughly, Time } from '../ui/format.tsx';
import { Card, Facts, Heading } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { withQuery } from '../visit/paths.ts';
import { done, type OperatorVisit, type Route } from '../visit/route.ts';
import { Blackouts, Minutes, RunningBlackout } from './blackouts.tsx';
import { CHAIN_TONES, ChainBadges } from './chain-states.tsx';
import { operatorOf } from './operator.ts';
import { ActionCard } from './parts.tsx';
import { READERS } from './paths.ts';

const chainOf = ({ exchange }: OperatorVisit) => parse(chainOrName, exchange.req.param('chain'), 'chain');

const ReaderFacts = ({ block, ranAt, lastError, settlers, confirmations }: ReaderAnswer) => (
  <Facts
    rows={[
      ['Last block', block !== null && grouped(block)],
      ['Last run', ranAt && <Time at={ranAt} />],
      [
        'Last error',
        lastError && (
          <>
            {lastError.message}. <Time at={lastError.at} />
          </>
        ),
      ],
      [
        'Settlers',
        settlers.map((settler) => (
          <p>
            <code>{settler}</code>
          </p>
        )),
      ],
      ['Confirmations', confirmations],
    ]}
  />
);

const ProgressFacts = ({ state, hasReader, indexedTo, lagSeconds }: ChainAnswer) => (
  <Facts
    rows={[
      ['Read by', hasReader ? 'Its reader' : state === 'stopped' || !indexedTo ? 'Nobody' : "The venue's indexer"],
      ['Read up to', indexedTo && <Time at={indexedTo} />],
      ['Behind by', lagSeconds !== null && roughly(lagSeconds * SECOND)],
    ]}
  />
);

async function chainPage(visit: OperatorVisit) {
  const [{ context, now }, chain] = [visit, chainOf(visit)];
  const [pulse, [blackout], chains, readers] = await Promise.all([
    readPulse(context, chain),
    readBlackouts(context, [chain]),
    listChains(context),
    listReaders(context),
  ]);
  const [progress, reader] = [chains.find((one) => one.chain === chain), readers.find((one) => one.chain === chain)];
  const name = chainName(chain);
  const setReader = { href: withQuery(READERS, { chain }), label: reader ? 'Change its reader' : 'Set a reader' };
  const body = (
    <>
      <Heading title={name} badge={<ChainBadges blackout={blackout} progress={progress} />}>
        {name !== chain && <code>{chain}</code>}
      </Heading>
      {blackout && <RunningBlackout {...blackout} />}
      {progress?.cause && <p class={`note ${CHAIN_TONES[progress.state]}`}>{progress.cause}</p>}
      {pulse && pulse.blackouts.length > 0 && <Blackouts {...pulse} />}
      <Minutes pulse={pulse} now={now} />
      <Card
        title="How far it has been read"
        about={
          progress?.indexedTo
            ? 'An unfilled order is not judged until its chain has been read far enough.'
            : 'No order waits for it, since it has no reader and no reported progress.'
        }
        more={isEvm(chain) ? setReader : undefined}
      >
        {progress && <ProgressFacts {...progress} />}
        {reader && <ReaderFacts {...reader} />}
      </Card>
      {reader && (
        <ActionCard
          title="Stop its reader"
          about="Its unfilled orders then wait until the venue reports its progress."
          action="stop"
          submit="Stop reader"
          look="danger"
        />
      )}
      {!reader && progress?.indexedTo && (
        <ActionCard
          title="Stop waiting for it"
          about="For a chain that will not be read any further, whose unfilled orders would wait for ever."
          action="forget"
          submit="Stop waiting"
          look="danger"
        />
      )}
    </>
  );
  return { title: name, body };
}

export const chainRoute: Route<OperatorVisit> = {
  path: '/chains/:chain',
  page: chainPage,
  actions: {
    async stop(visit) {
      const [chain, operator] = [chainOf(visit), operatorOf(visit)];
      const name = chainName(chain);
      if (!visit.isConfirmed) {
        const body = (
          <p>
            Fillwatch will no longer see fills on {name} unless the venue reports them. Unfilled orders to it stay
            pending until the venue reports the chain's progress, or you stop waiting for that.
          </p>
        );
        return askFirst(visit, { title: `Stop the reader of ${name}?`, body, submit: 'Stop reader' });
      }
      await stopReader(visit.context, chain, operator);
      return done(visit, `The reader of ${name} is stopped.`);
    },
    async forget(visit) {
      const [chain, operator] = [chainOf(visit), operatorOf(visit)];
      const name = chainName(chain);
      if (!visit.isConfirmed) {
        const body = (
          <p>
            The next sweep judges the orders that wait for {name}, and each that has no fill on record may become a
            miss. If fills may have gone unreported, declare an incident first.
          </p>
        );
        return askFirst(visit, { title: `Stop waiting for ${name}?`, body, submit: 'Stop waiting' });
      }
      await forgetChainProgress(visit.context, chain, operator);
      return done(visit, `Orders to ${name} no longer wait, until its progress is reported again.`);
    },
  },
};
