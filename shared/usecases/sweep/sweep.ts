import type { Chain } from '../../rules/ids.ts';
import { makeRoom } from '../../rules/orders/chain-limit.ts';
import type { ChainQueue } from '../../rules/orders/wait.ts';
import { STAGES, type Stage } from '../../rules/stages.ts';
import { SECOND } from '../../rules/time.ts';
import { type Due, drainEach } from '../../store/drain.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { QUEUES } from '../../store/queues.ts';
import type { Key } from '../../store/table.ts';
import { readChainProgress } from '../chains/progress.ts';
import { reviewExclusions } from '../check/exclusions.ts';
import { noteSweep } from '../check/last-sweep.ts';
import { runProbe } from '../check/probe.ts';
import type { SweepContext } from '../context.ts';
import { withLedger } from '../ledger/ledger.ts';
import { workOffBacklog } from '../ledger/pause-history.ts';
import { noteReadersInUse } from '../reader/in-use.ts';
import { inForce, readStoredRestrictions } from '../restrictions.ts';
import { upgradeTable } from '../upgrade/upgrade.ts';
import { reviewBlackouts } from './blackouts.ts';
import { forgetDeparted } from './departures.ts';
import { measureIndexerLag, measureSweepLag } from './gauges.ts';
import { reviewIncident } from './incidents.ts';
import { findAllOverdue, judgeDue, released } from './judge.ts';
import { sendPauseMail } from './mail.ts';
import { deliverNotices } from './notices.ts';
import { measurePausedShare } from './paused-share.ts';
import { tendPause } from './timers.ts';
import { watchForVenue } from './watch.ts';

/** Work that is begun just before the end still has a few seconds to finish before the next minute. */
export const SWEEP_BUDGET = 45 * SECOND;

/**
 * Does what no event announces. Each stage has a share of the time, so that a backlog in one cannot starve the next,
 * and a stage that fails does not stop the others. What is left over stays due for the next sweep.
 */
export async function sweep(context: SweepContext, budget = SWEEP_BUDGET): Promise<void> {
  const startedAt = context.clock.elapsed();
  const until = (share: number) => startedAt + budget * share;
  const due = (queue: string) => ({ queue, by: context.clock.now() });
  const failures: unknown[] = [];
  const stage = async (...jobs: Promise<unknown>[]) => {
    for (const result of await Promise.allSettled(jobs)) {
      if (result.status === 'fulfilled') continue;
      failures.push(result.reason);
      context.metrics.add('SweepFailures');
      context.log.error('A stage of the sweep failed', { error: result.reason });
    }
  };

  await stage(upgradeTable(context, until(0.2)));

  // Read once: with many solvers paused, they are most of what an idle sweep reads.
  const stored = readStoredRestrictions(context);
  let chains: ChainProgress[] = [];
  const lookAtIndexers = async () => {
    chains = await readChainProgress(context);
    measureIndexerLag(context, chains);
    await Promise.all([measureSweepLag(context, chains), watchForVenue(context, chains)]);
  };
  await stage(
    lookAtIndexers(),
    noteReadersInUse(context),
    stored.then(({ blackouts }) => context.metrics.add('Blackouts', blackouts.length)),
  );

  // Orders are judged only up to the time to which all overdue orders have been found. One that is still to be found
  // may be the witness of a blackout that excuses them.
  let foundTo = 0;
  const witnessed = new Set<Chain>();
  const releasedFrom = (...queues: ChainQueue[]) => released(chains, context.clock.now(), queues);
  const judge = (queues: readonly Due[], deadline: number) =>
    judgeDue(
      context,
      queues.map(({ queue, by }) => ({ queue, by: Math.min(by, foundTo) })),
      { deadline, witnessed },
    );
  const each = (
    queue: string,
    deadline: number,
    work: (context: SweepContext, key: Key, deadline: number) => Promise<void>,
  ) => drainEach(context, due(queue), deadline, (key) => work(context, key, deadline));
  const applyBlackouts = async (deadline: number) => {
    await stage(...[...witnessed].map((chain) => reviewBlackouts(context, pulses.key({ chain }), deadline)));
    witnessed.clear();
    await each(QUEUES.blackouts, deadline, reviewBlackouts);
  };
  const stages: Record<Stage, () => Promise<unknown>> = {
    async overdue() {
      foundTo = await findAllOverdue(context, releasedFrom('reader'), { deadline: until(0.4), witnessed });
    },
    blackouts: () => applyBlackouts(until(0.45)),
    incidents: () => each(QUEUES.incidents, until(0.5), reviewIncident),
    released: () => judge(releasedFrom('escrow', 'indexer', 'answer'), until(0.6)),
    judgement: () => judge(QUEUES.judge.map(due), until(0.72)),
    newBlackouts: () => applyBlackouts(until(0.78)),
    room: () =>
      each(QUEUES.crowded, until(0.8), (_, key) => withLedger(context, (ledger) => makeRoom(ledger, solverIdOf(key)))),
  };
  for (const name of STAGES) await stage(stages[name]());

  // Before the mail, which reads in the history whether a pause was voided.
  await stage(each(QUEUES.backlogs, until(0.85), workOffBacklog), each(QUEUES.timers, until(0.85), tendPause));
  await stage(
    each(QUEUES.mail, until(1), sendPauseMail),
    each(QUEUES.probes, until(1), runProbe),
    each(QUEUES.exclusions, until(1), reviewExclusions),
    deliverNotices(context, due(QUEUES.notices), until(1)),
    stored.then(({ restrictions }) => forgetDeparted(context, restrictions, until(1))),
    stored.then((read) => measurePausedShare(context, [...inForce(read).values()])),
  );
  await stage(noteSweep(context, failures));
  context.metrics.add('Sweeps');
}
