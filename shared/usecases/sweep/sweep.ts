import { SECOND } from '../../rules/time.ts';
import { QUEUES } from '../../store/queues.ts';
import { readChainProgress } from '../chains.ts';
import type { Context, SweepContext } from '../context.ts';
import { firstDueAt, measureIndexerLag, measurePausedShare, measureSweepLag } from './gauges.ts';
import { reviewIncident } from './incidents.ts';
import { judgeDue, releasedBy } from './judge.ts';
import { sendPauseMail } from './mail.ts';
import { deliverNotices } from './notices.ts';
import { drainEach, dueEntries } from './queue.ts';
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
  const measureAndRelease = async () => {
    const chains = await readChainProgress(context);
    measureIndexerLag(context, chains);
    await stage(measureSweepLag(context, chains));
    await stage(...chains.map((chain) => judgeDue(context, releasedBy(chain), until(0.3))));
  };

  await stage(measureAndRelease());
  await stage(...QUEUES.judge.map((queue) => judgeDue(context, due(queue), until(0.6))));
  // Before the mail, so that a pause which an incident voids is not emailed.
  await stage(
    drainEach(context, due(QUEUES.incidents), until(0.75), (key) => reviewIncident(context, key, until(0.75))),
  );
  await stage(drainEach(context, due(QUEUES.timers), until(0.85), (key) => tendPause(context, key)));
  await stage(
    drainEach(context, due(QUEUES.mail), until(1), (key) => sendPauseMail(context, key)),
    deliverNotices(context, due(QUEUES.notices), until(1)),
    measurePausedShare(context),
  );
  context.metrics.add('Sweeps');
}

/** The earliest instant at which a sweep has anything to do, which lets a manual clock jump over idle time. */
export async function nextWorkAt(context: Context): Promise<number | undefined> {
  const chains = await readChainProgress(context);
  const released = await Promise.all(chains.map((chain) => dueEntries(context, releasedBy(chain), 1)));
  return released.flat().length > 0 ? context.clock.now() : firstDueAt(context, Object.values(QUEUES).flat());
}
