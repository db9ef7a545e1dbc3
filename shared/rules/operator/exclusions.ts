import { type Horizon, horizonStart, LONG_TERM, stepStart } from '../scopes/counts.ts';
import { DAY } from '../time.ts';

// What is excluded leaves no mark on a scope, so a mistake of the venue's that excludes everything would go unseen.

export const LAST_DAY: Horizon = { length: DAY, steps: 24 };

/** How many orders or swaps of one step are excluded for one reason. Steps are hours in the last day, and days before it. */
export interface ExcludedCount {
  start: number;
  reason: string;
  count: number;
}

/** Counts one more, or one fewer, that is dated `at`. */
export function withExcluded(
  counts: readonly ExcludedCount[],
  { at, reason, change }: { at: number; reason: string; change: 1 | -1 },
  now: number,
): ExcludedCount[] {
  const merged = new Map<string, ExcludedCount>();
  for (const one of [...counts, { start: at, reason, count: change }]) {
    const start = stepStart(one.start, one.start >= horizonStart(now, LAST_DAY) ? LAST_DAY : LONG_TERM);
    const known = merged.get(`${start} ${one.reason}`);
    merged.set(`${start} ${one.reason}`, { ...one, ...known, start, count: (known?.count ?? 0) + one.count });
  }
  return excludedInside([...merged.values()], LONG_TERM, now).filter(({ count }) => count > 0);
}

export const excludedInside = (counts: readonly ExcludedCount[], horizon: Horizon, now: number): ExcludedCount[] =>
  counts.filter(({ start }) => start >= horizonStart(now, horizon));

export const totalOf = (counts: readonly { count: number }[]): number =>
  counts.reduce((total, { count }) => total + count, 0);

/** The commonest first. */
export function byReason(counts: readonly ExcludedCount[]): { reason: string; count: number }[] {
  return [...new Set(counts.map(({ reason }) => reason))]
    .map((reason) => ({ reason, count: totalOf(counts.filter((one) => one.reason === reason)) }))
    .sort((a, b) => b.count - a.count || a.reason.localeCompare(b.reason));
}

/**
 * These reasons hint at no mistake. All of a solver's orders may have them, in an outage or if it fills for a contract.
 */
const ORDINARY_REASONS = ['excused', 'destination_call'];
const FEWEST_TOLD = 20;

/** A solver's excluded orders of the last day that hint at a mistake, if there are enough to tell the operator of. */
export function suspectAmong(counts: readonly ExcludedCount[], now: number): ExcludedCount[] | undefined {
  const suspect = excludedInside(counts, LAST_DAY, now).filter(({ reason }) => !ORDINARY_REASONS.includes(reason));
  return totalOf(suspect) >= FEWEST_TOLD ? suspect : undefined;
}
