import { makeRoom } from '../../rules/orders/chain-limit.ts';
import { SECOND } from '../../rules/time.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { QUEUES } from '../../store/queues.ts';
import { transact } from '../../store/transact.ts';
import { readChainProgress } from '../chains/progress.ts';
import type { SweepContext } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';
import { inForce, readStoredRestrictions } from '../restrictions.ts';
import { declareHalts, dueInBlackouts, measureBlackoutAge } from './blackouts.ts';
import { forgetDepartedMakers } from './departures.ts';
import { measureIndexerLag, measureSweepLag } from './gauges.ts';
import { reviewIncident } from './incidents.ts';
import { findOverdue, judgeDue, releasedBy } from './judge.ts';
import { sendPauseMail } from './mail.ts';
import { deliverNotices } from './notices.ts';
import { measurePausedShare } from './paused-share.ts';
import { type Due, drainEach } from './queue.ts';
import { tendPause } from './timers.ts';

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
  const stage = async (...jobs: Promise<unknown>[]) => {
    for (const result of await Promise.allSettled(jobs)) {
      if (result.status === 'fulfilled') continue;
      context.metrics.add('SweepFailures');
      context.log.error('A stage of the sweep failed', { error: result.reason });
    }
  };

  // Read once: with many solvers paused, they are most of what an idle sweep reads.
  const stored = readStoredRestrictions(context);
  const kept: Due[] = [];
  const lookAtIndexers = async () => {
    const chains = await readChainProgress(context);
    kept.push(...chains.map(releasedBy));
    measureIndexerLag(context, chains);
    await measureSweepLag(context, chains);
  };
  const lookAtBlackouts = async () => {
    const { restrictions } = await stored;
    measureBlackoutAge(context, restrictions);
    kept.push(...(await dueInBlackouts(context, restrictions)));
  };
  await stage(
    lookAtIndexers(),
    lookAtBlackouts(),
    drainEach(context, due(QUEUES.halts), until(0.1), (key) => declareHalts(context, key)),
  );

  // Overdue orders are the evidence of a blackout, so no wait is declared over ahead of one that is still to be found.
  let foundTo = 0;
  await stage(
    findOverdue(context, until(0.3)).then((instant) => {
      foundTo = instant;
    }),
  );
  const found = ({ queue, by }: Due) => ({ queue, by: Math.min(by, foundTo) });
  const judge = (queues: readonly Due[], share: number) => stage(judgeDue(context, queues.map(found), until(share)));
  await judge(kept, 0.45);
  await judge(QUEUES.judge.map(due), 0.65);

  // Before the mail, so that a pause which an incident voids is not emailed.
  await stage(
    drainEach(context, due(QUEUES.incidents), until(0.75), (key) => reviewIncident(context, key, until(0.75))),
  );
  await stage(drainEach(context, due(QUEUES.timers), until(0.85), (key) => tendPause(context, key)));
  await stage(
    drainEach(context, due(QUEUES.mail), until(1), (key) => sendPauseMail(context, key)),
    deliverNotices(context, due(QUEUES.notices), until(1)),
    drainEach(context, due(QUEUES.crowded), until(1), (key) =>
      transact(
        context,
        onLedger(context, (ledger) => makeRoom(ledger, solverIdOf(key))),
      ),
    ),
    stored.then(({ restrictions }) => forgetDepartedMakers(context, restrictions, until(1))),
    stored.then((read) => measurePausedShare(context, [...inForce(read).values()])),
  );
  context.metrics.add('Sweeps');
}
