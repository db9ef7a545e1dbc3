import type { OrderOutcome } from '../orders/outcome.ts';
import { type BreaksRule, moveMargin } from '../pauses/correction.ts';
import { isPaused, type OrderEvidence, startPause, type Trip } from '../pauses/pause.ts';
import { isOnTrial, reviewTrial, takesOrders, withOrder, withOutcome } from '../pauses/trial.ts';
import {
  add,
  allowedMisses,
  type Counter,
  difference,
  EMPTY_COUNTER,
  LONG_TERM,
  roomForMisses,
  stepFor,
  stepStart,
  type Tally,
  tally,
} from './counts.ts';
import { cutAtFill, missesInARow, runHolding, runStart, withMiss, withoutMiss } from './runs.ts';
import {
  type Conditions,
  countedFrom,
  type Decision,
  type Entry,
  firstCounted,
  horizonOf,
  type InScope,
  inTurn,
  lastFilled,
  type Mark,
  nothingToTell,
  type Scope,
  sees,
} from './scope.ts';

export interface OrderInScope extends InScope {
  windowEndsAt: number;
}

export interface Transition<Outcome> {
  from: Outcome;
  to: Outcome;
  /** False for imported history, which is counted and pauses nobody. */
  mayPause: boolean;
}

/** What an order of each outcome adds to the counts. */
const WEIGHTS: Record<OrderOutcome, Tally> = {
  filled: { total: 1, fills: 1, misses: 0 },
  missed: { total: 1, fills: 0, misses: 1 },
  pending: { total: 1, fills: 0, misses: 0 },
  neutral: { total: 1, fills: 0, misses: 0 },
  excluded: { total: 0, fills: 0, misses: 0 },
};

/** The number and the step of the next order or swap, dated `at`. */
export const nextEntry = (scope: Scope, at: number, { policy }: Conditions): Entry => ({
  number: scope.nextNumber,
  step: stepFor(scope.recent, at, horizonOf(scope, policy)),
});

/** Counts a newly opened order as pending. */
export function openOrder(
  before: Scope,
  at: number,
  windowEndsAt: number,
  conditions: Conditions,
): Decision & { entry: Entry } {
  const { number, step } = nextEntry(before, at, conditions);
  const order = { at, number, step };
  const trial = before.trial && sees(before, order) && takesOrders(before.trial, conditions) ? before.trial : undefined;
  const counts = {
    nextNumber: number + 1,
    lastCountedAt: Math.max(before.lastCountedAt, at),
    pending: pendingWith(before, order, 1),
    recent: recentWith(before, order, WEIGHTS.pending, conditions),
    longTerm: longTermWith(before, order, WEIGHTS.pending, conditions),
    trial: trial ? withOrder(trial, windowEndsAt) : before.trial,
  };
  const { scope, changes } = reviewTrial({ ...before, ...counts }, conditions);
  return { scope, changes, entry: { number, step, trial: trial?.number } };
}

/** Everything that follows, in one scope, from an order's outcome changing. */
export function countOrder(
  scope: Scope,
  order: OrderInScope,
  { from, to, mayPause }: Transition<OrderOutcome>,
  conditions: Conditions,
): Decision {
  const change = difference(WEIGHTS[to], WEIGHTS[from]);
  const isSeen = sees(scope, order);
  let { runs, trial, lastFilledNumber } = scope;
  if (isSeen && from === 'missed') runs = withoutMiss(runs, order.number);
  if (isSeen && to === 'missed') runs = withMiss(runs, order.number);
  if (isSeen && to === 'filled') runs = cutAtFill(runs, order.number, conditions.policy.pauses.missesInARow);
  if (isSeen && trial && trial.number === order.trial) trial = withOutcome(trial, order.windowEndsAt, from, to);
  if (!isSeen && to === 'filled') lastFilledNumber = Math.max(lastFilled(scope), order.number);
  const counts = {
    runs,
    trial,
    lastFilledNumber,
    // A later fact can make a would-be miss of a neutral order, which is then pending again until it has been checked.
    pending: pendingWith(scope, order, Number(to === 'pending') - Number(from === 'pending')),
    recent: recentWith(scope, order, change, conditions),
    longTerm: longTermWith(scope, order, change, conditions),
  };
  const counted = { ...scope, ...counts };
  if (from !== 'missed' && to !== 'missed') return reviewTrial(counted, conditions);
  return inTurn(
    counted,
    (next) => moveMargin(next, order, change.misses, breaksOrderRule, conditions),
    (next) => (to === 'missed' && mayPause ? check(next, order, conditions) : nothingToTell(next)),
    (next) => reviewTrial(next, conditions),
  );
}

const pendingWith = (scope: Scope, order: Mark, change: number): number | undefined =>
  sees(scope, order) ? Math.max(0, (scope.pending ?? 0) + change) : scope.pending;

export const recentWith = (scope: Scope, order: Entry & Mark, change: Tally, { now, policy }: Conditions): Counter =>
  sees(scope, order) ? add(scope.recent, order.step, change, horizonOf(scope, policy), now) : scope.recent;

const longTermWith = ({ key, longTerm = EMPTY_COUNTER }: Scope, { at }: Mark, change: Tally, { now }: Conditions) =>
  key === 'solver' ? add(longTerm, stepStart(at, LONG_TERM), change, LONG_TERM, now) : undefined;

/** A scope's counts as they stand. */
export function orderEvidence(scope: Scope, conditions: Conditions): OrderEvidence {
  const { total, fills, misses } = tally(scope.recent, horizonOf(scope, conditions.policy), conditions.now);
  const allowed = allowedMisses(total, conditions.policy);
  return {
    orders: total,
    fills,
    pending: Math.min(scope.pending ?? 0, total - fills - misses),
    misses,
    allowedMisses: allowed,
    missesInARow: missesInARow(scope.runs),
    limit: allowed,
    from: countedFrom(scope, conditions),
    to: conditions.now,
  };
}

export const breaksOrderRule: BreaksRule = (scope, conditions) =>
  roomForMisses(orderEvidence(scope, conditions), conditions.policy) < 0;

function check(scope: Scope, order: OrderInScope, conditions: Conditions): Decision {
  if (!sees(scope, order) || isPaused(scope, conditions)) return nothingToTell(scope);
  const evidence = { ...orderEvidence(scope, conditions), orderId: order.id };
  const trip = tripOf(scope, order, evidence, conditions);
  if (trip) return startPause(scope, trip, conditions);

  const atLimit = roomForMisses(evidence, conditions.policy) <= 0;
  return { scope, changes: atLimit ? [{ type: 'warning', at: conditions.now, era: conditions.era, evidence }] : [] };
}

/** The table of pauses. The first row that applies decides. */
function tripOf(scope: Scope, order: OrderInScope, evidence: OrderEvidence, conditions: Conditions): Trip | undefined {
  const { trial, restart } = scope;
  const other = tripOfCounts(scope, order, evidence, conditions);
  if (!trial || trial.number !== order.trial || !isOnTrial(scope, conditions)) return other;
  const trialFrom = other ? undefined : trial.causes[0];
  return { reason: 'trial_failed', margin: 1, periodFrom: restart, trialFrom, evidence: { ...evidence, limit: 0 } };
}

function tripOfCounts(
  scope: Scope,
  order: OrderInScope,
  evidence: OrderEvidence,
  conditions: Conditions,
): Trip | undefined {
  const over = evidence.misses - evidence.allowedMisses;
  if (over > 0) return { reason: 'recent_misses', margin: over, periodFrom: firstCounted(scope, conditions), evidence };

  const [run, limit] = [runHolding(scope.runs, order.number), conditions.policy.pauses.missesInARow];
  if (run < limit) return undefined;
  const periodFrom = { at: scope.restart.at, number: runStart(scope.runs, order.number) };
  return {
    reason: 'misses_in_a_row',
    margin: run - limit + 1,
    periodFrom,
    evidence: { ...evidence, missesInARow: run, limit },
  };
}
