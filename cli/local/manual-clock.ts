import { MINUTE } from '../../shared/rules/time.ts';
import type { Clock } from '../../shared/store/store.ts';
import { systemClock } from '../../shared/system-clock.ts';
import type { SweepContext } from '../../shared/usecases/context.ts';
import { nextWorkAt, sweep } from '../../shared/usecases/sweep/sweep.ts';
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

/** Runs every sweep and timer after the present, up to and including `to`, each at its own time. It skips idle sweeps. */
export async function advance(context: ManualContext, to: number): Promise<void> {
  const { clock, timers } = context;
  while (clock.at < to) {
    const nextMinute = wholeMinuteFrom(clock.at + 1);
    const workAt = nextMinute <= to ? await nextWorkAt(context) : undefined;
    const sweepAt = Math.max(nextMinute, wholeMinuteFrom(workAt ?? Number.POSITIVE_INFINITY));
    clock.at = Math.max(clock.at, Math.min(sweepAt, timers.nextAt(), to));
    await timers.fire(context);
    // No time passes in a sweep here, so it is never cut short.
    if (clock.at === sweepAt) await sweep(context, Number.POSITIVE_INFINITY);
  }
}
