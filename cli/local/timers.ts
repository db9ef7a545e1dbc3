import type { PauseRef, Timers } from '../../shared/outbound/ports.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { finishPause } from '../../shared/usecases/finish-pause.ts';

/** Stands in for Scheduler. A restart loses these timers, and the sweep then does their work, as it would on AWS. */
export class LocalTimers implements Timers {
  readonly #pending = new Map<string, { pause: PauseRef; at: number }>();

  async set(pause: PauseRef, at: number): Promise<void> {
    this.#pending.set(`${pause.solverId} ${pause.pauseId}`, { pause, at });
  }

  nextAt(): number {
    return [...this.#pending.values()].reduce((first, { at }) => Math.min(first, at), Number.POSITIVE_INFINITY);
  }

  /** Runs the timers whose time has come. */
  async fire(context: Context): Promise<void> {
    for (const [name, { pause, at }] of this.#pending) {
      if (at > context.clock.now()) continue;
      this.#pending.delete(name);
      await finishPause(context, pause).catch((error) => context.log.error('A timer failed', { ...pause, error }));
    }
  }
}
