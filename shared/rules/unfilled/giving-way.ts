import { type Chain, chainOf } from '../ids.ts';
import type { Change } from '../scopes/change.ts';
import type { Conditions, Decision, Mark, Scope } from '../scopes/scope.ts';
import { lastFilled, nothingToTell, statusOf } from '../scopes/scope.ts';
import { HOUR, MINUTE } from '../time.ts';

// The rule for users: a solver whose orders to a chain go unfilled lets others win there for a while.

const SHORTEST_REST = 5 * MINUTE;
const LONGEST_REST = 30 * MINUTE;
/** A backup solver rarely gets an order with which to end its streak, so after this long a new one begins. */
const OLD_AFTER = 6 * HOUR;
/** For how long after a slow report Fillwatch expects the solver's other fills to be reported as slowly. */
const SLOW_FOR = HOUR;
const NOTICE_EVERY = HOUR;

/** The orders that sweeps have found overdue on a chain since the solver last had one filled on time there. */
export interface Streak {
  orders: number;
  /** When a sweep found the first of them. */
  foundAt: number;
  /** The times of the earliest and the newest of them. */
  firstAt: number;
  lastAt: number;
  /**
   * When the window ended of the order that brought the streak to its limit. Below the limit, that of the latest to
   * join.
   */
  windowEndsAt: number;
  /** It has reached `orders.maxOverdue`. */
  isAtLimit?: true;
  /** One of its orders was filled late, which is better than never. */
  fillsLate?: true;
}

/** When a solver's quotes to a chain are skipped if another is left. It holds instants, so a rest ends with no write. */
export interface GivingWay {
  chain: Chain;
  from: number;
  until: number;
  fillsLate?: true;
}

/** A solver's streak with an overdue order, whose time is `at`, on a chain that last had a fill at `latestFillAt`. */
export function streakWith(
  scope: Scope,
  { at, windowEndsAt }: { at: number; windowEndsAt: number },
  latestFillAt: number,
  now: number,
): Streak {
  const { streak } = scope;
  const isOld =
    streak && at - streak.lastAt >= OLD_AFTER && latestFillAt > streak.lastAt && statusOf(scope) === 'active';
  if (!streak || isOld) return { orders: 1, foundAt: now, firstAt: at, lastAt: at, windowEndsAt };
  return {
    ...streak,
    orders: streak.orders + 1,
    firstAt: Math.min(streak.firstAt, at),
    lastAt: Math.max(streak.lastAt, at),
    windowEndsAt: streak.isAtLimit ? streak.windowEndsAt : windowEndsAt,
  };
}

/**
 * An order that becomes `filled` ends the streak. If it was overdue, its fill was only reported slowly, so the delay is
 * remembered for later orders. Neither happens if a newer order has already been filled.
 */
export function withFilledOrder(scope: Scope, order: Mark, wasOverdue: boolean, now: number): Scope {
  if ((!scope.streak && !wasOverdue) || order.number < lastFilled(scope)) return scope;
  const [known, delay] = [scope.slowReports, now - order.at];
  const isNews = wasOverdue && (!known || now >= known.until || delay > known.delay);
  return { ...scope, streak: undefined, slowReports: isNews ? { delay, until: now + SLOW_FOR } : known };
}

/** `overdueAt` tells whether the order that was filled late is of this streak or of an earlier one. */
export function withLateFill(scope: Scope, overdueAt: number): Scope {
  const { streak } = scope;
  return streak && overdueAt >= streak.foundAt ? { ...scope, streak: { ...streak, fillsLate: true } } : scope;
}

/** Say a streak began at 12:00 and the solver last won at 12:08. It rests for those 8 minutes again, until 12:16. */
const restedAt = ({ lastCountedAt }: Scope, { firstAt }: Streak): number =>
  lastCountedAt + Math.min(Math.max(lastCountedAt - firstAt, SHORTEST_REST), LONGEST_REST);

/** Compares the streak with its limit, which a policy may have changed. */
export function reviewStreak(scope: Scope, { now, policy, era }: Conditions): Decision {
  const { streak, gaveWayAt } = scope;
  const { maxOverdue } = policy.orders;
  const isAtLimit = (streak && maxOverdue !== false && streak.orders >= maxOverdue) || undefined;
  if (!streak || isAtLimit === streak.isAtLimit) return nothingToTell(scope);
  const next = { ...scope, streak: { ...streak, isAtLimit } };
  if (!isAtLimit || era === 'shadow' || (gaveWayAt !== undefined && now < gaveWayAt + NOTICE_EVERY))
    return nothingToTell(next);
  const change: Change = { type: 'gives_way', at: now, era, orders: streak.orders, until: restedAt(scope, streak) };
  return { scope: { ...next, gaveWayAt: now }, changes: [change] };
}

export function givingWayOf(scope: Scope): GivingWay | undefined {
  const { streak, slowReports: slow } = scope;
  const chain = chainOf(scope.key);
  if (!chain || !streak?.isAtLimit) return undefined;
  const from = slow ? Math.min(streak.windowEndsAt + slow.delay, slow.until) : 0;
  return { chain, from, until: restedAt(scope, streak), fillsLate: streak.fillsLate };
}

export const isGivingWay = ({ from, until }: GivingWay, now: number): boolean => from <= now && now < until;
