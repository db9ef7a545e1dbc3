import { type BreaksRule, moveMargin } from '../pauses/correction.ts';
import { isPaused, type SwapEvidence, startPause } from '../pauses/pause.ts';
import { basisPoints, type Policy, WHOLE } from '../policy.ts';
import { difference, type Tally, tally } from '../scopes/counts.ts';
import { nextEntry, recentWith, type Transition } from '../scopes/reputation.ts';
import {
  type Conditions,
  countedFrom,
  type Decision,
  type Entry,
  firstCounted,
  horizonOf,
  type InScope,
  inTurn,
  nothingToTell,
  type Scope,
} from '../scopes/scope.ts';
import type { SwapOutcome } from './swap.ts';

/** What a swap of each outcome adds to the counts. */
const WEIGHTS: Record<SwapOutcome, Tally> = {
  filled: { total: 1, fills: 1, misses: 0 },
  unfilled: { total: 1, fills: 0, misses: 1 },
  pending: { total: 0, fills: 0, misses: 0 },
  excluded: { total: 0, fills: 0, misses: 0 },
};

/** Gives a newly offered swap its place. It is counted once it has an outcome. */
export function enterSwap(scope: Scope, at: number, conditions: Conditions): { scope: Scope; entry: Entry } {
  return {
    scope: { ...scope, nextNumber: scope.nextNumber + 1, lastCountedAt: Math.max(scope.lastCountedAt, at) },
    entry: nextEntry(scope, at, conditions),
  };
}

/** Everything that follows, in the maker scope, from a swap's outcome changing. */
export function countSwap(
  scope: Scope,
  swap: InScope,
  transition: Transition<SwapOutcome>,
  conditions: Conditions,
): Decision {
  const { from, to, mayPause } = transition;
  const change = difference(WEIGHTS[to], WEIGHTS[from]);
  const checked = WEIGHTS[to].total > 0 && mayPause && conditions.policy.breaker.enabled;
  return inTurn(
    { ...scope, recent: recentWith(scope, swap, change, conditions) },
    (next) => moveMargin(next, swap, change.misses, breaksFillRate, conditions),
    (next) => (checked ? check(next, swap, to, conditions) : nothingToTell(next)),
  );
}

/** A maker's counts as they stand. */
export function swapEvidence(scope: Scope, conditions: Conditions): SwapEvidence {
  const { fills, misses } = tally(scope.recent, horizonOf(scope, conditions.policy), conditions.now);
  const { minSwaps, thresholdPercent } = conditions.policy.breaker;
  const [from, to] = [countedFrom(scope, conditions), conditions.now];
  return { filled: fills, unfilled: misses, minSwaps, limit: thresholdPercent, from, to };
}

/**
 * The most unfilled swaps that leave a maker alone: either there are too few outcomes to judge, or the rate holds.
 * By default 4 filled allow 5 (nine outcomes), and 8 filled allow 8 (exactly half).
 */
function allowedUnfilled(filled: number, { breaker }: Policy): number {
  const threshold = basisPoints(breaker.thresholdPercent);
  if (threshold === 0) return Number.POSITIVE_INFINITY;
  return Math.max(breaker.minSwaps - 1, Math.floor((filled * WHOLE) / threshold)) - filled;
}

export const breaksFillRate: BreaksRule = (scope, conditions) => {
  const { filled, unfilled } = swapEvidence(scope, conditions);
  return conditions.policy.breaker.enabled && unfilled > allowedUnfilled(filled, conditions.policy);
};

function check(scope: Scope, swap: InScope, outcome: SwapOutcome, conditions: Conditions): Decision {
  if (isPaused(scope, conditions)) return nothingToTell(scope);
  const evidence = { swapId: swap.id, ...swapEvidence(scope, conditions) };
  const margin = evidence.unfilled - allowedUnfilled(evidence.filled, conditions.policy);
  if (margin > 0)
    return startPause(
      scope,
      { reason: 'fill_rate', margin, periodFrom: firstCounted(scope, conditions), evidence },
      conditions,
    );

  const atLimit = margin === 0 && outcome === 'unfilled';
  return { scope, changes: atLimit ? [{ type: 'warning', at: conditions.now, era: conditions.era, evidence }] : [] };
}
