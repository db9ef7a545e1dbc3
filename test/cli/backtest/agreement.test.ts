import { expect, it } from 'vitest';
import { simulateMarket } from '../../../cli/history/market.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf, scratch } from '../command.ts';
import { replayed } from './replayed.ts';

const secondsOf = (time) => Date.parse(time) / 1000;
const chainOf = (opening) => opening.outputs[0].chain;

/**
 * Plays a market through the service as a venue would: it asks before each deal, and reports each event on time. As the
 * backtest takes it, the rivals are those that have won on the chain in the last day, at worse prices, and an order
 * that is turned away is still filled. So it is reported with a call, which keeps it out of every count.
 */
async function enforce(service, market, until) {
  const [turnedAway, reported, wins] = [new Map(), [], []];
  const asks = market.flatMap((event) => {
    if (event.type === 'order.opened') return { at: event.quote.issuedAt, ask: event };
    return event.type === 'swap.offered' ? { at: event.at, ask: event } : [];
  });
  const steps = [...asks, ...market.map((event) => ({ at: event.at, event }))];
  const moveTo = (to) => service.ok(service.keys.operator, 'POST', '/local/clock', { to });

  for (const { at, ask, event } of steps.sort((a, b) => secondsOf(a.at) - secondsOf(b.at))) {
    if (event && turnedAway.has(event.swapId)) continue;
    await moveTo(at);
    if (event) {
      const isExcluded = event.outputs && turnedAway.has(event.orderId);
      reported.push(isExcluded ? { ...event, outputs: [{ chain: chainOf(event), hasCall: true }] } : event);
      await service.report(reported.at(-1));
    } else if (ask.quote) {
      const recent = wins.filter(
        (win) => chainOf(win) === chainOf(ask) && secondsOf(win.quote.issuedAt) > secondsOf(at) - DAY,
      );
      const solverIds = new Set([ask, ...recent].map(({ quote }) => quote.solverId));
      const quotes = [...solverIds].map((solverId, i) => ({ quoteId: solverId, solverId, amount: i === 0 ? 2 : 1 }));
      const { skipped } = await service.venue('POST', '/select', { destinationChains: [chainOf(ask)], quotes });
      if (skipped[0]?.quoteId === ask.quote.solverId) turnedAway.set(ask.orderId, skipped[0].reason);
      wins.push(ask);
    } else {
      const { status } = await service.venue('GET', `/makers/${ask.solverId}`);
      if (status !== 'prod') turnedAway.set(ask.swapId, status);
    }
  }
  await moveTo(iso(until));
  return { reported, reasons: [...turnedAway.values()] };
}

async function everySolvers(service, list) {
  const { data: solvers } = await service.venue('GET', '/solvers');
  const pages = await Promise.all(
    solvers.map(({ solverId }) => service.venue('GET', `/solvers/${solverId}/${list}?limit=200`)),
  );
  expect(pages.filter((page) => page.nextCursor)).toEqual([]);
  return pages.flatMap((page) => page.data);
}

const comparable = (pauses) =>
  pauses
    .map(({ scope, chain, reason, startedAt, endsAt, voidedAt, evidence }) => ({
      key: `${startedAt} ${scope} ${chain} ${evidence.orderId ?? evidence.swapId}`,
      ...{ reason, endsAt, voidedAt, evidence },
    }))
    .sort((a, b) => a.key.localeCompare(b.key));

const pausesOf = ({ solvers }) => comparable(Object.values(solvers).flatMap((solver) => solver.timeline.pauses));
const skipsOf = ({ solvers }) =>
  Object.values(solvers).flatMap((solver) =>
    Object.entries(solver.turnedAwayBy).flatMap(([why, count]) => Array(count).fill(why)),
  );

it('pauses the same solvers at the same instants as the service, and turns away the same deals', async () => {
  const policy = {
    orders: { holdInBlackouts: false },
    pauses: { baseSeconds: 300, missesInARow: 3, missPercent: 5, extraMisses: 1 },
    trials: { slots: 1, fillsToPass: 4 },
    breaker: { enabled: true, minSwaps: 4, thresholdPercent: 70, suspensionSeconds: 1800 },
  };
  const until = START + DAY + 60;
  const service = await startFillwatch({ policy });
  const market = [...simulateMarket({ seed: 3, events: 1400, solvers: 6, days: 1, end: until * 1000 })];
  const { reported, reasons } = await enforce(service, market, until);

  const real = comparable(await everySolvers(service, 'reliability/pauses'));
  expect(new Set(real.map((pause) => pause.reason))).toEqual(
    new Set(['recent_misses', 'misses_in_a_row', 'trial_failed', 'fill_rate']),
  );
  expect(new Set(reasons)).toEqual(new Set(['paused', 'trial_full', 'suspended', 'overdue']));

  const whole = await replayed(market, { policy, until });
  expect(pausesOf(whole)).toEqual(real);
  expect(skipsOf(whole).sort()).toEqual(reasons.toSorted());

  const exported = scratch('export.jsonl');
  await operatorOf(service).ok('export', '--out', exported);
  for (const enforcedHistory of [reported, exported]) {
    const report = await replayed(enforcedHistory, { policy, until });
    expect(pausesOf(report)).toEqual(real);
    expect(report.totals).toMatchObject({ missesPrevented: 0, fillsLost: 0 });
  }
});

/**
 * A day in which Arbitrum halts for three hours and Base for good. A third of the orders that they strand are refunded,
 * which is a miss at once, and some withdrawn. Optimism's indexer reports its progress every half hour.
 */
function badDay() {
  const market = [...simulateMarket({ seed: 1, events: 1000, solvers: 4, days: 1, end: (START + DAY + 60) * 1000 })];
  const isHalted = (opening) => {
    const hours = (secondsOf(opening.at) - START) / HOUR;
    return chainOf(opening) === ARBITRUM ? hours > 5 && hours < 8 : chainOf(opening) === BASE && hours > 21;
  };
  const stranded = market.filter((event) => event.type === 'order.opened' && isHalted(event));
  const endings = stranded.flatMap(({ orderId, at }, i) => {
    const type = i % 3 === 0 ? 'order.refunded' : i % 6 === 1 && 'order.withdrawn';
    return type ? { type, orderId, at: iso(secondsOf(at) + 5 * MINUTE) } : [];
  });
  const progress = Array.from({ length: 50 }, (_, i) => ({
    type: 'chain.indexed',
    chain: 10,
    at: iso(START + i * 30 * MINUTE + 7),
  }));
  const isLost = (event) => event.type === 'output.filled' && stranded.some(({ orderId }) => orderId === event.orderId);
  return [...market.filter((event) => !isLost(event)), ...endings, ...progress];
}

it('gives way, finds blackouts and excuses as the service does', async () => {
  const policy = {
    orders: { maxOverdue: 2 },
    pauses: { baseSeconds: 600, missPercent: 1, extraMisses: 1 },
    chains: { 10: { pauses: { baseSeconds: 900 }, orders: { maxOverdue: 1 } } },
  };
  const [market, until] = [badDay(), START + DAY + 3 * HOUR];
  const service = await startFillwatch({ policy });
  const { reasons } = await enforce(service, market, until);
  const report = await replayed(market, { policy, until });

  const real = comparable(await everySolvers(service, 'reliability/pauses'));
  expect(pausesOf(report)).toEqual(real);
  expect(skipsOf(report).sort()).toEqual(reasons.toSorted());
  const { data: pulses } = await service.admin('GET', '/blackouts');
  const ended = pulses.flatMap(({ chain, blackouts }) =>
    blackouts.filter(({ state }) => state === 'ended').map((blackout) => ({ chain, ...blackout })),
  );
  const spansOf = (blackouts) => blackouts.map(({ chain, from, to }) => `${chain} ${from} ${to}`).sort();
  expect(spansOf(report.policies[0].blackouts)).toEqual(spansOf(ended));
  const orders = await everySolvers(service, 'orders');
  const missed = orders.filter(({ outcome }) => outcome === 'missed');
  expect(report.totals.misses - report.totals.missesPrevented).toBe(missed.length);

  expect(reasons).toContain('overdue');
  expect(real.some((pause) => pause.voidedAt)).toBe(true);
  expect(orders.map((order) => order.excusedBy)).toContain('blackout');
  expect(orders.map((order) => order.reason)).toContain('withdrawn');
});
