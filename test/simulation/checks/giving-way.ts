import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { DAY, HOUR, MINUTE } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { minuteOf } from './blackouts.ts';
import { factsOf } from './facts.ts';
import { judge, unfilledOutputs } from './judge.ts';

// A model of each solver's streak on each chain, which keeps every order of it. A commit does not show in which order its
// facts came, nor which version it read of what it does not guard. So the model holds each streak that is possible, and
// rules out those that the stored one differs from. If none is left, a promise is broken.

/**
 * `limitOrder` brought the streak to its limit. That is `lastBelow`, the latest to join it below the limit, also if a
 * policy lifts the limit and another sets it again. `slow` is the latest slow report that counts.
 */
const NO_STREAK = { orders: [], lastBelow: undefined, limitOrder: undefined, fillsLate: false, slow: undefined };

const earliestOf = ({ orders }) => Math.min(...orders.map(({ at }) => at));

function withLimit(streak, maxOverdue) {
  const isAtLimit = maxOverdue !== false && streak.orders.length >= maxOverdue;
  return { ...streak, limitOrder: isAtLimit ? streak.lastBelow : undefined };
}

/** The streaks that an overdue order may leave. Fills are dated only by their minute. */
function withOverdue({ records, scheduler }, scope, streak, order) {
  const newest = Math.max(...streak.orders.map(({ at }) => at));
  const longer = { ...streak, orders: [...streak.orders, order], lastBelow: streak.limitOrder ?? order };
  if (streak.orders.length === 0 || order.at < newest + 6 * HOUR || scope.running || scope.trial) return [longer];
  const anew = { ...NO_STREAK, orders: [order], lastBelow: order, slow: streak.slow };
  const latest = records.lately('evidence', scope.key, scheduler.now).map((one) => Math.max(...(one?.minutes ?? [])));
  return [
    ...(latest.some((minute) => minute >= minuteOf(newest)) ? [anew] : []),
    ...(latest.some((minute) => minute <= minuteOf(newest)) ? [longer] : []),
  ];
}

function withSlowReport(slow, order) {
  const now = Math.max(...factsOf(order).map(({ recordedAt }) => recordedAt));
  const delay = now - Math.min(order.opening.at, order.opening.recordedAt);
  const isNews = order.overdueAt && !(now < slow?.until && delay <= slow.delay);
  return isNews ? { delay, until: now + HOUR } : slow;
}

/** `filled` have no newer filled order. Each but the newest may still have been a straggler within its commit. */
const withFilled = ({ slow }, filled) =>
  filled.map((order) => ({ ...NO_STREAK, slow: [order, filled.at(-1)].reduce(withSlowReport, slow) }));

/** An order that is filled late shows that its solver still fills, if it is of the streak. */
function withLateFill({ policy }, streak, { before, after }) {
  const { refund, withdrawal, ...filled } = after;
  const isLate = (order) => judge(order, policy).row.reason === 'filled_late';
  if (streak.orders.length === 0 || !after.overdueAt || !isLate(filled)) return [streak];
  const late = { ...streak, fillsLate: true };
  // Which came first is told by the clocks of two instances.
  const isClose = (at) => at !== after.overdueAt && Math.abs(at - after.overdueAt) <= 2 * SKEW;
  if ([streak.orders[0].overdueAt, ...after.fills.map((fill) => fill.recordedAt)].some(isClose)) return [streak, late];
  if (!streak.orders.some(({ id }) => id === after.orderId)) return [streak];
  if (isLate(after)) return [late];
  // It may have been `filled_late` until a later fact of the same commit.
  return after.fills.length > before.fills.length ? [streak, late] : [streak];
}

const distinct = (streaks) =>
  streaks.filter((one, i) => streaks.findIndex((other) => isDeepStrictEqual(one, other)) === i);

/** The orders that a commit has found overdue with an output to this chain unfilled, in the order of its tasks. */
const joinersOf = ({ policy }, chain, changes) =>
  changes
    .filter(({ before, after }) => after.overdueAt && !before.overdueAt)
    .filter(({ after }) => unfilledOutputs(after).some((output) => output.chain === chain))
    .map(({ id, after }) => {
      const { solverId, at, startsAt, endsAt } = judge(after, policy);
      return { id, solverId, at, startsAt, endsAt, overdueAt: after.overdueAt };
    });

/** The orders that a commit has made `filled`, oldest first, without the stragglers. */
function filledOf({ note }, subjects, changes) {
  const changeOf = ({ id }) =>
    changes.find((change) => change.id === id && change.before?.verdict?.outcome !== 'filled');
  const filled = subjects.filter(({ outcome }) => outcome === 'filled');
  const latest = filled.findLastIndex((subject) => !changeOf(subject));
  if (filled.slice(0, latest + 1).some((subject) => changeOf(subject)?.after.overdueAt)) note('straggler');
  return filled.slice(latest + 1).map((subject) => changeOf(subject).after);
}

/**
 * Takes a chain's scope through a commit that made these `changes` to its orders, and returns the new witnesses.
 * `limits` are the values of `maxOverdue` that it may have applied: none, if it did not write the scope.
 */
export function followStreak(world, name, scope, subjects, { changes, limits }) {
  const { records, note } = world;
  const before = records.streaks.get(name) ?? [NO_STREAK];
  const [joiners, filled] = [joinersOf(world, scope.key, changes), filledOf(world, subjects, changes)];
  const under = (review) => {
    let streaks = filled.length > 0 ? before.flatMap((streak) => withFilled(streak, filled)) : before;
    for (const order of joiners) streaks = streaks.flatMap((one) => withOverdue(world, scope, one, order)).map(review);
    for (const change of changes) streaks = distinct(streaks.flatMap((one) => withLateFill(world, one, change)));
    return streaks.map(review);
  };
  const reviews = limits.length > 0 ? limits.map((limit) => (one) => withLimit(one, limit)) : [(one) => one];
  const possible = distinct(reviews.flatMap(under));
  const stored = scope.streak?.orders ?? 0;
  const left = possible.filter(({ orders }) => orders.length === stored);
  assert.ok(left.length > 0, `The streak of ${name} has ${stored} orders, not ${possible[0].orders.length}`);
  records.streaks.set(name, left);

  const [[was], [is]] = [before, left];
  if (was.orders.length > 0 && filled.length > 0) note('streak ended by a fill');
  if (joiners.length > 0 && is.orders.length < was.orders.length + joiners.length) note('old streak began anew');
  if (before.every(({ limitOrder }) => !limitOrder) && left.every(({ limitOrder }) => limitOrder)) {
    records.limitsReached.push({ name, at: world.scheduler.now });
  }
  return joiners.filter((order) => {
    const untilThen = is.orders.slice(0, is.orders.findIndex(({ id }) => id === order.id) + 1);
    const isWitness = order.startsAt < earliestOf({ orders: untilThen }) + DAY;
    if (!isWitness) note('streak too old for a witness');
    return isWitness;
  });
}

/** When a solver gives way, if its newest order to the chain is dated `newest`. */
function spanOf(streak, newest) {
  const { limitOrder, slow, fillsLate } = streak;
  if (!limitOrder) return undefined;
  const rest = Math.min(Math.max(newest - earliestOf(streak), 5 * MINUTE), 30 * MINUTE);
  return { from: slow ? Math.min(limitOrder.endsAt + slow.delay, slow.until) : 0, until: newest + rest, fillsLate };
}

/** A solver's restriction has it give way on a chain exactly while the rules do. A rest that is over may be left out. */
export function checkGivingWay({ records, scheduler, note }, name, scope, subjects) {
  const part = records.restrictions.get(scope.solverId)?.givesWay?.find(({ chain }) => chain === scope.key);
  const stored = part && { from: part.from, until: part.until, fillsLate: part.fillsLate ?? false };
  const newest = Math.max(...subjects.map(({ at }) => at));
  const streaks = records.streaks.get(name);
  const left = streaks.filter((streak) => {
    const span = spanOf(streak, newest);
    return isDeepStrictEqual(span, stored) || (!stored && span.until <= scheduler.now + SKEW);
  });
  const [is, not] = [stored, spanOf(streaks[0], newest)].map((span) => JSON.stringify(span));
  assert.ok(left.length > 0, `${name} gives way against the rules: ${is}, not ${not}`);
  records.streaks.set(name, left);
  if (stored) note({ 5: 'shortest rest', 30: 'longest rest' }[(stored.until - newest) / MINUTE] ?? 'rest in between');
}
