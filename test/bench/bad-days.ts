import { ARBITRUM, BASE, DAY, HOUR, MINUTE, RIVAL, repeat } from '../support/events.ts';
import { atMost, figure } from './figures.ts';
import { playMarket } from './market.ts';

const SEED = Number(process.env.MARKET_SEED ?? 1);
const UNGUARDED = { orders: { holdInBlackouts: false, requireQuote: false, maxOverdue: false } };
const NO_GIVING_WAY = { orders: { maxOverdue: false } };

const unreported = (at, chain) => (chain === ARBITRUM ? Math.max(at, 3 * HOUR) : at);
const [HALT, BACK] = [5 * MINUTE, 125 * MINUTE];
const isHalted = (at) => at >= HALT && at < BACK;
/** Arbitrum fills nothing from `HALT` until `back`. `backlog` gives an order's fate, `after` seconds from its opening. */
const stoppedUntil =
  (back, backlog = sharedOut) =>
  ({ chain, at, chance }) =>
    chain === ARBITRUM && at + 20 >= HALT && at < back
      ? backlog(back - at + chance.between(30, 150), chance)
      : undefined;
/** The backlog is filled by its solver, by a rival or by nobody, a third each. */
const sharedOut = (after, chance) => chance.pick([{ after }, { after, filler: RIVAL }, null]);
const halting = { solvers: 4, perDay: 1500, lasts: 3 * HOUR, chains: [ARBITRUM, BASE], fate: stoppedUntil(BACK) };
const stalledProgress = (now) => (isHalted(now) ? [BASE] : [ARBITRUM, BASE]);
/** Rivals take the whole backlog. */
const stall = (minutes) => [
  `a busy chain stalls for ${minutes} minutes`,
  0,
  0,
  {
    solvers: 3,
    perDay: 10_000,
    lasts: 40 * MINUTE,
    fate: stoppedUntil(HALT + minutes * MINUTE, (after) => ({ after, filler: RIVAL })),
  },
];
const failing =
  (count, fate = null) =>
  ({ solver }) =>
    solver < count ? fate : undefined;

/** Each day, with the most solvers that may be paused, and the number that must still have a pause at its end. */
const DAYS = [
  [
    'fills go unreported for 3 hours',
    0,
    0,
    { solvers: 5, perDay: 2000, lasts: 3.5 * HOUR, chains: [ARBITRUM, BASE], reportedAt: unreported },
  ],
  [
    'the same, and one solver had every order',
    1,
    0,
    { solvers: 3, perDay: 1000, lasts: 3.5 * HOUR, ranked: true, reportedAt: unreported },
  ],
  [
    'fills are always reported 15 minutes late',
    0,
    0,
    { solvers: 4, perDay: 1500, lasts: 2 * HOUR, reportedAt: (at) => at + 15 * MINUTE },
  ],
  ...[5, 10, 12].map(stall),
  ['a chain halts for 2 hours', 0, 0, halting],
  ['a halt, with chain.indexed', 0, 0, { ...halting, indexed: stalledProgress }],
  [
    'a halt whose orders are refunded',
    0,
    0,
    { ...halting, fate: stoppedUntil(BACK, () => ({ after: 10 * MINUTE, isRefund: true })) },
  ],
  [
    "a halt that a third solver's fill ends",
    0,
    0,
    {
      ...halting,
      solvers: 3,
      ranked: true,
      bids: (solver, now) => solver > 0 || now >= BACK,
      fate: stoppedUntil(BACK, () => null),
    },
  ],
  ['a halt while Fillwatch is down too', 0, 0, { ...halting, isDown: isHalted }],
  ['a halt, one best solver, progress stalled', 0, 0, { ...halting, ranked: true, indexed: stalledProgress }],
  ['a halt, and the venue stops quoting', 0, 0, { ...halting, stopsQuoting: true }],
  [
    'a stranger opens 20 unquoted orders',
    0,
    0,
    {
      solvers: 2,
      perDay: 100,
      lasts: HOUR,
      goodRecord: 500,
      async prelude([victim], report, wait) {
        await report(repeat(20, () => victim.open(999_999, { quote: undefined })));
        await wait(15 * MINUTE);
      },
    },
  ],
  ['one solver dies', 1, 1, { solvers: 4, perDay: 2000, lasts: 1.5 * HOUR, goodRecord: 10, fate: failing(1) }],
  [
    'the two best of three die',
    2,
    2,
    { solvers: 3, perDay: 1500, lasts: 3 * HOUR, goodRecord: 10, ranked: true, fate: failing(2) },
  ],
];

/** Each way in which the best solvers fail, with the most orders that may fail with them. */
const FAILURES = [
  ['the best solver is down for 90 minutes', 35, { perDay: 10_000, lasts: 90 * MINUTE, fate: failing(1) }],
  [
    'the best solver is 5 minutes late for 6 hours',
    25,
    { perDay: 1000, lasts: 6 * HOUR, fate: failing(1, { after: 6 * MINUTE }) },
  ],
  ['the two best solvers are down for 3 hours', 35, { perDay: 2000, lasts: 3 * HOUR, fate: failing(2) }],
];

const inWords = ({ paused, standing, unserved, auctions }) =>
  `${paused} paused, ${standing} not voided, ${unserved} of ${auctions} unserved`;

/** Whole markets on a bad day, with default settings and without their guards. `MARKET_SEED` gives other markets. */
export async function* badDays() {
  for (const [work, paused, standing, day] of DAYS) {
    const harm = await playMarket(day, {}, SEED);
    const met = harm.paused <= paused && harm.standing === standing && harm.unserved === 0;
    yield {
      work: `${work} (${day.solvers} solvers)`,
      measured: inWords(harm),
      limit: `≤ ${paused}, ${standing}, 0`,
      met,
    };
    if (day.stopsQuoting) {
      const shutFor = Math.max(BACK, ...harm.refusedAt) - BACK;
      yield atMost(
        '  it stays shut after the halt for',
        shutFor / MINUTE,
        16,
        'minutes',
        `${harm.refusedAt.length} auctions not held`,
      );
    }
    yield figure('  unguarded', inWords(await playMarket(day, UNGUARDED, SEED)));
  }

  const ranked = { solvers: 3, ranked: true, goodRecord: 200 };
  for (const [work, limit, day] of FAILURES) {
    const { failed, auctions } = await playMarket({ ...ranked, ...day }, {}, SEED);
    yield atMost(work, failed, limit, 'orders failed', `of ${auctions}`);
    yield figure(
      '  with maxOverdue false',
      `${(await playMarket({ ...ranked, ...day }, NO_GIVING_WAY, SEED)).failed} orders failed`,
    );
  }

  const picky = {
    ...ranked,
    perDay: 500,
    lasts: 2 * DAY,
    largeShare: 0.08,
    fate: ({ solver, isLarge }) => (solver === 0 && isLarge ? null : undefined),
  };
  const named = await playMarket({ ...picky, segment: 'large' }, {}, SEED);
  const unnamed = await playMarket(picky, {}, SEED);
  yield atMost(
    'the best solver skips its large orders for 2 days',
    named.failed,
    15,
    'orders failed',
    `of ${named.large} large`,
  );
  yield figure(
    '  without segments',
    `${unnamed.failed} of ${unnamed.large} large orders failed, ${unnamed.paused} paused`,
  );

  const flaky = {
    ...ranked,
    perDay: 10_000,
    lasts: DAY / 2,
    fate: ({ chance }) => (chance.odds(0.05) ? null : undefined),
  };
  const { diverted, auctions } = await playMarket(flaky, {}, SEED);
  yield atMost(
    'a solver that misses one in 20',
    (100 * diverted) / auctions,
    1,
    '% of auctions lost',
    `${diverted} of ${auctions}`,
  );
}
