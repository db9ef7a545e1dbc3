import { basisPoints, type Policy, WHOLE } from '../policy.ts';
import { DAY, SECOND } from '../time.ts';

export interface Tally {
  total: number;
  fills: number;
  misses: number;
}

/** Steps are known by their span, not by an index, so they keep their meaning when a horizon's length changes. */
export interface Step extends Tally {
  start: number;
  end: number;
}

export interface Counter {
  /** Steps that start before this were dropped. They must not come back, half full, if the horizon grows. */
  keptFrom: number;
  /** Oldest first. */
  steps: readonly Step[];
}

/**
 * How far back a count looks: `pauses.windowSeconds`, say. (A window is the time in which to fill an order.) It moves in
 * steps, so that a decision reads a few dozen numbers however many orders there are.
 */
export interface Horizon {
  length: number;
  steps: number;
}

export const EMPTY_COUNTER: Counter = { keptFrom: 0, steps: [] };

export const LONG_TERM: Horizon = { length: 28 * DAY, steps: 28 };
export const recentHorizon = ({ pauses }: Policy): Horizon => ({ length: pauses.windowSeconds * SECOND, steps: 48 });
export const breakerHorizon = ({ breaker }: Policy): Horizon => ({ length: breaker.windowSeconds * SECOND, steps: 60 });

/** The start of the step that holds `at`, or of the one `back` steps before it. */
export function stepStart(at: number, { length, steps }: Horizon, back = 0): number {
  return Math.ceil(((Math.floor((at * steps) / length) - back) * length) / steps);
}

export const horizonStart = (now: number, horizon: Horizon): number => stepStart(now, horizon, horizon.steps - 1);

export const difference = (after: Tally, before: Tally): Tally => ({
  total: after.total - before.total,
  fills: after.fills - before.fills,
  misses: after.misses - before.misses,
});

/**
 * The start of the step that is to count an order dated `at`. After a horizon grows, its longer steps can reach back
 * before `keptFrom`, where counts were dropped. Such a step starts at `keptFrom` instead.
 */
export const stepFor = ({ keptFrom }: Counter, at: number, horizon: Horizon): number =>
  Math.max(stepStart(at, horizon), Math.min(at, keptFrom));

/** Adds `change` to the step at `start`, and drops the steps that have left the horizon. */
export function add(counter: Counter, start: number, change: Tally, horizon: Horizon, now: number): Counter {
  const steps = counter.steps.slice();
  const index = steps.findLastIndex((step) => step.start <= start);
  const known = steps[index]?.start === start ? steps[index] : undefined;
  const step = {
    start,
    end: Math.max(known?.end ?? 0, stepStart(start, horizon, -1)),
    total: (known?.total ?? 0) + change.total,
    fills: (known?.fills ?? 0) + change.fills,
    misses: (known?.misses ?? 0) + change.misses,
  };
  if (known) steps[index] = step;
  else if (start >= counter.keptFrom) steps.splice(index + 1, 0, step);
  return { ...counter, ...keptOf({ keptFrom: counter.keptFrom, steps }, horizonStart(now, horizon)) };
}

/** Drops the steps that have ended by `from`. */
function keptOf(counter: Counter, from: number): Counter {
  const { keptFrom, steps } = counter;
  const firstInside = steps.findIndex(({ start }) => start >= from);
  const earlier = firstInside < 0 ? steps : steps.slice(0, firstInside);
  const newestDropped = earlier.findLast(({ end }) => end <= from);
  if (!newestDropped || newestDropped.start < keptFrom) return counter;
  const overlapping = earlier.filter(({ end }) => end > from);
  return { keptFrom: newestDropped.start + 1, steps: overlapping.concat(steps.slice(earlier.length)) };
}

export function stepsInside(counter: Counter, horizon: Horizon, now: number): Step[] {
  const from = horizonStart(now, horizon);
  return counter.steps.filter((step) => step.end > from);
}

export function tally(counter: Counter, horizon: Horizon, now: number): Tally {
  const sum = { total: 0, fills: 0, misses: 0 };
  for (const { total, fills, misses } of stepsInside(counter, horizon, now)) {
    sum.total += total;
    sum.fills += fills;
    sum.misses += misses;
  }
  return sum;
}

/** By default ⌊12% of 50⌋ + 2 = 8, so among 50 orders the ninth miss is one too many. */
export const allowedMisses = (orders: number, { pauses }: Policy): number =>
  Math.floor((orders * basisPoints(pauses.missPercent)) / WHOLE) + pauses.extraMisses;

/** How many more misses a scope can take, as its counts stand, before one pauses it. */
export const roomForMisses = (
  counts: { misses: number; allowedMisses: number; missesInARow: number },
  { pauses }: Policy,
): number => Math.min(counts.allowedMisses - counts.misses, pauses.missesInARow - 1 - counts.missesInARow);
