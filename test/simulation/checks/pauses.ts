import assert from 'node:assert/strict';
import { SECOND } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { isMiss } from './judge.ts';
import { horizonOf, isInside, runsOf, since, tallyOf } from './recount.ts';

/** A scope and its history tell the same story, and no two of its pauses bind at once. */
export function checkHistory({ records }, name, scope) {
  const history = records.pausesOf(scope);
  const isNumbered = history.length === scope.pauseCount && history.every(({ number }, i) => number === i + 1);
  assert.ok(
    isNumbered,
    `${name} has had ${scope.pauseCount} pauses, and its history has ${history.map(({ number }) => number)}`,
  );

  const standing = [...scope.ended, ...(scope.running ? [scope.running] : [])];
  for (const [i, pause] of history.entries()) {
    const [kept, next] = [standing.find(({ number }) => number === pause.number), history[i + 1]];
    // A pause that shadow mode has released gives way to the next.
    const isReplaced = next !== undefined && next.era !== pause.era;
    if (kept) {
      const story = ({ startedAt, endsAt, voidedAt }) => [startedAt, endsAt, voidedAt];
      assert.deepEqual(story(kept), story(pause), `${name} and its history disagree on ${pause.id}`);
    } else assert.ok(pause.voidedAt !== undefined || isReplaced, `${name} has lost the pause ${pause.id}`);
    const overAt = Math.min(pause.endsAt, pause.voidedAt ?? pause.endsAt);
    assert.ok(!next || next.startedAt >= overAt - 2 * SKEW, `Two pauses of ${name} overlap`);
  }

  const restartedAt = scope.ended.at(-1)?.endsAt;
  const isAnEnd = scope.restart.at === 0 || history.some(({ endsAt }) => endsAt === scope.restart.at);
  assert.ok(
    isAnEnd && !(restartedAt > scope.restart.at + 2 * SKEW),
    `${name} did not restart at the end of its last pause`,
  );
  for (const cause of scope.trial?.causes ?? []) {
    assert.equal(history[cause - 1].voidedAt, undefined, `${name} is on trial for a voided pause`);
  }
}

/** A margin moves with the misses of its pause's period, and with nothing else. */
export function checkMargins({ records }, name, scope, subjects) {
  for (const pause of [...scope.ended, scope.running]) {
    if (pause?.margin === undefined) continue;
    const later = pause.endNumber === undefined ? [] : since({ at: pause.endsAt, number: pause.endNumber }, subjects);
    const misses = since(pause.periodFrom, subjects).filter(
      (subject) => isMiss(subject.outcome) && !later.includes(subject),
    );
    const [id, offset] = [`${name}/${pause.number}`, pause.margin - misses.length];
    assert.equal(offset, records.marginOffsets.get(id) ?? offset, `The margin of ${id} differs from the recount`);
    assert.ok(pause.margin > 0, `${id} has no cause left, and is not voided`);
    records.marginOffsets.set(id, offset);
  }
}

/** The row of the rules that pauses a scope at `now` over this order or swap, if one does. */
function reasonToPause(scope, subjects, subject, now, policy) {
  const seen = since(scope.restart, subjects);
  const { total, fills, misses } = tallyOf(
    scope,
    seen.filter(({ at }) => isInside(at, now, horizonOf(scope, policy))),
  );
  const { pauses, breaker } = policy;
  if (scope.key === 'maker') {
    const isDecided = subject.outcome === 'filled' || subject.outcome === 'unfilled';
    return isDecided && total >= breaker.minSwaps && fills * 100 < total * breaker.thresholdPercent
      ? 'fill_rate'
      : undefined;
  }
  if (subject.outcome !== 'missed' || !seen.includes(subject)) return undefined;
  if (scope.trial && subject.trial === scope.trial.number) return 'trial_failed';
  if (misses > Math.floor((total * pauses.missPercent) / 100) + pauses.extraMisses) return 'recent_misses';
  const run = runsOf(seen).find((numbers) => numbers.includes(subject.number));
  return run.length >= pauses.missesInARow ? 'misses_in_a_row' : undefined;
}

/** Where a commit changed the outcome of just one order or swap, the scope is paused exactly if the rules say so. */
export function checkDecision({ policy, scheduler, note }, name, scope, subjects, subject, started) {
  const reasonAt = (now) => reasonToPause(scope, subjects, subject, now, policy);
  if (started) assert.equal(started.reason, reasonAt(started.startedAt), `${name} was paused against the rules`);
  else if (!scope.running) {
    // It was decided at some instant of its attempt, and each step that leaves the window can change the answer.
    const { step } = horizonOf(scope, policy);
    const [from, to] = [scheduler.now - LONGEST_ATTEMPT, scheduler.now + SKEW];
    const instants = Array.from({ length: Math.ceil((to - from) / step) }, (_, i) => from + i * step);
    const isOwed = [...instants, to].every(reasonAt);
    assert.ok(!isOwed, `${name} should have been paused over ${subject.id}`);
  }
  note('decision checked against the rules');
}

/** A new pause is as long as the history makes it. */
export function checkLength({ policy: { pauses, breaker }, note }, scope, pause) {
  const [base, most] =
    pause.scope === 'maker'
      ? [breaker.suspensionSeconds, breaker.maxSuspensionSeconds ?? breaker.suspensionSeconds]
      : [pauses.baseSeconds, pauses.maxSeconds];
  const earlier = scope.ended.filter(
    ({ era, startedAt }) => era !== 'shadow' && pause.startedAt - startedAt < pauses.lookbackSeconds * SECOND,
  );
  assert.equal(
    pause.endsAt - pause.startedAt,
    Math.min(base * 2 ** earlier.length, most) * SECOND,
    `${pause.id} has the wrong length`,
  );
  if (pause.endsAt - pause.startedAt > base * SECOND) note('pause doubled');
}
