import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../shared/rules/time.ts';
import type { SweepContext } from '../../shared/usecases/context.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import type { Storage } from './storage.ts';
import type { LocalTimers } from './timers.ts';

/** Does Scheduler's work on the real clock: a sweep at each whole minute, and the timers. Resolves once stopped. */
export async function runInRealTime(
  context: SweepContext & { timers: LocalTimers },
  storage: Storage,
  signal: AbortSignal,
) {
  async function every(period: number, work: () => Promise<void>): Promise<void> {
    while (await sleep(period - (context.clock.now() % period) + 1, true, { signal }).catch(() => false)) {
      await work().catch((error) => context.log.error('Scheduled work failed', { error }));
    }
  }
  await Promise.all([
    every(SECOND, () => context.timers.fire(context)),
    every(MINUTE, () => sweep(context).then(() => storage.tidy(context.clock.now()))),
  ]);
}
