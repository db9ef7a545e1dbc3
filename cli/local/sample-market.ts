import * as z from 'zod';
import { readChain } from '../../shared/contract/chain.ts';
import type { Event } from '../../shared/rules/facts.ts';
import { DAY, HOUR, MINUTE } from '../../shared/rules/time.ts';
import { keyed } from '../../shared/store/key-pattern.ts';
import type { Kind } from '../../shared/store/kind.ts';
import { flag, instant } from '../../shared/store/kinds/fields.ts';
import { getOne } from '../../shared/store/read.ts';
import type { Store } from '../../shared/store/store.ts';
import { stored } from '../../shared/store/stored.ts';
import { transact } from '../../shared/store/transact.ts';
import { listAccounts, putAccount } from '../../shared/usecases/accounts/accounts.ts';
import { addAddress, listAddresses } from '../../shared/usecases/accounts/addresses.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { declareIncident, listIncidents } from '../../shared/usecases/incidents/incidents.ts';
import { report } from '../../shared/usecases/report.ts';
import { type LocalParts, localContext } from './context.ts';
import { advance, ManualClock } from './manual-clock.ts';
import { addressOf, ETHEREUM, large, orders, swaps, unownedOrder } from './sample-events.ts';

const SAMPLE_SOLVERS = {
  steady: 'Steady Solver (simulated)',
  flaky: 'Flaky Solver (simulated)',
  recovering: 'Recovering Solver (simulated)',
  stalled: 'Stalled Solver (simulated)',
  picky: 'Picky Solver (simulated)',
  maker: 'Streaming Maker (simulated)',
};
export const SAMPLE_PAUSED_SOLVER = 'flaky';

const [ARBITRUM, BASE, OPTIMISM] = [readChain(42161), readChain(8453), readChain(10)];
const OUTAGE_AGO = 6 * DAY + 8 * HOUR;

const market: Kind<{ at: number; played?: true }, object> = {
  key: keyed('sample-market'),
  schema: stored(z.object({ at: instant, played: flag })),
};

export const hasSampleMarket = async (store: Store) => (await getOne(store, market, {}))?.played === true;

type Scene = [ago: number, events: (at: number) => Event[][]];

/** Three hours off the present's time of day, so that no order is near the edge of a 48-hour window when it matters. */
const ordinaryDay = (day: number): Scene => {
  const some = (least: number, spread = 5) => least + ((day * day * 7 + day) % spread);
  return [
    day * DAY + 3 * HOUR,
    (at) => [
      orders('steady', ARBITRUM, at, some(5), 'filled'),
      orders('steady', BASE, at, some(4), 'filled'),
      orders('steady', BASE, at, Number(day % 9 === 0), 'taken'),
      orders('flaky', BASE, at, some(12, 17), 'filled'),
      orders('flaky', BASE, at, Number(day % 4 === 1), 'ignored'),
      orders('flaky', ARBITRUM, at, some(8), 'filled'),
      orders('flaky', ARBITRUM, at, day % 3, 'late'),
      orders('recovering', BASE, at, some(10), 'filled'),
      orders('recovering', OPTIMISM, at, some(3), 'filled'),
    ],
  ];
};

/** Base stops for half an hour. `steady` fails there and gives way, `stalled` then fails too, and nobody fills: a blackout. */
const BLACKOUT: Scene[] = [
  [225 * MINUTE, (at) => [orders('stalled', BASE, at, 30, 'filled', 4 * 60)]],
  [220 * MINUTE, (at) => [orders('steady', BASE, at, 3, 'ignored')]],
  [215 * MINUTE, (at) => [orders('stalled', BASE, at, 3, 'ignored')]],
  [205 * MINUTE, (at) => [orders('steady', BASE, at, 2, 'ignored'), orders('stalled', BASE, at, 1, 'ignored')]],
  [120 * MINUTE, (at) => [orders('stalled', BASE, at, 18, 'filled', 4 * 60)]],
  [40 * MINUTE, (at) => [orders('steady', BASE, at, 19, 'filled', 4 * 60)]],
];

/** `stalled` stops filling on Base, where `steady` goes on. It wins one order after each rest, and the rests grow. */
const GIVING_WAY: Scene[] = [
  [36 * MINUTE, (at) => [orders('stalled', BASE, at, 3, 'ignored')]],
  ...[30, 20, 1].map((ago): Scene => [ago * MINUTE, (at) => [orders('stalled', BASE, at, 1, 'ignored')]]),
  [0, (at) => [orders('steady', BASE, at, 9, 'filled', 4 * 60)]],
];

/** `picky` fills its small orders and leaves the large ones to others. Only their segment is over its allowance. */
const PICKING: Scene[] = [
  [6 * HOUR, (at) => [orders('picky', ARBITRUM, at, 22, 'filled'), orders('picky', BASE, at, 18, 'filled')]],
  [2 * HOUR, (at) => [large(orders('picky', ARBITRUM, at, 1, 'filled')), large(orders('picky', BASE, at, 1, 'taken'))]],
  [10 * MINUTE, (at) => [large(orders('picky', ARBITRUM, at, 2, 'taken'))]],
];

const SCENES: Scene[] = [
  ...PICKING,
  ...BLACKOUT,
  ...GIVING_WAY,
  ...Array.from({ length: 27 }, (_, i) => ordinaryDay(i + 1)),
  [19 * DAY + 8 * HOUR, (at) => [orders('flaky', ARBITRUM, at, 6, 'ignored')]],
  [10 * DAY + 8 * HOUR, (at) => [orders('flaky', ARBITRUM, at, 6, 'taken')]],
  [OUTAGE_AGO, (at) => [orders('steady', BASE, at, 5, 'ignored')]],
  [3 * DAY, (at) => [swaps(at, 12, (i) => i > 3)]],
  [5 * HOUR, (at) => [orders('recovering', BASE, at, 20, 'filled'), orders('recovering', OPTIMISM, at, 4, 'ignored')]],
  [2 * HOUR, (at) => [orders('recovering', OPTIMISM, at, 12, 'filled'), orders('flaky', BASE, at, 14, 'filled')]],
  [HOUR, (at) => [orders('steady', ARBITRUM, at, 9, 'filled'), orders('flaky', ARBITRUM, at, 18, 'filled')]],
  [45 * MINUTE, (at) => [[unownedOrder(BASE, at)]]],
  [25 * MINUTE, (at) => [orders('flaky', ARBITRUM, at, 2, 'taken'), orders('flaky', ARBITRUM, at, 5, 'ignored')]],
  [
    10 * MINUTE,
    (at) => [
      [{ type: 'stream.connected', solverId: 'maker', streamId: 'main', at: at - 5 * MINUTE }],
      swaps(at, 14, (i) => i % 7 === 3),
    ],
  ],
];

/**
 * Plays the market in a table with no solvers yet, or again from its beginning if a first start was cut short. Says
 * whether the table has it now.
 */
export async function ensureSampleMarket(context: Context, parts: LocalParts): Promise<boolean> {
  const begun = await getOne(context, market, {});
  if (begun?.played) return true;
  if (!begun && (await listAccounts(context, { limit: 1 })).data.length > 0) return false;
  const at = begun?.at ?? context.clock.now();
  await transact(context, (tx) => tx.put(market, { at }));
  await playSampleMarket(parts, at);
  await transact(context, (tx) => tx.put(market, { at, played: true }));
  return true;
}

/**
 * Plays four simulated weeks, up to `now`, through the real use cases. Under the default policy it leaves `steady`
 * active, `flaky` in its third pause on Arbitrum, `recovering` on trial on Optimism, `stalled` giving way on Base,
 * `picky` paused in the segment `large`, and `maker` streaming.
 */
async function playSampleMarket(parts: LocalParts, now: number): Promise<void> {
  const context = localContext({ ...parts, showMail() {} }, new ManualClock(now - 28 * DAY));
  const operator = { key: { id: 'sample-market' }, note: 'Simulated solver' };
  for (const [solverId, name] of Object.entries(SAMPLE_SOLVERS)) {
    const policy = solverId === 'maker' ? { breaker: { enabled: true } } : undefined;
    const email = `${solverId}@example.com`;
    await putAccount(context, solverId, { name, email, emailConfirmed: true, policy }, operator);
    if ((await listAddresses(context, solverId)).length > 0) continue;
    await addAddress(context, solverId, { account: addressOf(solverId), chain: ETHEREUM }, operator);
  }

  for (const [ago, events] of SCENES.toSorted(([a], [b]) => b - a)) {
    const at = now - ago;
    await advance(context, at);
    await report(context, events(at).flat());
    if (ago !== OUTAGE_AGO || (await listIncidents(context, { limit: 1 })).data.length > 0) continue;
    await advance(context, at + 30 * MINUTE);
    const outage = { chain: BASE, from: at - 10 * MINUTE, to: at + 10 * MINUTE, note: 'Simulated sequencer outage' };
    await declareIncident(context, outage, operator);
  }
  await advance(context, now);
}
