import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../../shared/rules/time.ts';
import type { SweepContext } from '../../shared/usecases/context.ts';
import { readChains } from '../../shared/usecases/reader/read.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import type { Storage } from './storage.ts';
import type { LocalTimers } from './timers.ts';

/** How long the sweep waits for the readers. If a reader is slower, its chain's orders wait for its progress anyway. */
const READERS_HEAD_START = 3 * SECOND;

/** Does Scheduler's work on the real clock: the readers and a sweep each minute, and the timers. Resolves once stopped. */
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
  async function eachMinute(): Promise<void> {
    const reading = readChains(context, { signal }).catch((error) =>
      context.log.error('The readers failed', { error }),
    );
    await Promise.race([reading, sleep(READERS_HEAD_START, undefined, { ref: false })]);
    await sweep(context).finally(() => reading);
    await storage.tidy(context.clock.now());
  }
  await Promise.all([every(SECOND, () => context.timers.fire(context)), every(MINUTE, eachMinute)]);
}
