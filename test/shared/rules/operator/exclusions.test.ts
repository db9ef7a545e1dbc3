import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byReason, excludedInside, LAST_DAY, withExcluded } from '../../../../shared/rules/operator/exclusions.ts';
import { horizonStart, LONG_TERM } from '../../../../shared/rules/scopes/counts.ts';
import { DAY, HOUR } from '../../../../shared/rules/time.ts';

test('the counts equal a recount, as orders are excluded, are counted after all, and grow old', () => {
  const step = fc.record({
    wait: fc.nat(20 * HOUR),
    age: fc.oneof(fc.nat(DAY), fc.nat(30 * DAY)),
    reason: fc.constantFrom('withdrawn', 'excused'),
    undoes: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 100, size: 'max' }), (steps) => {
    let [now, counts] = [Date.UTC(2027, 0, 4), []];
    const orders = [];
    for (const { wait, age, reason, undoes } of steps) {
      now += wait;
      const undone = undoes && orders.splice(age % (orders.length + 1), 1)[0];
      if (!undone) orders.push({ at: now - age, reason, count: 1 });
      counts = withExcluded(counts, { ...(undone || orders.at(-1)), change: undone ? -1 : 1 }, now);
    }
    for (const horizon of [LAST_DAY, LONG_TERM]) {
      const inside = orders.filter(({ at }) => at >= horizonStart(now, horizon));
      expect(byReason(excludedInside(counts, horizon, now))).toEqual(byReason(inside));
    }
    expect(counts.length).toBeLessThanOrEqual(2 * (24 + 28));
  });
  fc.assert(property, { seed: 1 });
});
