import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY, withOverride } from '../../../../shared/rules/policy.ts';
import { add, allowedMisses, EMPTY_COUNTER, stepStart, tally } from '../../../../shared/rules/scopes/counts.ts';
import { DAY, HOUR } from '../../../../shared/rules/time.ts';

const T = 1_800_000_000_000 - (1_800_000_000_000 % DAY);
const ONE_MISS = { total: 1, fills: 0, misses: 1 };

test.each([
  [0, 2],
  [8, 2],
  [9, 3],
  [25, 5],
  [50, 8],
  [200, 26],
])('%i orders allow %i misses', (orders, allowed) => {
  expect(allowedMisses(orders, DEFAULT_POLICY)).toBe(allowed);
});

test('the allowance is exact where floats are not', () => {
  expect(allowedMisses(100, withOverride(DEFAULT_POLICY, { pauses: { missPercent: 29, extraMisses: 0 } }))).toBe(29);
});

test('a counter equals a recount by the formula, for any window, and never outgrows its steps', () => {
  const orders = fc.array(fc.record({ wait: fc.nat(30), age: fc.nat(120) }), { maxLength: 200 });
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200_000 }), orders, (seconds, script) => {
      const window = { length: seconds * 1000, steps: 48 };
      const stepOf = (at) => (BigInt(at) * 48n) / BigInt(window.length);
      let [counter, now] = [EMPTY_COUNTER, T];
      const times = [];
      for (const { wait, age } of script) {
        now += wait * seconds * 3;
        times.push(now - age * seconds * 10);
        counter = add(counter, stepStart(times.at(-1), window), ONE_MISS, window, now);
        expect(tally(counter, window, now).misses).toBe(times.filter((at) => stepOf(at) > stepOf(now) - 48n).length);
        expect(counter.steps.length).toBeLessThanOrEqual(48);
      }
    }),
    { seed: 1 },
  );
});

test('a step that was dropped does not come back negative when the window grows', () => {
  const [short, long] = [
    { length: 48 * HOUR, steps: 48 },
    { length: 20 * DAY, steps: 48 },
  ];
  const now = T + 3 * DAY;
  const counter = add(add(EMPTY_COUNTER, T, ONE_MISS, short, T), now, ONE_MISS, short, now);
  expect(tally(add(counter, T, { total: 0, fills: 1, misses: -1 }, long, now), long, now)).toEqual(ONE_MISS);
});
