import { expect, test } from 'vitest';
import { makerStatus } from '../../../../shared/rules/makers/status.ts';
import { select, skipReason } from '../../../../shared/rules/selection/selection.ts';

const [HERE, THERE] = ['eip155:10', 'eip155:137'];
const paused = (scope, pausedUntil = 101) => ({ scope, pausedUntil });
const full = (scope) => ({ scope, fullUntil: 101 });
const streams = (fields) => ({ hadStream: true, liveUntil: 101, tampered: false, ...fields });

test.each([
  ['paused', [paused('solver')]],
  ['paused', [full('solver'), paused(HERE)]],
  [undefined, [paused(THERE), full(THERE)]],
  [undefined, [paused(HERE, 100)]],
  ['trial_full', [paused('maker'), full(HERE)]],
  ['suspended', [paused('maker')], streams({ liveUntil: 0 })],
  ['offline', [], streams({ liveUntil: 100 })],
  ['offline', [], streams({ tampered: true })],
  [undefined, [], streams()],
  [undefined, [], streams({ hadStream: false, liveUntil: 0, tampered: true })],
])('%# is skipped as %s', (reason, scopes, stream) => {
  expect(skipReason({ solverId: 'a', scopes, streams: stream }, [HERE], 100)).toBe(reason);
});

test('a lease is judged when it was last known, and a suspension now', () => {
  expect(makerStatus({ scopes: [paused('maker')], streams: streams() }, 500, 100).status).toBe('prod');
});

test.each([
  ['exact-input', 'high'],
  ['exact-output', 'low'],
])('for %s the first of the best prices wins', (swapType, winner) => {
  const amounts = {
    middle: 2n ** 200n + 1n,
    high: 2n ** 200n + 2n,
    low: 2n ** 200n,
    alsoHigh: 2n ** 200n + 2n,
    alsoLow: 2n ** 200n,
  };
  const quotes = Object.entries(amounts).map(([quoteId, amount]) => ({ quoteId, solverId: quoteId, amount }));
  expect(select({ destinationChains: [HERE], swapType, quotes }, new Map(), 0)).toEqual({
    winner,
    skipped: [],
    blackouts: [],
  });
});

// Quotes are in order of price, and a number is how many minutes ago a solver's newest held order was opened.
test.each([
  ['one that does not give way wins', [5, 'free'], 1, ['overdue']],
  ['if all do, the best price', [5, 59], 0, []],
  ['but for one that has not been tried for an hour', [5, 60], 1, ['overdue']],
  ['of which the oldest compete', [5, 70, 90, 90], 2, ['overdue', 'overdue']],
  ['one with no held order is the oldest', [5, 'maxOverdue'], 1, ['overdue']],
  ['a paused one does not compete', ['paused', 5], 1, ['paused']],
  ['giving way on another chain does not count', ['elsewhere', 'free'], 0, []],
])('giving way: %s', (_, solvers, winner, reasons) => {
  const now = 100 * 60_000;
  const restrictionOf = (state) =>
    ({
      free: { scopes: [] },
      paused: { scopes: [paused(HERE, now + 1)], overdue: [{ chain: HERE, givesWay: true }] },
      maxOverdue: { scopes: [], overdue: [{ chain: HERE, givesWay: true }] },
      elsewhere: { scopes: [], overdue: [{ chain: THERE, givesWay: true, heldAt: 1 }] },
    })[state] ?? { scopes: [], overdue: [{ chain: HERE, givesWay: true, heldAt: now - state * 60_000 }] };
  const quotes = solvers.map((_, i) => ({ quoteId: i, solverId: i, amount: BigInt(9 - i) }));
  const selection = select(
    { destinationChains: [HERE], swapType: 'exact-input', quotes },
    new Map(solvers.map(restrictionOf).entries()),
    now,
  );
  expect([selection.winner, selection.skipped.map(({ reason }) => reason)]).toEqual([winner, reasons]);
});
