import type { OrderOutcome } from '../orders/outcome.ts';
import { type BreaksRule, moveMargin } from '../pauses/correction.ts';
import { isPaused, type OrderEvidence, startPause, type Trip } from '../pauses/pause.ts';
import { isOnTrial, reviewTrial, takesOrders, withOrder, withOutcome } from '../pauses/trial.ts';
import {
  add,
  allowedMisses,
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
  countedFrom,
  type Decision,
  type Entry,
  firstCounted,
  horizonOf,
  type InScope,
  inTurn,
  lastFilled,
  type Mark,
  type Moment,
  quietly,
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

/** Gives the next order or swap, dated `at`, its number and its step. */
export function enter(scope: Scope, at: number, { policy }: Moment): { scope: Scope; entry: Entry } {
  return {
    scope: { ...scope, nextNumber: scope.nextNumber + 1, lastCountedAt: Math.max(scope.lastCountedAt, at) },
    entry: { number: scope.nextNumber, step: stepFor(scope.recent, at, horizonOf(scope, policy)) },
  };
}

/** Counts a newly opened order as pending. */
export function openOrder(
  before: Scope,
  at: number,
  windowEndsAt: number,
  moment: Moment,
): Decision & { entry: Entry } {
  const { scope, entry } = enter(before, at, moment);
  const order = { at, ...entry };
  const counted = withCounts(withPending(scope, order, 1), order, WEIGHTS.pending, moment);
  const { trial } = counted;
  if (!trial || !sees(counted, order) || !takesOrders(trial, moment)) return { entry, ...quietly(counted) };
  return {
    ...reviewTrial({ ...counted, trial: withOrder(trial, windowEndsAt) }, moment),
    entry: { ...entry, trial: trial.number },
  };
}

const withPending = (scope: Scope, order: Mark, change: 1 | -1): Scope =>
  sees(scope, order) ? { ...scope, pending: Math.max(0, (scope.pending ?? 0) + change) } : scope;

/** Everything that follows, in one scope, from an order's outcome changing. */
export function countOrder(
  scope: Scope,
  order: OrderInScope,
  transition: Transition<OrderOutcome>,
  moment: Moment,
): Decision {
  const { from, to, mayPause } = transition;
  const change = difference(WEIGHTS[to], WEIGHTS[from]);
  const decided = from === 'pending' ? withPending(scope, order, -1) : scope;
  return inTurn(
    withRunsAndTrial(withCounts(decided, order, change, moment), order, transition, moment),
    (next) => moveMargin(next, order, change.misses, breaksOrderRule, moment),
    (next) => (to === 'missed' && mayPause ? check(next, order, moment) : quietly(next)),
    (next) => reviewTrial(next, moment),
  );
}

export function withCounts(scope: Scope, order: Entry & Mark, change: Tally, { now, policy }: Moment): Scope {
  const recent = sees(scope, order)
    ? add(scope.recent, order.step, change, horizonOf(scope, policy), now)
    : scope.recent;
  if (scope.key !== 'solver') return { ...scope, recent };
  const longTerm = add(scope.longTerm ?? EMPTY_COUNTER, stepStart(order.at, LONG_TERM), change, LONG_TERM, now);
  return { ...scope, recent, longTerm };
}

function withRunsAndTrial(scope: Scope, order: OrderInScope, { from, to }: Transition<OrderOutcome>, moment: Moment) {
  if (!sees(scope, order))
    return to === 'filled' ? { ...scope, lastFilledNumber: Math.max(lastFilled(scope), order.number) } : scope;
  let { runs, trial } = scope;
  if (from === 'missed') runs = withoutMiss(runs, order.number);
  if (to === 'missed') runs = withMiss(runs, order.number);
  if (to === 'filled') runs = cutAtFill(runs, order.number, moment.policy.pauses.missesInARow);
  if (trial && trial.number === order.trial) trial = withOutcome(trial, order.windowEndsAt, from, to);
  return { ...scope, runs, trial };
}

/** A scope's counts as they stand. */
export function orderEvidence(scope: Scope, moment: Moment): OrderEvidence {
  const { total, fills, misses } = tally(scope.recent, horizonOf(scope, moment.policy), moment.now);
  const allowed = allowedMisses(total, moment.policy);
  return {
    orders: total,
    fills,
    pending: Math.min(scope.pending ?? 0, total - fills - misses),
    misses,
    allowedMisses: allowed,
    missesInARow: missesInARow(scope.runs),
    limit: allowed,
    from: countedFrom(scope, moment),
    to: moment.now,
  };
}

export const breaksOrderRule: BreaksRule = (scope, moment) =>
  roomForMisses(orderEvidence(scope, moment), moment.policy) < 0;

function check(scope: Scope, order: OrderInScope, moment: Moment): Decision {
  if (!sees(scope, order) || isPaused(scope, moment)) return quietly(scope);
  const evidence = { ...orderEvidence(scope, moment), orderId: order.id };
  const trip = tripOf(scope, order, evidence, moment);
  if (trip) return startPause(scope, trip, moment);

  const atLimit = roomForMisses(evidence, moment.policy) <= 0;
  return { scope, changes: atLimit ? [{ type: 'warning', at: moment.now, era: moment.era, evidence }] : [] };
}

/** The table of pauses. The first row that applies decides. */
function tripOf(scope: Scope, order: OrderInScope, evidence: OrderEvidence, moment: Moment): Trip | undefined {
  const { trial, restart } = scope;
  const other = tripOfCounts(scope, order, evidence, moment);
  if (!trial || trial.number !== order.trial || !isOnTrial(scope, moment)) return other;
  const trialFrom = other ? undefined : trial.causes[0];
  return { reason: 'trial_failed', margin: 1, periodFrom: restart, trialFrom, evidence: { ...evidence, limit: 0 } };
}

function tripOfCounts(scope: Scope, order: OrderInScope, evidence: OrderEvidence, moment: Moment): Trip | undefined {
  const over = evidence.misses - evidence.allowedMisses;
  if (over > 0) return { reason: 'recent_misses', margin: over, periodFrom: firstCounted(scope, moment), evidence };

  const [run, limit] = [runHolding(scope.runs, order.number), moment.policy.pauses.missesInARow];
  if (run < limit) return undefined;
  const periodFrom = { at: scope.restart.at, number: runStart(scope.runs, order.number) };
  return {
    reason: 'misses_in_a_row',
    margin: run - limit + 1,
    periodFrom,
    evidence: { ...evidence, missesInARow: run, limit },
  };
}
