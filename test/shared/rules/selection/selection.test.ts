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
  ['none', [paused(THERE), full(THERE)]],
  ['none', [paused(HERE, 100)]],
  ['trial_full', [paused('maker'), full(HERE)]],
  ['suspended', [paused('maker')], streams({ liveUntil: 0 })],
  ['offline', [], streams({ liveUntil: 100 })],
  ['offline', [], streams({ tampered: true })],
  ['none', [], streams()],
  ['none', [], streams({ hadStream: false, liveUntil: 0, tampered: true })],
])('the reason to skip is %s, with the restriction %j', (reason, scopes, stream) => {
  expect(skipReason({ solverId: 'a', scopes, streams: stream }, [HERE], 100) ?? 'none').toBe(reason);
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
  expect(
    select({ destinationChains: [HERE], swapType, quotes }, { restrictions: new Map(), blackouts: [], now: 0 }),
  ).toEqual({
    winner,
    skipped: [],
    blackouts: [],
  });
});

const resting = (fields) => [{ chain: HERE, from: 0, until: 101, ...fields }];
const byRule = (part) => [{ ...part, byRule: true }];
const SOLVERS = {
  free: {},
  overdue: { givesWay: resting() },
  late: { givesWay: resting({ fillsLate: true }) },
  rested: { givesWay: resting({ until: 100 }) },
  'slowly reported': { givesWay: resting({ from: 101 }) },
  elsewhere: { givesWay: resting({ chain: THERE }) },
  paused: { scopes: byRule(paused(HERE)) },
  full: { scopes: byRule(full('solver')) },
  'paused and late': { scopes: byRule(paused(HERE)), givesWay: resting({ fillsLate: true }) },
  'paused by hand': { scopes: [...byRule(paused(HERE)), paused('solver')] },
  'paused and offline': { scopes: byRule(paused(HERE)), streams: streams({ liveUntil: 50 }) },
  'paused and suspended': { scopes: [...byRule(paused(HERE)), ...byRule(paused('maker'))] },
};

// Quotes are in order of price.
test.each([
  [['overdue', 'free'], false, 1, ['overdue']],
  [['rested', 'free'], false, 0, []],
  [['slowly reported', 'free'], false, 0, []],
  [['elsewhere', 'free'], false, 0, []],
  [['overdue', 'overdue'], false, 0, []],
  [['overdue', 'late', 'late'], false, 1, ['overdue']],
  [['paused and late', 'overdue'], false, 1, ['paused']],
  [['paused', 'full'], false, null, ['paused', 'trial_full']],
  [['paused', 'overdue'], true, 1, ['paused']],
  [['full', 'paused'], true, 0, []],
  [
    ['paused and late', 'paused by hand', 'paused and offline', 'paused and suspended', 'paused'],
    true,
    4,
    Array(4).fill('paused'),
  ],
])('among %j, with lastResort %s, the winner is %s', (solvers, lastResort, winner, reasons) => {
  const quotes = solvers.map((_, i) => ({ quoteId: i, solverId: i, amount: BigInt(9 - i) }));
  const restrictions = new Map(solvers.map((name) => ({ scopes: [], ...SOLVERS[name] })).entries());
  const auction = { destinationChains: [HERE], swapType: 'exact-input', quotes, lastResort };
  const selection = select(auction, { restrictions, blackouts: [], now: 100 });
  expect([selection.winner, selection.skipped.map(({ reason }) => reason)]).toEqual([winner, reasons]);
});

test('only a blackout of a destination is named, and only until it ends', () => {
  const blackouts = [HERE, THERE].map((chain) => ({ chain, until: 101 }));
  const namedAt = (now) =>
    select({ destinationChains: [HERE], quotes: [] }, { restrictions: new Map(), blackouts, now }).blackouts;
  expect([namedAt(100), namedAt(101)]).toEqual([[HERE], []]);
});
