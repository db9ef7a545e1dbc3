import assert from 'node:assert/strict';
import { overdueTo } from './blackouts.ts';
import { judge } from './judge.ts';
import { since } from './recount.ts';

/** A scope keeps this many overdue orders one by one. Of more, it keeps the count exact and the dates roughly. */
const KEPT_EXACTLY = 8;

/** Whether the chain's scope, or the solver's own as it may have been read, is on trial. */
function trialStates({ records, scheduler: { now } }, scope) {
  if (records.shadow.size > 0) return [true, false];
  if (scope.trial) return [true];
  return records.lately('scopes', `${scope.solverId}/solver`, now).flatMap((whole) => {
    const isOnTrial = whole?.trial !== undefined;
    return whole?.running?.endsAt <= now + 1000 ? [true, isOnTrial] : isOnTrial;
  });
}

/** How far the chain must have been read for `orders.maxOverdue` to apply, if it can. */
function givesWayFrom(scope, subjects, overdue, isOnTrial, maxOverdue) {
  if (maxOverdue === false) return undefined;
  const lastFilled = subjects.findLast(({ outcome }) => outcome === 'filled')?.number ?? 0;
  const later = subjects.filter(({ number }) => number > lastFilled);
  const misses = since(scope.restart, later).filter(({ outcome }) => outcome === 'missed');
  const ends = later.filter(({ id }) => overdue.some(({ orderId }) => orderId === id)).map(({ endsAt }) => endsAt);
  return ends.sort((a, b) => a - b)[isOnTrial ? 0 : Math.max(0, maxOverdue - misses.length - 1)];
}

/** What a solver's restriction says of its held and overdue orders to a chain equals a recount. */
export function checkOverdue(world, name, scope, subjects, isWritten) {
  const { records, policy, note } = world;
  const stored = records.restrictions.get(scope.solverId)?.overdue?.find(({ chain }) => chain === scope.key) ?? {};
  const ever = overdueTo(world, scope.key).filter(({ terms }) => terms.solverId === scope.solverId);
  const overdue = ever.filter(({ verdict }) => verdict.outcome === 'pending');
  const held = overdue
    .filter(({ blackout }) => blackout?.chain === scope.key)
    .map((order) => judge(order, policy))
    .map(({ startsAt, waitEndsAt }) => ({ at: startsAt, waitEndsAt }))
    .sort((a, b) => a.at - b.at);
  const message = `The restriction of ${name} does not match its overdue orders`;
  assert.equal(stored.held?.orders ?? 0, held.length, message);

  if (overdue.length > KEPT_EXACTLY) records.crowded.add(name);
  if (overdue.length === 0) records.crowded.delete(name);
  if (records.crowded.has(name)) return;
  assert.deepEqual([stored.held?.oldest.at, stored.held?.newest.at], [held[0]?.at, held.at(-1)?.at], message);
  if (!isWritten) return;
  const allowed = trialStates(world, scope).map((isOnTrial) =>
    givesWayFrom(scope, subjects, overdue, isOnTrial, policy.orders.maxOverdue),
  );
  assert.ok(
    allowed.includes(stored.givesWayFrom),
    `${message}: it gives way from ${stored.givesWayFrom}, not ${allowed}`,
  );
  if (stored.givesWayFrom) note('maxOverdue reached');
}
