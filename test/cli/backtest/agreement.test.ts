import { expect, it } from 'vitest';
import { simulateMarket } from '../../../cli/history/market.ts';
import { DAY, iso } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf, scratch } from '../command.ts';
import { replayed } from './replayed.ts';

const policy = {
  pauses: { baseSeconds: 300, missesInARow: 3, missPercent: 5, extraMisses: 1 },
  trials: { slots: 1, fillsToPass: 4 },
  breaker: { enabled: true, minSwaps: 4, thresholdPercent: 70, suspensionSeconds: 1800 },
};
const until = START + DAY + 60;

/** Plays a market through the service as a venue would: it asks before each deal, and reports each event on time. */
async function enforce(service, market) {
  const [turnedAway, reported] = [new Map(), []];
  const asks = market.flatMap((event) => {
    if (event.type === 'order.opened') return { at: event.quote.issuedAt, ask: event };
    return event.type === 'swap.offered' ? { at: event.at, ask: event } : [];
  });
  const steps = [...asks, ...market.map((event) => ({ at: event.at, event }))];
  const moveTo = (to) => service.ok(service.keys.operator, 'POST', '/local/clock', { to });

  for (const { at, ask, event } of steps.sort((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
    if (event && turnedAway.has(event.orderId ?? event.swapId)) continue;
    await moveTo(at);
    if (event) {
      await service.report(event);
      reported.push(event);
    } else if (ask.quote) {
      const quotes = [{ quoteId: 'q', solverId: ask.quote.solverId, amount: 1 }];
      const { skipped } = await service.venue('POST', '/select', { destinationChains: [ask.outputs[0].chain], quotes });
      if (skipped[0]) turnedAway.set(ask.orderId, skipped[0].reason);
    } else {
      const { status } = await service.venue('GET', `/makers/${ask.solverId}`);
      if (status !== 'prod') turnedAway.set(ask.swapId, status);
    }
  }
  await moveTo(iso(until));
  return { reported, reasons: [...turnedAway.values()] };
}

const comparable = (pauses) =>
  pauses
    .map(({ scope, chain, reason, startedAt, endsAt, voidedAt, evidence }) => ({
      key: `${startedAt} ${scope} ${chain} ${evidence.orderId ?? evidence.swapId}`,
      ...{ reason, endsAt, voidedAt, evidence },
    }))
    .sort((a, b) => a.key.localeCompare(b.key));

const pausesOf = ({ solvers }) => comparable(Object.values(solvers).flatMap((solver) => solver.timeline.pauses));

it('pauses the same solvers at the same instants as the service, and turns away the same deals', async () => {
  const service = await startFillwatch({ policy });
  const market = [...simulateMarket({ seed: 3, events: 1400, solvers: 6, days: 1, end: until * 1000 })];
  const { reported, reasons } = await enforce(service, market);

  const { data: solvers } = await service.venue('GET', '/solvers');
  const pages = solvers.map(({ solverId }) =>
    service.venue('GET', `/solvers/${solverId}/reliability/pauses?limit=200`),
  );
  const real = comparable((await Promise.all(pages)).flatMap((page) => page.data));
  expect(new Set(real.map((pause) => pause.reason))).toEqual(
    new Set(['recent_misses', 'misses_in_a_row', 'trial_failed', 'fill_rate']),
  );
  expect(new Set(reasons)).toEqual(new Set(['paused', 'trial_full', 'suspended']));

  const whole = await replayed(market, { policy, until });
  expect(pausesOf(whole)).toEqual(real);
  expect(whole.totals.turnedAway).toBe(reasons.length);

  const exported = scratch('export.jsonl');
  await operatorOf(service).ok('export', '--out', exported);
  for (const enforcedHistory of [reported, exported]) {
    const report = await replayed(enforcedHistory, { policy, until });
    expect(pausesOf(report)).toEqual(real);
    expect(report.totals.turnedAway).toBe(0);
  }
});
