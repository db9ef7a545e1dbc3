import { expect, test } from 'vitest';
import { isHalt } from '../../../../shared/rules/unfilled/halt.ts';

// The gap is from 0 to 100.
const silent = (solverId, fields) => ({
  solverId,
  wasFilling: true,
  at: 10,
  windowEndsAt: 20,
  waitEndsAt: 100,
  ...fields,
});
const [a, b, c] = ['a', 'b', 'c'].map((solverId) => silent(solverId));

test.each([
  ['two silent solvers', true, [a, b]],
  ['one, with two orders', false, [a, a]],
  ['one wait that had ended', true, [a, silent('b', { waitEndsAt: 101 })]],
  ['no wait that had ended', false, [silent('a', { waitEndsAt: 101 }), silent('b', { waitEndsAt: 101 })]],
  ['an order opened before the gap', false, [a, silent('b', { at: 0 })]],
  ['an order whose window had not ended', false, [a, silent('b', { windowEndsAt: 100 })]],
  ['a solver that was not filling before', false, [a, silent('b', { wasFilling: false })]],
  ["two, and a third's fill on time", false, [a, b], 'c'],
  ['two, and a fill on time by one of them', true, [a, b], 'a'],
  ["three, and a fourth's fill on time", true, [a, b, { ...c, wasFilling: false }], 'd'],
])('%s: %s', (_, halted, orders, closedBy) => expect(isHalt({ from: 0, to: 100, orders, closedBy })).toBe(halted));
