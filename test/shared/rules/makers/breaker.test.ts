import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countSwap } from '../../../../shared/rules/makers/breaker.ts';
import { DEFAULT_POLICY, withOverride } from '../../../../shared/rules/policy.ts';
import { newScope } from '../../../../shared/rules/scopes/scope.ts';

const now = 1_800_000_000_000;

test('it trips by the fill rate, with a margin of how many fewer unfilled swaps would have spared the maker', () => {
  const whole = (min, max) => fc.integer({ min, max });
  fc.assert(
    fc.property(
      whole(0, 30),
      whole(1, 30),
      whole(1, 15),
      whole(0, 100),
      (filled, unfilled, minSwaps, thresholdPercent) => {
        const trips = (misses) => filled + misses >= minSwaps && filled * 100 < thresholdPercent * (filled + misses);
        let margin = 0;
        while (trips(unfilled - margin)) margin++;

        const policy = withOverride(DEFAULT_POLICY, { breaker: { enabled: true, minSwaps, thresholdPercent } });
        const steps = [
          { start: now, end: now + 60_000, total: filled + unfilled - 1, fills: filled, misses: unfilled - 1 },
        ];
        const before = { ...newScope('m', 'maker'), recent: { keptFrom: 0, steps } };
        const swap = { id: 's', at: now, step: now, number: 1 };
        const { scope } = countSwap(
          before,
          swap,
          { from: 'pending', to: 'unfilled', mayPause: true },
          { now, policy, era: 0 },
        );
        expect(scope.running?.margin ?? 0).toBe(margin);
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});
