import assert from 'node:assert/strict';
import { SECOND } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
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

/** How many fewer misses would keep the counts from breaking the rule of recent misses, or a maker's of its fill rate. */
function excessOf(scope, seen, now, policy) {
  const { pauses, breaker } = policy;
  // An instance whose clock is ahead may have dropped a step that this one would still count. `checkCounts` bounds that.
  const horizon = horizonOf(scope, policy);
  const inside = seen.filter(
    ({ at }) => at - (at % horizon.step) >= scope.recent.keptFrom && isInside(at, now, horizon),
  );
  const { total, fills, misses } = tallyOf(scope, inside);
  if (scope.key !== 'maker') return misses - Math.floor((total * pauses.missPercent) / 100) - pauses.extraMisses;
  const trips = (outcomes) => outcomes >= breaker.minSwaps && fills * 100 < outcomes * breaker.thresholdPercent;
  let excess = 0;
  while (trips(total - excess)) excess++;
  return excess;
}

export function breaksRule(scope, subjects, now, policy) {
  const seen = since(scope.restart, subjects);
  return excessOf(scope, seen, now, policy) > 0 || runsOf(seen).at(-1).length >= policy.pauses.missesInARow;
}

/** The row of the rules that pauses a scope at `now` over this order or swap, if one does, with its margin and period. */
function tripOf(scope, subjects, subject, now, policy) {
  const { restart, trial } = scope;
  const seen = since(restart, subjects);
  const { step, steps } = horizonOf(scope, policy);
  const horizon = { at: Math.max(restart.at, (Math.floor(now / step) - steps + 1) * step), number: restart.number };
  const excess = excessOf(scope, seen, now, policy);
  const byCounts = (reason) => excess > 0 && { reason, margin: excess, periodFrom: horizon };
  if (scope.key === 'maker') return ['filled', 'unfilled'].includes(subject.outcome) && byCounts('fill_rate');
  if (subject.outcome !== 'missed' || !seen.includes(subject)) return false;

  const margin = runsOf(seen).find((run) => run.includes(subject.number)).length - policy.pauses.missesInARow + 1;
  const fill = seen.findLast(({ outcome, number }) => outcome === 'filled' && number < subject.number);
  const periodFrom = { at: restart.at, number: fill ? fill.number + 1 : restart.number };
  const other = byCounts('recent_misses') || (margin > 0 && { reason: 'misses_in_a_row', margin, periodFrom });
  if (!trial || subject.trial !== trial.number) return other;
  return { reason: 'trial_failed', margin: 1, periodFrom: restart, ...(!other && { trialFrom: trial.causes[0] }) };
}

/** A commit was decided at some instant of its attempt, and each step that leaves the horizon can change the answer. */
export function instantsOfAttempt({ policy, scheduler }, scope) {
  const { step } = horizonOf(scope, policy);
  const [from, to] = [scheduler.now - LONGEST_ATTEMPT, scheduler.now + SKEW];
  return [...Array.from({ length: Math.ceil((to - from) / step) }, (_, i) => from + i * step), to];
}

/** Where a commit changed the outcome of just one order or swap, the scope is paused exactly if the rules say so. */
export function checkDecision(world, name, scope, subjects, { id, policy }, started) {
  const subject = subjects.find((one) => one.id === id);
  const tripAt = (now) => tripOf(scope, subjects, subject, now, policy);
  if (started) {
    const { reason, margin, periodFrom, trialFrom } = scope.running;
    const trip = { reason, margin, periodFrom, ...(trialFrom && { trialFrom }) };
    assert.deepEqual(trip, tripAt(started.startedAt), `${name} was paused against the rules`);
    assert.equal(started.reason, reason, `${name} and its history disagree on ${started.id}`);
  } else if (!scope.running) {
    assert.ok(!instantsOfAttempt(world, scope).every(tripAt), `${name} should have been paused over ${id}`);
  }
  world.note('decision checked against the rules');
}

/** A new pause is as long as the history makes it. */
export function checkLength({ note }, scope, pause, { pauses, breaker }) {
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
