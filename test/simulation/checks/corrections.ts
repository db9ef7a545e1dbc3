import assert from 'node:assert/strict';
import { isMiss } from './judge.ts';
import { breaksRule, instantsOfAttempt } from './pauses.ts';
import { since } from './recount.ts';

const standingIn = (scope) => (scope ? [...scope.ended, ...(scope.running ? [scope.running] : [])] : []);

/** The orders or swaps from the first that a pause's row could count to the pause's own end. */
function periodOf(pause, subjects) {
  const later = pause.endNumber === undefined ? [] : since({ at: pause.endsAt, number: pause.endNumber }, subjects);
  return since(pause.periodFrom, subjects).filter((subject) => !later.includes(subject));
}

/**
 * A margin moves with the misses of its pause's period and with nothing else, and the pause is voided exactly when the
 * rules say. `step` has the scope `before` the commit, the ids that it `corrected`, the `policies` that it may have applied,
 * and whether it `isSingle`: a commit shows only where its last task left things, so only one that
 * stands alone can be retraced in full.
 */
export function checkCorrections(world, name, scope, subjects, step) {
  const { records, note } = world;
  const breaksAt = (now, by) => step.policies[by]((policy) => breaksRule(scope, subjects, now, policy));
  const history = records.pausesOf(scope);
  const [earlier, standing] = [standingIn(step.before), standingIn(scope)];
  const numbers = new Set([...earlier, ...standing].map(({ number }) => number));

  for (const number of numbers) {
    const [was, is] = [earlier, standing].map((pauses) => pauses.find((pause) => pause.number === number));
    if ((is ?? was).margin === undefined) continue;
    const id = `${name}/${number}`;
    const period = periodOf(is ?? was, subjects);
    const misses = period.filter(({ outcome }) => isMiss(outcome)).length;
    if (!was) {
      records.marginOffsets.set(id, is.margin - misses);
      if (is.trialFrom) records.ledTo.set(id, history.slice(is.trialFrom - 1, number - 1));
      continue;
    }
    assert.deepEqual((is ?? was).periodFrom, was.periodFrom, `The period of ${id} has changed`);
    const margin = records.marginOffsets.get(id) + misses;
    const corrections = period.filter((subject) => step.corrected.includes(subject.id)).length;
    const causes = records.ledTo.get(id)?.map((cause) => history[cause.number - 1]);
    const hasLostTrial = causes?.every(({ voidedAt }) => voidedAt !== undefined);
    const wasRunning = number === step.before.running?.number;

    if (is) {
      const hasJustLostTrial =
        hasLostTrial && causes.some((cause) => earlier.some((one) => one.number === cause.number));
      if (is.margin === margin && margin > 0 && !hasJustLostTrial) continue;
      // Only the counts can keep a pause that has no cause left, and only while it runs.
      const mayHaveReachedZero = corrections >= was.margin && is.margin > margin;
      assert.ok(
        is.margin === margin || (wasRunning && mayHaveReachedZero),
        `The margin of ${id} differs from the recount`,
      );
      const isKept = () => instantsOfAttempt(world, scope).some((now) => breaksAt(now, 'some'));
      assert.ok(
        wasRunning && is.margin > 0 && (!step.isSingle || (scope.running === is && isKept())),
        `${id} has no cause left, and is not voided`,
      );
      records.marginOffsets.set(id, is.margin - misses);
      note('pause kept by its counts');
      continue;
    }

    const { voidedBy, voidedAt, endsAt } = history[number - 1];
    const isByHand = !voidedBy?.correctedId && !voidedBy?.withPauseId;
    if (isByHand) continue;
    const isSpent = step.isSingle ? margin <= 0 : corrections >= was.margin;
    assert.ok(hasLostTrial || (isSpent && !voidedBy.withPauseId), `${id} was voided, and still has its cause`);
    const isBroken = step.isSingle && voidedAt < endsAt && breaksAt(voidedAt, 'every');
    assert.ok(!isBroken, `${id} was voided while its counts break a rule`);
    if (voidedBy.withPauseId) note('failed trial fell with its cause');
  }

  const isOutside = (id) =>
    standing.some((pause) => pause.margin && !periodOf(pause, subjects).some((one) => one.id === id));
  if (step.corrected.some(isOutside)) note('correction outside a period');
}
