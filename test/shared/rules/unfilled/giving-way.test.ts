import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../../shared/rules/policy.ts';
import { newScope } from '../../../../shared/rules/scopes/scope.ts';
import { MINUTE } from '../../../../shared/rules/time.ts';
import {
  givingWayOf,
  reviewStreak,
  streakWith,
  withFilledOrder,
  withLateFill,
} from '../../../../shared/rules/unfilled/giving-way.ts';
import { START } from '../given.ts';

// Times here are minutes after the start. An order's window is one minute, and it is found overdue after two.
const at = (minute) => START + minute * MINUTE;

function given(fields = {}) {
  let scope = { ...newScope('acme', 'eip155:10'), ...fields };
  const told = [];
  function decided(next, minute) {
    const decision = reviewStreak(next, { now: at(minute), policy: DEFAULT_POLICY, era: 0 });
    told.push(...decision.changes.map((change) => (change.at - START) / MINUTE));
    scope = decision.scope;
  }
  const won = (minute) => decided({ ...scope, lastCountedAt: Math.max(scope.lastCountedAt, at(minute)) }, minute);
  return {
    told,
    won,
    overdue(minutes, latestFill = 0) {
      for (const minute of minutes) {
        won(minute);
        const order = { at: at(minute), windowEndsAt: at(minute + 1) };
        decided({ ...scope, streak: streakWith(scope, order, at(latestFill), at(minute + 2)) }, minute + 2);
      }
    },
    filled: (opened, reported, number = 1) =>
      decided(withFilledOrder(scope, { at: at(opened), number }, reported - opened >= 2, at(reported)), reported),
    filledLate: (opened) => decided(withLateFill(scope, at(opened + 2)), opened + 3),
    streak: () => scope.streak,
    /** From when to when it gives way. */
    rest() {
      const part = givingWayOf(scope);
      return part && [Math.max(0, part.from - START) / MINUTE, (part.until - START) / MINUTE];
    },
  };
}

test.each([
  [[0, 1], undefined],
  [
    [0, 1, 2],
    [0, 7],
  ],
  [
    [2, 0, 8],
    [0, 16],
  ],
  [
    [0, 1, 45],
    [0, 75],
  ],
])('its rest, if any, after orders that were overdue at the minutes %j', (minutes, rest) => {
  const solver = given();
  solver.overdue(minutes);
  expect(solver.rest()).toEqual(rest);
});

test('the order that it wins after a rest starts the next, until it is filled on time', () => {
  const solver = given();
  solver.overdue([0, 0, 0]);
  solver.won(9);
  expect(solver.rest()).toEqual([0, 18]);
  solver.filled(9, 9.2);
  expect(solver.rest()).toBeUndefined();
});

test('a slow report delays giving way for an hour, and only a longer one takes its place', () => {
  const solver = given();
  solver.filled(0, 10);
  solver.filled(11, 14);
  solver.overdue([20, 21, 22, 23]);
  expect(solver.rest()[0]).toBe(33);
  solver.filled(24, 24.1);
  solver.overdue([63, 64, 65]);
  expect(solver.rest()[0]).toBe(70);
  solver.filled(68, 71);
  solver.overdue([80, 80, 80]);
  expect(solver.rest()[0]).toBe(84);
});

test('a straggler ends no streak and shows no delay', () => {
  const solver = given({ lastFilledNumber: 5 });
  solver.overdue([10, 10, 10]);
  solver.filled(0, 13, 4);
  expect(solver.rest()).toEqual([0, 15]);
});

test.each([
  ['after six hours and a fill on the chain', {}, 360, 100, 1],
  ['not sooner', {}, 359, 100, 3],
  ['not without that fill', {}, 360, -1, 3],
  ['not on a trial', { trial: {} }, 360, 100, 3],
])('a new streak begins %s', (_, fields, minute, latestFill, orders) => {
  const solver = given(fields);
  solver.overdue([0, 0]);
  solver.overdue([minute], latestFill);
  expect(solver.streak().orders).toBe(orders);
});

test('a late fill counts for its own streak alone, and does not shorten it', () => {
  const solver = given();
  solver.overdue([10, 11, 12]);
  solver.filledLate(0);
  expect(solver.streak().fillsLate).toBeUndefined();
  solver.filledLate(10);
  expect(solver.streak()).toMatchObject({ orders: 3, fillsLate: true });
});

test('the solver is told when its streak reaches the limit, at most once an hour', () => {
  const solver = given();
  for (const minute of [0, 59, 60]) {
    solver.overdue([minute, minute, minute, minute]);
    solver.filled(minute, minute);
  }
  expect(solver.told).toEqual([2, 62]);
});
