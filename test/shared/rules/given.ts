import { countSwap, enterSwap } from '../../../shared/rules/makers/breaker.ts';
import { voidPause } from '../../../shared/rules/pauses/correction.ts';
import { endPauseIfDue } from '../../../shared/rules/pauses/pause.ts';
import { DEFAULT_POLICY, withOverride } from '../../../shared/rules/policy.ts';
import { breaksOrderRule, countOrder, openOrder } from '../../../shared/rules/scopes/reputation.ts';
import { newScope, nothingToTell, statusOf } from '../../../shared/rules/scopes/scope.ts';
import { MINUTE } from '../../../shared/rules/time.ts';

export const START = Date.UTC(2027, 0, 4);

/**
 * One scope in memory, with the rules applied to it directly. Calls set up what is given; `when` runs one more and
 * returns what followed, such as `['paused recent_misses']`.
 */
export function given(override = {}, key = 'eip155:10') {
  const conditions = { now: START, policy: withOverride(DEFAULT_POLICY, override), era: 0 };
  let scope = newScope('acme', key);
  const changes = [];
  function apply(rule) {
    for (const step of [(current) => endPauseIfDue(current, conditions), rule]) {
      const decision = step(scope);
      scope = decision.scope;
      changes.push(...decision.changes);
    }
  }
  const pauses = () => changes.flatMap((change) => change.pause ?? []);

  function open(at = conditions.now) {
    const order = { at, windowEndsAt: at + MINUTE, outcome: 'pending' };
    apply((current) => {
      const opened =
        key === 'maker' ? enterSwap(current, at, conditions) : openOrder(current, at, order.windowEndsAt, conditions);
      Object.assign(order, opened.entry, { id: `order-${opened.entry.number}` });
      return { changes: [], ...opened };
    });
    return order;
  }
  function becomes(to, ...orders) {
    for (const order of orders.flat()) {
      const transition = { from: order.outcome, to, mayPause: true };
      apply((current) => (key === 'maker' ? countSwap : countOrder)(current, order, transition, conditions));
      order.outcome = to;
    }
    return orders.flat();
  }
  const pending = (count, at) => Array.from({ length: count }, () => open(at));
  const decided = (to) => (count, at) => Array.from({ length: count }, () => becomes(to, open(at))[0]);

  const inWords = ({ type, pause, pauseId }) =>
    pause ? `paused ${pause.reason}` : pauseId ? `${type} ${pauses().findIndex(({ id }) => id === pauseId) + 1}` : type;
  return {
    conditions,
    pauses,
    changes,
    pending,
    becomes,
    filled: decided('filled'),
    missed: decided(key === 'maker' ? 'unfilled' : 'missed'),
    neutral: decided('neutral'),
    wait(length) {
      conditions.now += length;
      apply(nothingToTell);
    },
    voidByHand: (number) =>
      apply((current) => voidPause(current, pauses()[number - 1], {}, breaksOrderRule, conditions)),
    scope: () => scope,
    status: () => statusOf(scope),
    /** Warnings are left out. Pauses are numbered from 1. */
    when(action) {
      const known = changes.length;
      action();
      return changes
        .slice(known)
        .filter(({ type }) => type !== 'warning')
        .map(inWords);
    },
  };
}
