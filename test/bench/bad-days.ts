import { ARBITRUM, BASE, DAY, HOUR, MINUTE, RIVAL, repeat } from '../support/events.ts';
import { atMost, figure } from './figures.ts';
import { playMarket } from './market.ts';

const SEED = Number(process.env.MARKET_SEED ?? 1);
const UNGUARDED = { orders: { holdInBlackouts: false, requireQuote: false } };

const unreported = (at, chain) => (chain === ARBITRUM ? Math.max(at, 3 * HOUR) : at);
const [HALT, BACK] = [5 * MINUTE, 125 * MINUTE];
const isHalted = (at) => at >= HALT && at < BACK;
/** Once the chain is back, the backlog is filled by its solver, by a rival or by nobody, a third each. */
function halt({ chain, at, chance }) {
  if (chain !== ARBITRUM || !isHalted(at + 20)) return undefined;
  const after = BACK - at + chance.between(30, 150);
  return chance.pick([{ after }, { after, filler: RIVAL }, null]);
}
const halting = { solvers: 4, perDay: 1500, lasts: 3 * HOUR, chains: [ARBITRUM, BASE], fate: halt };
const dead =
  (count) =>
  ({ solver }) =>
    solver < count ? null : undefined;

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
  ['a chain halts for 2 hours', 0, 0, halting],
  ['the same, with chain.indexed', 0, 0, { ...halting, indexed: (now) => (isHalted(now) ? [BASE] : [ARBITRUM, BASE]) }],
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
  ['one solver dies', 1, 1, { solvers: 4, perDay: 3000, lasts: 50 * MINUTE, goodRecord: 10, fate: dead(1) }],
  [
    'the two best of three die',
    2,
    2,
    { solvers: 3, perDay: 3000, lasts: 55 * MINUTE, goodRecord: 10, ranked: true, fate: dead(2) },
  ],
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
    yield figure('  unguarded', inWords(await playMarket(day, UNGUARDED, SEED)));
  }

  const busy = { solvers: 2, perDay: 10_000, ranked: true, goodRecord: 400 };
  const steering = { orders: { maxOverdue: 3 } };
  const down = { ...busy, lasts: 90 * MINUTE, fate: dead(1) };
  yield figure(
    'the best solver is down for 90 minutes',
    `${(await playMarket(down, {}, SEED)).stranded} orders stranded`,
  );
  yield atMost('  with maxOverdue 3', (await playMarket(down, steering, SEED)).stranded, 50, 'orders stranded');

  const flaky = { ...busy, lasts: DAY / 2, fate: ({ chance }) => (chance.odds(0.05) ? null : undefined) };
  const { diverted, auctions } = await playMarket(flaky, steering, SEED);
  yield atMost(
    '  a solver that misses one in 20',
    (100 * diverted) / auctions,
    1,
    '% of auctions lost',
    `${diverted} of ${auctions}`,
  );
}
