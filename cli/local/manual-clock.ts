import { MINUTE, SECOND } from '../../shared/rules/time.ts';
import { firstDueAt } from '../../shared/store/drain.ts';
import type { Clock } from '../../shared/store/store.ts';
import { systemClock } from '../../shared/system-clock.ts';
import { noteSweep } from '../../shared/usecases/check/last-sweep.ts';
import type { SweepContext } from '../../shared/usecases/context.ts';
import { pendingQueues } from '../../shared/usecases/reader/pending.ts';
import { chainsWithReaders, readChains } from '../../shared/usecases/reader/read.ts';
import { nextWorkAt } from '../../shared/usecases/sweep/next-work.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import type { LocalTimers } from './timers.ts';

/** Time stands still until it is moved. Deadlines and retries still run on real time. */
export class ManualClock implements Clock {
  readonly elapsed = systemClock.elapsed;
  readonly sleep = systemClock.sleep;
  at: number;

  constructor(at: number) {
    this.at = at;
  }

  now(): number {
    return this.at;
  }
}

export interface ManualContext extends SweepContext {
  clock: ManualClock;
  timers: LocalTimers;
}

const wholeMinuteFrom = (at: number) => Math.ceil(at / MINUTE) * MINUTE;

/** Readers run in the last minutes of a jump, so that they catch up on the idle time that was skipped. */
const LAST_STRETCH = 10 * MINUTE;

/** What a chain holds is not known beforehand, so a reader runs each minute while an order could be decided by it. */
async function nextReadingAt(context: ManualContext, to: number): Promise<number> {
  if ((await chainsWithReaders(context)).length === 0) return Number.POSITIVE_INFINITY;
  const isAnyPending = (await firstDueAt(context, await pendingQueues(context))) !== undefined;
  return isAnyPending ? context.clock.now() : to - LAST_STRETCH;
}

async function nextBusyAt(context: ManualContext, to: number): Promise<number> {
  const [sweepAt = Number.POSITIVE_INFINITY, readingAt] = await Promise.all([
    nextWorkAt(context),
    nextReadingAt(context, to),
  ]);
  return Math.min(sweepAt, readingAt);
}

/**
 * Runs every reading, sweep and timer after the present, up to and including `to`, each at its own time. It skips idle
 * minutes.
 */
export async function advance(context: ManualContext, to: number): Promise<void> {
  const { clock, timers } = context;
  let sweptAt = clock.at;
  while (clock.at < to) {
    const nextMinute = wholeMinuteFrom(clock.at + 1);
    const workAt = nextMinute <= to ? await nextBusyAt(context, to) : Number.POSITIVE_INFINITY;
    const sweepAt = Math.max(nextMinute, wholeMinuteFrom(workAt));
    clock.at = Math.max(clock.at, Math.min(sweepAt, timers.nextAt(), to));
    await timers.fire(context);
    if (clock.at !== sweepAt) continue;
    // An endpoint that hangs would hold up every minute of a jump, so one that is failing gets 2 s. Every third
    // minute it gets the full time-out, in case it is only slow.
    await readChains(context, { timeoutIfFailing: (sweepAt / MINUTE) % 3 === 0 ? undefined : 2 * SECOND });
    // No time passes in a sweep here, so it is never cut short.
    await sweep(context, Number.POSITIVE_INFINITY);
    sweptAt = sweepAt;
  }
  // This is all that the sweeps of the skipped minutes would have done.
  if (wholeMinuteFrom(sweptAt + 1) <= to) await noteSweep(context);
}
