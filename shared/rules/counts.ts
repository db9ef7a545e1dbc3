import { basisPoints, type Policy, WHOLE } from './policy.ts';
import { DAY, SECOND } from './time.ts';

export interface Tally {
  total: number;
  fills: number;
  misses: number;
}

/** Steps are known by their start, not by an index, so they keep their meaning when a window's length changes. */
export interface Step extends Tally {
  start: number;
}

export interface Counter {
  /** Steps that start before this were dropped. They must not come back, half full, if the window grows. */
  keptFrom: number;
  /** Oldest first. */
  steps: readonly Step[];
}

/** A window moves in steps, so that a decision reads a few dozen numbers however many orders there are. */
export interface Window {
  length: number;
  steps: number;
}

export const EMPTY_COUNTER: Counter = { keptFrom: 0, steps: [] };
const NOTHING: Tally = { total: 0, fills: 0, misses: 0 };

export const LONG_TERM: Window = { length: 28 * DAY, steps: 28 };
export const recentWindow = ({ pauses }: Policy): Window => ({ length: pauses.windowSeconds * SECOND, steps: 48 });
export const breakerWindow = ({ breaker }: Policy): Window => ({ length: breaker.windowSeconds * SECOND, steps: 60 });

/** The start of the step that holds `at`, or of the one `back` steps before it. */
export function stepStart(at: number, { length, steps }: Window, back = 0): number {
  return Math.ceil(((Math.floor((at * steps) / length) - back) * length) / steps);
}

export const windowStart = (now: number, window: Window): number => stepStart(now, window, window.steps - 1);

const plus = (a: Tally, b: Tally, sign = 1): Tally => ({
  total: a.total + sign * b.total,
  fills: a.fills + sign * b.fills,
  misses: a.misses + sign * b.misses,
});

export const difference = (after: Tally, before: Tally): Tally => plus(after, before, -1);

/** Adds `change` to the step at `start`, and drops the steps that have left the window. */
export function add(counter: Counter, start: number, change: Tally, window: Window, now: number): Counter {
  if (start < counter.keptFrom) return counter;
  const steps = [...counter.steps];
  const index = steps.findLastIndex((step) => step.start <= start);
  const step = steps[index];
  if (step?.start === start) steps[index] = { start, ...plus(step, change) };
  else steps.splice(index + 1, 0, { start, ...change });

  const from = windowStart(now, window);
  const inside = steps.findIndex((kept) => kept.start >= from);
  const newestDropped = steps.splice(0, inside === -1 ? steps.length : inside).at(-1);
  return { keptFrom: newestDropped ? newestDropped.start + 1 : counter.keptFrom, steps };
}

export function tally(counter: Counter, window: Window, now: number): Tally {
  const from = windowStart(now, window);
  return counter.steps.reduce((sum, step) => (step.start >= from ? plus(sum, step) : sum), NOTHING);
}

/** By default ⌊12% of 50⌋ + 2 = 8, so among 50 orders the ninth miss is one too many. */
export const allowedMisses = (orders: number, { pauses }: Policy): number =>
  Math.floor((orders * basisPoints(pauses.missPercent)) / WHOLE) + pauses.extraMisses;
