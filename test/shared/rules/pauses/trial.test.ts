import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../../shared/rules/time.ts';
import { given } from '../given.ts';

const NOTHING = [];

function onTrial() {
  const scope = given();
  const [earlier] = scope.pending(1);
  scope.missed(3);
  scope.wait(HOUR);
  return { scope, earlier };
}

test.each([
  ['its 19th fill', 18, 'filled', NOTHING],
  ['its 20th fill', 19, 'filled', ['trial_passed']],
  ['a neutral order in place of that', 19, 'neutral', NOTHING],
  ['a miss in place of that', 19, 'missed', ['paused trial_failed']],
  ['a miss after it has passed', 20, 'missed', NOTHING],
])('a trial, at %s', (_, fills, outcome, then) => {
  const { scope } = onTrial();
  scope.filled(fills);
  expect(scope.when(() => scope[outcome](1))).toEqual(then);
});

test('an order from before the pause cannot fail it', () => {
  const { scope, earlier } = onTrial();
  expect(scope.when(() => scope.becomes('missed', earlier))).toEqual(NOTHING);
});

test.each(['neutral', 'excluded'])(
  'it waits for a trial order to become %s, and not for one opened after its 20th fill',
  (outcome) => {
    const { scope } = onTrial();
    const straggler = scope.pending(1);
    expect(scope.when(() => [scope.filled(20), scope.pending(1)])).toEqual(NOTHING);
    expect(scope.when(() => scope.becomes(outcome, straggler))).toEqual(['trial_passed']);
  },
);

test('three waiting orders fill it, until one is decided or its window has passed', () => {
  const { scope } = onTrial();
  const fullFor = () => scope.scope().trial.fullUntil && scope.scope().trial.fullUntil - scope.conditions.now;
  const [first] = scope.pending(2);
  expect(fullFor()).toBeUndefined();
  scope.pending(1);
  expect(fullFor()).toBe(MINUTE + 1);
  scope.becomes('filled', first);
  expect(fullFor()).toBeUndefined();
});

test('under a pause it goes on counting, and passes only once that pause is voided', () => {
  const { scope } = onTrial();
  const miss = scope.missed(1);
  expect(scope.when(() => scope.filled(20))).toEqual(NOTHING);
  expect(scope.when(() => scope.becomes('filled', miss))).toEqual(['voided 2', 'trial_passed']);
});

test('the end of that pause starts it afresh', () => {
  const { scope } = onTrial();
  scope.filled(19);
  scope.missed(1);
  scope.wait(2 * HOUR);
  expect(scope.when(() => scope.filled(19))).toEqual(NOTHING);
  expect(scope.status()).toBe('trial');
});
