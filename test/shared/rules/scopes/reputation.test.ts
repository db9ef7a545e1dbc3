import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listPauses } from '../../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../../shared/usecases/records/reliability.ts';
import { selectQuote } from '../../../../shared/usecases/restrictions.ts';
import { contextOn } from '../../../support/context.ts';
import { ARBITRUM, BASE, eventsOf, HOUR } from '../../../support/events.ts';
import { memoryStorage } from '../../../support/tables.ts';
import { recountedScope } from '../recount.ts';

const ADDRESS = `0x${'11'.repeat(20)}`;
// Small limits, so that short histories reach every rule. The wait outlasts them, so only reports decide outcomes.
const policy = {
  orders: { lateFillWaitSeconds: 7 * 24 * HOUR },
  pauses: { windowSeconds: 8 * HOUR, missPercent: 40, extraMisses: 1, missesInARow: 3, lookbackSeconds: 20 * HOUR },
  trials: { slots: 2, fillsToPass: 2 },
};

const chains = fc.constantFrom([ARBITRUM], [ARBITRUM], [BASE], [ARBITRUM, BASE]);
// One is named like the solver's own scope.
const SEGMENTS = ['large', 'solver'];
const segment = fc.constantFrom(undefined, 'large', ...SEGMENTS);
const nameOf = (scope) => (scope.segment ? `in ${scope.segment}` : (scope.chain ?? 'solver'));
const fate = fc.constantFrom('filled', 'filled', 'missed', 'missed', 'neutral');
const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      chains,
      segment,
      age: fc.constantFrom(0, 0, 0, 50, 2 * HOUR),
      fate: fc.option(fate, { freq: 3 }),
    }),
  },
  { weight: 3, arbitrary: fc.record({ back: fc.nat(8), fate }) },
  { weight: 2, arbitrary: fc.record({ seconds: fc.constantFrom(30, 60, HOUR - 30, HOUR, 2 * HOUR) }) },
);

test('counts, pauses, doubling, trials, corrections and selection all equal a recount', async () => {
  const [reached, reachedInSegment] = [new Set(), new Set()];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 70, size: 'max' }), async (script) => {
      const { context, report, wait, now } = contextOn((await memoryStorage()).table, { policy });
      const acme = eventsOf('acme', ADDRESS, now);
      const names = ['solver', ARBITRUM, BASE, ...SEGMENTS.map((segment) => nameOf({ segment }))];
      const recounts = new Map(names.map((name) => [name, recountedScope(context.policy)]));
      const scopesOf = ({ outputs, segment }) =>
        [{}, ...outputs, ...(segment ? [{ segment }] : [])].map((scope) => recounts.get(nameOf(scope)));
      const orders = [];

      async function decide(order, wanted) {
        const fills = order.outputs.map((_, outputIndex) =>
          acme.fill(order, { outputIndex, at: order.at + (wanted === 'filled' ? 0 : 61) }),
        );
        const { outcome } = (await report(wanted === 'missed' ? [acme.refund(order)] : fills)).at(-1);
        if (outcome !== 'pending')
          for (const scope of scopesOf(order)) scope.judge(order.orderId, outcome, now() * 1000);
      }

      for (const { chains: destinations, segment, age, fate: wanted, back, seconds } of script) {
        if (seconds) await wait(seconds);
        if (destinations) {
          const order = acme.open(BASE, {
            at: now() - age,
            segment,
            fillDeadline: now() + 9e6,
            outputs: destinations.map((chain) => ({ chain })),
          });
          order.quote.exclusiveFor = ADDRESS;
          await report([order]);
          for (const scope of scopesOf(order))
            scope.open(order.orderId, order.at * 1000, order.exclusiveUntil * 1000, now() * 1000);
          orders.push(order);
        }
        const subject = orders.at(-1 - (back ?? 0));
        if (wanted && subject) await decide(subject, wanted);

        const { solver, chains: onChains, segments } = await readReliability(context, 'acme');
        for (const scope of [solver, ...onChains, ...segments])
          expect(scope).toMatchObject(recounts.get(nameOf(scope)).report(now() * 1000));
        for (const segment of [undefined, 'large']) {
          const binding = scopesOf({ outputs: [{ chain: ARBITRUM }], segment }).map((one) => one.report(now() * 1000));
          const reason = binding.some(({ status }) => status === 'paused')
            ? 'paused'
            : binding.some(({ trial }) => trial?.waiting >= 2)
              ? 'trial_full'
              : undefined;
          const quotes = [{ quoteId: 'q', solverId: 'acme', amount: 1n }];
          const { skipped } = await selectQuote(context, { destinationChains: [ARBITRUM], segment, quotes });
          expect(skipped[0]?.reason).toBe(reason);
          reached.add(reason ?? 'eligible');
        }
      }

      const history = (await listPauses(context, 'acme', { limit: 200 })).data.toReversed();
      for (const [key, { pauses }] of recounts) {
        const actual = history.filter((pause) => nameOf(pause) === key);
        expect(
          actual.map(({ reason, startedAt, endsAt, state }) => [
            reason,
            Date.parse(startedAt),
            Date.parse(endsAt),
            state === 'voided',
          ]),
        ).toEqual(pauses.map(({ reason, startedAt, endsAt, voided = false }) => [reason, startedAt, endsAt, voided]));
        for (const { reason, voided, ended } of pauses)
          reached.add(voided ? `voided ${ended ? 'ended' : 'running'}` : reason);
        if (key === 'in large')
          for (const { reason, voided } of pauses) reachedInSegment.add(voided ? 'voided' : reason);
      }
    }),
    { seed: 1, numRuns: 110 },
  );
  expect([...reachedInSegment].sort()).toEqual(['misses_in_a_row', 'recent_misses', 'trial_failed', 'voided']);
  expect([...reached].sort()).toEqual([
    'eligible',
    'misses_in_a_row',
    'paused',
    'recent_misses',
    'trial_failed',
    'trial_full',
    'voided ended',
    'voided running',
  ]);
});
