import assert from 'node:assert/strict';
import { DAY, SECOND } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { isMiss, judge } from './judge.ts';

/** Every order or swap that a scope has ever counted, in the order of recording. */
export function subjectsOf({ records, policy }, { solverId, key }) {
  const subjects = [];
  for (const [id, record] of key === 'maker' ? records.swaps : records.orders) {
    const subject = judge(record, policy);
    const place = subject?.solverId === solverId && subject.places.get(key);
    if (!place) continue;
    subjects.push({
      id,
      at: subject.at,
      endsAt: subject.endsAt,
      outcome: subject.outcome,
      number: place.number,
      trial: place.trial,
    });
  }
  return subjects.sort((a, b) => a.number - b.number);
}

export const since = (mark, subjects) => subjects.filter(({ at, number }) => at >= mark.at && number >= mark.number);

export const horizonOf = ({ key }, { pauses, breaker }) =>
  key === 'maker'
    ? { step: (breaker.windowSeconds * SECOND) / 60, steps: 60 }
    : { step: (pauses.windowSeconds * SECOND) / 48, steps: 48 };

export const isInside = (at, now, { step, steps }) => Math.floor(at / step) > Math.floor(now / step) - steps;

export function tallyOf({ key }, subjects) {
  const count = (test) => subjects.filter(({ outcome }) => test(outcome)).length;
  const [fills, misses] = [count((outcome) => outcome === 'filled'), count(isMiss)];
  return { total: key === 'maker' ? fills + misses : count((outcome) => outcome !== 'excluded'), fills, misses };
}

/** The misses with no fill between them, oldest run first. */
export function runsOf(seen) {
  const runs = [[]];
  for (const { outcome, number } of seen) {
    if (outcome === 'filled') runs.push([]);
    if (outcome === 'missed') runs.at(-1).push(number);
  }
  return runs;
}

function checkCounter(name, scope, counter, subjects, horizon, now) {
  assert.ok(
    counter.keptFrom === 0 || !isInside(counter.keptFrom - 1, now + SKEW, horizon),
    `${name} dropped a step too soon`,
  );
  const startOf = ({ at }) => at - (at % horizon.step);
  const starts = new Set([...subjects.map(startOf), ...counter.steps.map(({ start }) => start)]);
  for (const start of starts) {
    if (start < counter.keptFrom) continue;
    const { total = 0, fills = 0, misses = 0 } = counter.steps.find((step) => step.start === start) ?? {};
    const recount = tallyOf(
      scope,
      subjects.filter((subject) => startOf(subject) === start),
    );
    if (total === recount.total && fills === recount.fills && misses === recount.misses) continue;
    assert.fail(`${name} differs from the recount: ${JSON.stringify({ stored: { total, fills, misses }, recount })}`);
  }
}

function checkRuns(name, { runs }, seen, { pauses }) {
  const stored = runs.map(({ misses }) =>
    misses.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i)),
  );
  // Only the last run, and those long enough to pause, need be kept.
  const mattering = (all) => all.filter((run, i) => i === all.length - 1 || run.length >= pauses.missesInARow);
  assert.deepEqual(mattering(stored), mattering(runsOf(seen)), `The runs of ${name} differ from the recount`);
}

function checkTrial(name, { trial, running }, seen, { trials }, now) {
  const own = seen.filter((order) => order.trial === trial.number);
  const pending = own.filter(({ outcome }) => outcome === 'pending');
  const fills = own.filter(({ outcome }) => outcome === 'filled').length;
  assert.deepEqual(
    [trial.fills, trial.pending],
    [fills, pending.length],
    `The trial of ${name} differs from the recount`,
  );
  const isComplete = fills >= trials.fillsToPass;
  assert.ok(isComplete || own.length === seen.length, `The trial of ${name} left out an order`);
  assert.ok(running || !isComplete || pending.length > 0, `The trial of ${name} should have passed`);

  // The slots are full until all but `slots - 1` of the pending orders' windows have passed.
  const ends = pending.map(({ endsAt }) => endsAt).sort((a, b) => b - a);
  const ahead = (until = 0) => Math.max(until, now + SKEW + 1);
  assert.equal(
    ahead(trial.fullUntil),
    ahead((ends[trials.slots - 1] ?? 0) + 1),
    `The slots of ${name} differ from the recount`,
  );
}

/** A scope's counters, runs and trial equal a recount of its orders or swaps. */
export function checkCounts({ scheduler: { now } }, name, scope, subjects, policy) {
  const isNumbered = subjects.length === scope.nextNumber - 1 && subjects.every(({ number }, i) => number === i + 1);
  assert.ok(
    isNumbered,
    `${name} differs from the recount: it counted ${scope.nextNumber - 1}, numbered ${subjects.map(({ number }) => number)}`,
  );

  const seen = since(scope.restart, subjects);
  checkCounter(`The horizon of ${name}`, scope, scope.recent, seen, horizonOf(scope, policy), now);
  if (scope.key === 'solver' && subjects.length > 0) {
    checkCounter(`The long term of ${name}`, scope, scope.longTerm, subjects, { step: DAY, steps: 28 }, now);
  }
  if (scope.key !== 'maker') checkRuns(name, scope, seen, policy);
  if (scope.trial) checkTrial(name, scope, seen, policy, now);
}
