import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  cutAtFill,
  missesInARow,
  runHolding,
  runsFrom,
  withMiss,
  withoutMiss,
} from '../../../../shared/rules/scopes/runs.ts';

const SHORTEST = 4;

test('runs equal a recount, whatever the order in which outcomes become known', () => {
  const change = fc.tuple(
    fc.integer({ min: 1, max: 40 }),
    fc.constantFrom('missed', 'missed', 'missed', 'filled', 'neutral'),
  );
  fc.assert(
    fc.property(fc.array(change, { maxLength: 120, size: 'max' }), (changes) => {
      const outcomes = Array(41).fill('pending');
      let runs = runsFrom(1);
      for (const [number, to] of changes) {
        if (outcomes[number] === 'filled' || outcomes[number] === to) continue;
        if (outcomes[number] === 'missed') runs = withoutMiss(runs, number);
        if (to === 'missed') runs = withMiss(runs, number);
        if (to === 'filled') runs = cutAtFill(runs, number, SHORTEST);
        outcomes[number] = to;

        const missesIn = (from, until) => outcomes.slice(from, until).filter((outcome) => outcome === 'missed').length;
        expect(missesInARow(runs)).toBe(missesIn(outcomes.lastIndexOf('filled') + 1));
        if (to !== 'missed') continue;
        const nextFill = outcomes.indexOf('filled', number);
        const run = missesIn(outcomes.lastIndexOf('filled', number) + 1, nextFill === -1 ? undefined : nextFill);
        if (run >= SHORTEST) expect(runHolding(runs, number)).toBe(run);
        else expect(runHolding(runs, number)).toBeLessThan(SHORTEST);
      }
    }),
    { seed: 1 },
  );
});

test('runs stay small under any traffic, and are reported up to 100', () => {
  let runs = runsFrom(1);
  for (let number = 1; number < 20_500; number += 2) {
    runs = number % 1000 === 1 ? cutAtFill(runs, number, 20) : withMiss(runs, number);
  }
  expect(missesInARow(runs)).toBe(100);
  expect(Math.max(...runs.map(({ misses }) => misses.length))).toBe(100);
});
