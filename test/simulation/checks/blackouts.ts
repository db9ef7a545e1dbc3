import assert from 'node:assert/strict';
import { HOUR, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { judge } from './judge.ts';

// A sweep reads other solvers' orders and the chain's latest fill without a guard. So a hold must be right by some
// version that it may have read, and a miss is wrong only if every such version shows a blackout.

const LONGEST_HOLD = 48 * HOUR;

/** Whether a commit excuses an order for having been held so long. An operator's earlier excuse stays on it. */
export const isGivenUp = (before, { excusedBy, waitOverAt, opening }) =>
  excusedBy === 'blackout' || (before.blackout && excusedBy && waitOverAt >= opening.at + LONGEST_HOLD);

/** Every recorded fill on a chain, as `{ at, order, fill }`. */
export const fillsOn = ({ records }, chain) =>
  [...records.orders.values()].flatMap((order) =>
    order.opening
      ? order.fills.flatMap((fill) =>
          order.opening.outputs[fill.outputIndex].chain === chain ? { at: fill.at, order, fill } : [],
        )
      : [],
  );

export const isUnfilledOn = ({ opening, fills }, chain) =>
  opening.outputs.some((output, index) => output.chain === chain && !fills.some((fill) => fill.outputIndex === index));

/** The orders to a chain that a sweep has ever found overdue. */
export const overdueTo = ({ records, policy }, chain) =>
  [...records.orders.values()].filter((order) => order.overdueAt && judge(order, policy).destinations.includes(chain));

/** The date that is kept of a chain's latest fill is a fill's, and less than a minute behind. The other checks go by it. */
export function checkLatestFill(world, chain, before) {
  const { records, scheduler } = world;
  const dates = fillsOn(world, chain).map(({ at }) => at);
  const kept = records.pulses.get(chain)?.latestFill;
  const isRight = kept ? dates.includes(kept.at) && Math.max(...dates) - kept.at < MINUTE : dates.length === 0;
  assert.ok(isRight && !(kept?.at < before?.latestFill?.at), `The latest fill of ${chain} is wrong`);
  const isNew = before && kept?.at !== before.latestFill?.at;
  assert.ok(!isNew || kept.recordedAt > scheduler.now - LONGEST_ATTEMPT, `The latest fill of ${chain} is misdated`);
}

/** Whether an order is part of a blackout on a chain, by `some` or by `every` version of what decides that. */
function isInBlackout(world, order, chain, by) {
  const { records, policy, scheduler } = world;
  const { solverId, startsAt } = judge(order, policy);
  const now = by === 'some' ? scheduler.now - LONGEST_ATTEMPT : scheduler.now + SKEW;
  const isSilent = (other) =>
    other?.overdueAt !== undefined &&
    ['waiting', 'not_filled'].includes(other.verdict.reason) &&
    (by === 'some' || isUnfilledOn(other, chain));
  const others = overdueTo(world, chain).filter(
    (other) =>
      other.terms.solverId !== solverId && records.lately('orders', other.orderId, scheduler.now)[by](isSilent),
  );
  const isShown = ({ latestFill, releasedTo = 0 } = {}) => {
    const after = Math.max(latestFill?.at ?? 0, now - LONGEST_HOLD);
    return startsAt > Math.max(after, releasedTo) && others.some(({ opening }) => opening.at > after);
  };
  const isCandidate = policy.orders.holdInBlackouts && order.overdueAt && !order.unreadable;
  return isCandidate && records.lately('pulses', chain, scheduler.now)[by](isShown);
}

/** A hold ends by an operator's word, a wait after a fill, or 48 hours after the opening. */
function checkRelease({ records, policy, scheduler: { now }, note }, id, before, after) {
  const { blackout, opening } = before;
  const pulses = records.ever('pulses', blackout.chain);
  const wait = policy.orders.lateFillWaitSeconds * SECOND;
  const byFill = Math.min(
    ...pulses.map(({ latestFill }) => (latestFill?.at >= opening.at ? latestFill.recordedAt + wait : now + HOUR)),
  );
  const byHand = pulses.find(({ releasedTo }) => releasedTo >= opening.at)?.releasedTo ?? now + HOUR;
  if (isGivenUp(before, after)) {
    assert.ok(now + SKEW >= opening.at + LONGEST_HOLD, `${id} was excused before it had been held for 48 hours`);
    assert.ok(Math.min(byFill, byHand) > now - HOUR, `${id} stayed held long after its release`);
    return note('order held for 48 hours');
  }
  assert.ok(!(after.waitOverAt >= opening.at + LONGEST_HOLD), `${id} was held for 48 hours, and is not excused`);
  assert.ok(Math.min(byFill, byHand) <= now + SKEW, `${id} was released too soon`);
  return note(byHand < byFill ? 'order released by hand' : 'order released after a fill');
}

/** An order whose wait would be over is held exactly if its chain is in a blackout, and for as long as the rules say. */
export function checkHold(world, { id, before, after }) {
  const { policy, scheduler, records, note } = world;
  const [was, is] = [before?.blackout, after.blackout];
  if (after.excusedBy === 'blackout') assert.ok(was || before.excusedBy, `${id} is excused by no blackout`);
  if (was && was.chain !== is?.chain) checkRelease(world, id, before, after);
  if (is && is.chain !== was?.chain) {
    const isDue = scheduler.now + SKEW >= judge(after, policy).dueAt;
    const isOwn = judge(after, policy).destinations.includes(is.chain);
    assert.ok(isDue && isOwn && isInBlackout(world, after, is.chain, 'some'), `${id} is held in no blackout`);
    note('order held in a blackout');
  }
  if (is?.releaseAt && !was?.releaseAt) {
    const { latestFill } = records.pulses.get(is.chain);
    const latest = latestFill.recordedAt + policy.orders.lateFillWaitSeconds * SECOND;
    assert.ok(is.releaseAt <= latest + 2 * SKEW, `${id} is to be released too late`);
  }
  if (!after.waitOverAt || before.waitOverAt || !after.opening) return;
  for (const chain of judge(after, policy).destinations) {
    assert.ok(!isInBlackout(world, after, chain, 'every'), `${id} was judged in a blackout of ${chain}`);
  }
}
