import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../../../shared/rules/time.ts';
import { blackoutsOf, isInDryRun, withBlackouts } from '../../../../shared/rules/unfilled/blackout.ts';
import { withinBounds } from '../../../../shared/rules/unfilled/forgetting.ts';
import { hasMinute, NO_MINUTES, withMinute } from '../../../../shared/rules/unfilled/minutes.ts';
import { decode, encode } from '../../../../shared/store/kind.ts';
import { pulses } from '../../../../shared/store/kinds/pulses.ts';
import { START } from '../given.ts';

// Times in these tables are minutes after the start.
const at = (minute) => START + minute * MINUTE;
const witness = (solverId, from, length = 1) => ({ solverId, from: at(from), to: at(from + length) });
const minutesOf = (list) => list.reduce((set, minute) => withMinute(set, at(minute), 0), NO_MINUTES);
const evidenceOf = ({ fills = [], witnesses = [], still = [] }) => ({
  chain: 'eip155:10',
  filled: minutesOf(fills),
  witnesses,
  standstills: still.map(([head, seen]) => ({ headAt: at(head), seenAt: at(seen) })),
});
const spans = (blackouts) => blackouts.map(({ from, to }) => [from, to].map((instant) => (instant - START) / MINUTE));
const both = [witness('a', 1.5), witness('b', 4)];

test.each([
  ['one solver is no evidence', { witnesses: [witness('a', 1), witness('a', 4)] }, []],
  ['two are, for 15 minutes either side of them', { witnesses: both }, [[-13.5, 20]]],
  ['it runs from the minute of the last fill to that of the next', { witnesses: both, fills: [0.9, 7.5] }, [[0, 7]]],
  ['a fill between them splits the run', { witnesses: both, fills: [3] }, []],
  ["a fill in the minute of a witness's opening rules it out", { witnesses: both, fills: [1.1] }, []],
  ["so does one in the minute of its window's end", { witnesses: both, fills: [5.9] }, []],
  ['the longest window counts', { witnesses: [witness('a', 1, 30), witness('b', 4)] }, [[-14, 46]]],
  [
    'each run has its own',
    { witnesses: [...both, witness('c', 9), witness('a', 9)], fills: [7] },
    [
      [-13.5, 7],
      [7, 25],
    ],
  ],
  ['one solver is enough if the chain stood still', { witnesses: [witness('a', 1)], still: [[0.5, 2]] }, [[-14, 17]]],
  ['but not if the reader looked too soon', { witnesses: [witness('a', 1)], still: [[0.5, 1.9]] }, []],
  ['nor if a block is dated in the window', { witnesses: [witness('a', 1)], still: [[1, 5]] }, []],
])('%s', (_, evidence, expected) => {
  expect(spans(blackoutsOf(evidenceOf(evidence)))).toEqual(expected);
});

test('witnesses count for 48 hours, and their blackout is then kept as it was', () => {
  const [before, after] = [1, 2].map((minute) => withinBounds(evidenceOf({ witnesses: both }), at(minute) + 48 * HOUR));
  expect([spans(blackoutsOf(before)), before.forgotten]).toEqual([[[-13.5, 20]], undefined]);
  expect([blackoutsOf(after), spans(after.forgotten)]).toEqual([[], [[-13.5, 20]]]);
  expect(spans(withinBounds(after, at(0) + 1000 * HOUR).forgotten)).toEqual([[-13.5, 20]]);
});

test('thinning out the witnesses changes no blackout', () => {
  const order = fc.tuple(fc.constantFrom('a', 'a', 'a', 'b', 'c'), fc.nat(1400), fc.nat(4));
  const history = fc.tuple(
    fc.array(order, { minLength: 400, maxLength: 500 }),
    fc.array(fc.nat(1400), { maxLength: 8 }),
  );
  fc.assert(
    fc.property(history, ([orders, fills]) => {
      const all = orders.map((fields) => witness(...fields));
      let evidence = evidenceOf({ fills });
      for (const added of all.filter((one) => isInDryRun(evidence, one))) {
        const witnesses = [...evidence.witnesses, added].sort((a, b) => a.from - b.from);
        evidence = withinBounds({ ...evidence, witnesses }, at(1500));
      }
      const exact = evidenceOf({ fills, witnesses: all.toSorted((a, b) => a.from - b.from) });
      expect(evidence.witnesses).toHaveLength(200);
      expect(spans(blackoutsOf(evidence))).toEqual(spans(blackoutsOf(exact)));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test('minutes are the same in any order of arrival, and after they are stored', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(200)), fc.nat(200), (list, oldest) => {
      const filled = list.reduce((set, minute) => withMinute(set, at(minute), at(oldest)), NO_MINUTES);
      const item = encode(pulses, { ...evidenceOf({}), filled, failed: NO_MINUTES }, 1);
      const stored = decode(pulses, { ...item, ttl: undefined }, START).filled;
      const found = [...Array(201).keys()].filter((minute) => hasMinute(stored, at(minute)));
      expect([found, stored]).toEqual([
        [...new Set(list)].filter((minute) => minute >= oldest).sort((a, b) => a - b),
        filled,
      ]);
    }),
    { seed: 1 },
  );
});

test('the history follows a blackout as it grows, marks one that is undone, and keeps one whose evidence has aged', () => {
  const span = (from, to) => ({ from: at(from), to: at(to), witnessedAt: at(from) });
  const grown = withBlackouts([span(1, 20)], [span(0, 30)], [], at(15));
  expect(grown).toEqual([span(0, 30)]);
  expect(withBlackouts(grown, [], [], at(16))).toEqual([{ ...span(0, 16), isUndone: true }]);
  expect(withBlackouts(grown, [], [span(0, 16)], at(16))).toEqual([span(0, 16)]);
  expect(withBlackouts(grown, [span(10, 30)], [], at(5) + 48 * HOUR)).toEqual(grown);
});
