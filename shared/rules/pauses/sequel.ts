import type { Scope } from '../scopes/scope.ts';
import type { Pause } from './pause.ts';

/** `paused_again`: the scope has a later pause, and no longer knows how the trial ended. */
export type Sequel = { type: 'passed' | 'failed'; at: number } | { type: 'on_trial' | 'paused_again' };

/** What became of the trial that followed an ended pause. A scope remembers its latest pass, which may be of a later trial. */
export function sequelOf({ number, endsAt }: Pick<Pause, 'number' | 'endsAt'>, scope: Scope): Sequel | undefined {
  const { ended, running, trial, trialPassedAt = 0 } = scope;
  const next = [...ended, running].find((other) => other && other.number > number);
  if (!ended.some((other) => other.number === number)) return next && { type: 'paused_again' };
  if (next?.reason === 'trial_failed') return { type: 'failed', at: next.startedAt };
  if (trialPassedAt >= endsAt && (!next || trialPassedAt <= next.startedAt))
    return { type: 'passed', at: trialPassedAt };
  if (next) return { type: 'paused_again' };
  return trial && { type: 'on_trial' };
}
