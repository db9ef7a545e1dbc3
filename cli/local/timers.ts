import type { TimerRef, Timers } from '../../shared/outbound/ports.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { fireTimer } from '../../shared/usecases/fire-timer.ts';

/** Stands in for Scheduler. A restart loses these timers, and the sweep then does their work, as it would on AWS. */
export class LocalTimers implements Timers {
  readonly #pending = new Map<string, { ref: TimerRef; at: number }>();

  async set(ref: TimerRef, at: number): Promise<void> {
    this.#pending.set(JSON.stringify(ref), { ref, at });
  }

  nextAt(): number {
    return [...this.#pending.values()].reduce((first, { at }) => Math.min(first, at), Number.POSITIVE_INFINITY);
  }

  /** Runs the timers whose time has come. */
  async fire(context: Context): Promise<void> {
    for (const [name, { ref, at }] of this.#pending) {
      if (at > context.clock.now()) continue;
      this.#pending.delete(name);
      await fireTimer(context, ref).catch((error) => context.log.error('A timer failed', { ...ref, error }));
    }
  }
}
