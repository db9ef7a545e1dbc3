import { describe, expect, it } from 'vitest';
import { comparedSettings, notesOn, warningsOn } from '../../../cli/backtest/words.ts';
import { DEFAULT_POLICY } from '../../../shared/rules/policy.ts';
import { ARBITRUM, BASE, DAY, eventsOf, HOUR, iso, MINUTE, RIVAL, repeat } from '../../support/events.ts';
import { replayed } from './replayed.ts';

const T = Date.parse('2027-01-04T00:00:00Z') / 1000;
const ADDRESS = `0x${'a1'.repeat(20)}`;
/** One solver's events, so many seconds into the history. */
const at = (seconds) => eventsOf('acme', ADDRESS, () => T + seconds);
const acme = async (events, options?) => (await replayed(events, options)).solvers.acme;

describe('orders', () => {
  it('counts what a pause turns away by how it really ended, and keeps it out of the counts', async () => {
    const late = at(30).open();
    const during = [at(10).missed(4), at(20).filled(5), late, at(0).fill(late, { at: T + 200 })];
    const solver = await acme([at(0).missed(3), during, at(HOUR).filled(2)], { until: T + DAY });
    expect(solver).toMatchObject({ deals: 15, fills: 7, misses: 7, pauses: 2, pausedSeconds: HOUR });
    expect(solver).toMatchObject({ turnedAway: 10, missesPrevented: 4, fillsLost: 5, turnedAwayBy: { paused: 10 } });
    expect(solver.timeline.trials).toMatchObject(repeat(2, () => ({ startedAt: iso(T + HOUR), endedAt: null })));
  });

  it("does not let a paused chain's misses pause the whole solver", async () => {
    const solver = await acme([at(0).filled(100, BASE), at(1).missed(3), at(2).missed(50), at(3).filled(7, BASE)]);
    expect(solver).toMatchObject({ missesPrevented: 50, fillsLost: 0 });
    expect(solver.timeline.pauses).toMatchObject([{ scope: 'chain', chain: ARBITRUM, reason: 'recent_misses' }]);
  });

  it("turns away only a paused segment's orders", async () => {
    const large = { segment: 'large' };
    const later = [at(2).filled(2, BASE, large), at(2).filled(5)];
    const solver = await acme([at(0).filled(100), at(1).missed(3, ARBITRUM, large), later]);
    expect(solver).toMatchObject({ fillsLost: 2, timeline: { pauses: [{ scope: 'segment', segment: 'large' }] } });
  });

  it('holds the orders that it turns away to the limit on chains too', async () => {
    const spread = repeat(210, (i) => at(10 + 10 * i).filled(1, 1000 + i));
    const solver = await acme([at(0).missed(3), spread]);
    expect(solver).toMatchObject({ turnedAway: 210, fillsLost: 200, excludedBy: { unsupported: 10 } });
  });

  it("applies a chain's limits to that chain's scope alone", async () => {
    const policy = { chains: { 8453: { pauses: { extraMisses: 0 } } } };
    const report = await replayed([at(0).missed(1, BASE), at(0).missed(1)], { policy });
    expect(report.solvers.acme.timeline.pauses).toMatchObject([{ scope: 'chain', chain: BASE }]);
    expect(comparedSettings(report, report.policies[0].settings)).toEqual([
      { text: `chains.${BASE}.pauses.extraMisses = 0`, isDefault: false },
    ]);
    expect(comparedSettings(report, DEFAULT_POLICY)).toEqual([
      { text: `chains.${BASE}.pauses.extraMisses = 2`, isDefault: true },
    ]);
  });

  it('gives a solver the order that it quoted before the pause and that opened during it', async () => {
    const quote = { solverId: 'acme', issuedAt: T - 5, expiresAt: T + MINUTE, inputAmount: '5000' };
    expect(await acme([at(0).missed(3), at(5).filled(1, ARBITRUM, { quote })])).toMatchObject({ turnedAway: 0 });
    expect(await acme([at(0).missed(3), at(5).filled(1)])).toMatchObject({ turnedAway: 1 });
  });

  it('turns orders away while a trial is full, and ends the trial that is passed', async () => {
    const slow = repeat(5, (i) => at(HOUR + i).open());
    const fills = slow.map((order) => at(0).fill(order, { at: order.at + 30 }));
    const solver = await acme([at(0).missed(3), slow, fills], { policy: { trials: { fillsToPass: 3 } } });
    expect(solver).toMatchObject({ fillsLost: 2, turnedAwayBy: { trial_full: 2 } });
    expect(solver.timeline.trials[0].endedAt).toBe(iso(T + HOUR + 32));
  });

  it('notices silence at a whole minute, also in an order that was turned away', async () => {
    const silent = [repeat(3, () => at(1).open()), at(20 * MINUTE).open()];
    const solver = await acme(silent, { until: T + DAY });
    expect(solver.timeline.pauses[0].startedAt).toBe(iso(T + 13 * MINUTE));
    expect(solver).toMatchObject({ misses: 4, missesPrevented: 1 });
  });

  it('counts a voided pause only until the fact that voided it', async () => {
    const orders = repeat(3, () => at(0).open());
    const solver = await acme([orders, at(0).fill(orders[0], { at: T + 20 * MINUTE }), at(21 * MINUTE).filled(1)]);
    expect(solver).toMatchObject({ pauses: 2, voidedPauses: 2, pausedSeconds: 8 * MINUTE, turnedAway: 0 });
  });

  it("waits for a chain's indexer", async () => {
    const indexed = (seconds) => ({ type: 'chain.indexed', chain: ARBITRUM, at: T + seconds });
    const history = [indexed(0), repeat(3, () => at(0).open()), indexed(5 * MINUTE)];
    expect(await acme(history, { until: T + DAY })).toMatchObject({ pauses: 0, pending: 3 });
    const solver = await acme([history, indexed(HOUR + 1)], { until: T + DAY });
    expect(solver.timeline.pauses[0].startedAt).toBe(iso(T + HOUR + MINUTE));
  });

  it('keeps a fill that is dated before its opening, and leaves out one that has none', async () => {
    const order = at(10).open();
    const report = await replayed([order, at(0).fill(order, { at: T }), at(0).fill(at(0).open())]);
    expect(report.totals).toMatchObject({ deals: 1, fills: 1 });
    expect(report.history.neverOpened).toBe(1);
  });

  it('matches fills by hash, and compares what an order asks for with its quote', async () => {
    const asset = { chain: ARBITRUM, token: RIVAL, amount: '100' };
    const history = ['100', '104', '106'].map((amount) => {
      const quote = { ...at(0).open().quote, outputs: [asset] };
      const order = at(0).open(ARBITRUM, { outputs: [{ ...asset, amount, hash: `0xA${amount}` }], quote });
      return [order, order, at(0).fill(order, { outputHash: `0xa${amount}` })];
    });
    const report = await replayed(history);
    expect(report).toMatchObject({
      totals: { deals: 3, fills: 2, pending: 0 },
      history: { duplicates: 3, conflicts: 0 },
    });
  });

  it('does not count an excused miss', async () => {
    expect(await acme(at(0).missed(3, ARBITRUM, { excused: true }))).toMatchObject({ deals: 3, misses: 0, pauses: 0 });
  });
});

describe('facts that turn out wrong', () => {
  it('takes a fill dated 0 as the service does, and does not begin the history in 1970', async () => {
    const [order, stray] = [at(0).open(), at(0).open()];
    const report = await replayed([order, [order, stray].map((each) => at(0).fill(each, { at: 0 }))], {
      until: T + DAY,
    });
    expect(report.totals).toMatchObject({ deals: 1, fills: 0, misses: 0, pending: 0 });
    expect(report.history.from).toBe(iso(T));
  });

  it('requires a quote once one has been seen, in an order that was turned away too', async () => {
    const unquoted = (seconds, count) => at(seconds).missed(count, ARBITRUM, { quote: undefined });
    const history = [unquoted(0, 3), at(1).filled(1), unquoted(2, 1), unquoted(2 * HOUR, 1)];
    expect(await acme(history)).toMatchObject({ deals: 6, misses: 3, fillsLost: 1 });
    expect(await acme(history, { policy: { orders: { requireQuote: false } } })).toMatchObject({ misses: 5 });
  });

  it('believes a line that says no quote was required', async () => {
    const unquoted = at(1).missed(1, ARBITRUM, { quote: undefined, quoteRequired: false });
    expect(await acme([at(0).filled(1), unquoted])).toMatchObject({ misses: 1 });
  });

  it('ignores a refund dated 0, as the service does, and warns of it and of a fill from another time zone', async () => {
    const [late, zoned] = [at(0).open(), at(0).open()];
    const history = [
      late,
      at(0).fill(late, { at: T + 90 }),
      at(-T).refund(late),
      zoned,
      at(0).fill(zoned, { at: T - HOUR }),
    ];
    const report = await replayed(history);
    expect(report.totals).toMatchObject({ deals: 2, fills: 1, misses: 0 });
    expect(warningsOn(report)).toEqual([
      expect.stringMatching(/before their opening or offer: 2, the first on line 3/),
    ]);
  });
});

describe('blackouts and giving way', () => {
  const other = (seconds) => eventsOf('other', RIVAL, () => T + seconds);
  const silent = (events) => repeat(3, () => events.open());

  it('pauses nobody for a blackout, unless the policy turns blackouts off', async () => {
    const history = [
      at(0).filled(1),
      other(0).filled(1),
      silent(at(MINUTE)),
      silent(other(MINUTE)),
      at(2 * HOUR).filled(1),
    ];
    const report = await replayed(history, { until: T + DAY });
    expect(report.totals).toMatchObject({ pauses: 0, misses: 0, excused: 6 });
    expect(notesOn(report)).toContainEqual(
      expect.stringMatching(/1 blackout: Arbitrum from .* 00:00:00 UTC to .* 00:17:00 UTC/),
    );
    const policy = { orders: { holdInBlackouts: false } };
    expect((await replayed(history, { until: T + DAY, policy })).totals).toMatchObject({ pauses: 4, misses: 6 });
  });

  it('takes no order for a witness that was turned away', async () => {
    const history = [at(0).missed(3), silent(at(10 * MINUTE)), other(10 * MINUTE).open()];
    expect((await replayed(history, { until: T + DAY })).solvers.other).toMatchObject({ misses: 1 });
  });

  it('has a solver give way only to a rival that has won on the chain in the last day', async () => {
    const history = [silent(at(0)), at(3 * MINUTE).open()];
    const options = { policy: { orders: { maxOverdue: 3 } }, until: T + DAY };
    expect(await acme([history, other(-HOUR).filled(1)], options)).toMatchObject({ gaveWay: 1, missesPrevented: 1 });
    expect(await acme([history, other(-DAY).filled(1), other(0).filled(1, BASE)], options)).toMatchObject({
      turnedAway: 0,
    });
  });
});

describe('the end of a history', () => {
  it('leaves orders pending, since their fills may lie beyond it', async () => {
    expect(await acme(repeat(5, () => at(0).open()))).toMatchObject({ pending: 5, misses: 0, pauses: 0 });
  });

  it('cuts the time paused, and the events, at --until', async () => {
    const solver = await acme([at(0).missed(3), at(11 * MINUTE).filled(1)], { until: T + 10 * MINUTE });
    expect(solver).toMatchObject({ deals: 3, pausedSeconds: 10 * MINUTE });
  });
});

describe('makers', () => {
  const history = [at(0).unanswered(10), at(MINUTE).unanswered(4), at(2 * MINUTE).confirmed(2), at(HOUR).confirmed(3)];

  it('turns swaps away during a suspension', async () => {
    const maker = await acme(history, { policy: { breaker: { enabled: true } } });
    expect(maker).toMatchObject({ deals: 19, pauses: 1, pausedSeconds: 600, missesPrevented: 4, fillsLost: 2 });
  });

  it("blames no maker for swaps that were lost with the venue's server, turned away or not", async () => {
    const stream = (type, seconds) => ({ type, solverId: 'acme', streamId: 's', at: T + seconds, leaseSeconds: 300 });
    const offers = (seconds) => repeat(10, () => at(seconds).offer({ streamId: 's' }));
    const options = { policy: { breaker: { enabled: true } }, until: T + HOUR };
    const lost = [stream('stream.connected', 0), offers(1)];
    expect(await acme(lost, options)).toMatchObject({ deals: 10, misses: 0, pending: 0, pauses: 0 });
    const heard = await acme([lost, stream('stream.heartbeat', 200), offers(250)], options);
    expect(heard).toMatchObject({ misses: 10, pauses: 1, turnedAway: 10, missesPrevented: 0 });
  });

  it('turns none away with the breaker off, even with no stream', async () => {
    expect(await acme(history)).toMatchObject({ misses: 14, pauses: 0, turnedAway: 0 });
  });
});

describe('addresses', () => {
  const open = { exclusiveFor: undefined, exclusiveUntil: undefined };
  const filledBy = (filler, count, after, fields = open) =>
    repeat(count, () => at(0).open(ARBITRUM, fields)).map((order) => [
      order,
      at(0).fill(order, { filler, at: T + after }),
    ]);

  it('gives an exclusive address to the solver of most of its quotes', async () => {
    const rival = eventsOf('rival', ADDRESS, () => T);
    const report = await replayed([rival.filled(1), at(0).filled(1, ARBITRUM, { quote: undefined }), at(0).filled(2)]);
    expect(report.addresses).toEqual([{ address: ADDRESS, solverId: 'acme', basis: 'quotes' }]);
    expect(report.solvers.acme.fills).toBe(4);
  });

  it('gives an evenly contested address to nobody', async () => {
    const report = await replayed([eventsOf('rival', ADDRESS, () => T).filled(1), at(0).filled(1)]);
    expect(report).toMatchObject({ addresses: [], history: { unowned: 2 } });
  });

  it('replays an exclusive address with no quotes as a solver of its own', async () => {
    expect((await replayed(at(0).missed(3, ARBITRUM, { quote: undefined }))).solvers[ADDRESS].pauses).toBe(2);
  });

  it("tells a solver's usual filler from a rival, however often the rival steps in late", async () => {
    const report = await replayed([filledBy(ADDRESS, 5, 10), filledBy(RIVAL, 2, 10), filledBy(RIVAL, 9, 200)]);
    expect(report.addresses).toEqual([{ address: ADDRESS, solverId: 'acme', basis: 'fills' }]);
    expect(report.solvers.acme).toMatchObject({ deals: 16, fills: 5, misses: 9 });
  });

  it("does not take a filler of everybody's orders for the address of a solver that fills none", async () => {
    const others = eventsOf('other', RIVAL, () => T).filled(3, BASE, open);
    expect((await replayed([filledBy(RIVAL, 3, 10), others])).addresses).toEqual([]);
  });

  it('guesses nothing for a solver whose addresses are stated, or with --no-infer', async () => {
    const addresses = new Map([[ADDRESS, { solverId: 'acme', basis: 'stated' }]]);
    expect(await acme(filledBy(RIVAL, 3, 10), { addresses })).toMatchObject({ deals: 3, fills: 0 });
    expect((await replayed(at(0).filled(3), { infer: false })).history.unowned).toBe(3);
  });

  it("guesses nothing from fills that are said to be a rival's, and does not doubt them", async () => {
    const history = filledBy(RIVAL, 3, 10).map(([order, fill]) => [order, { ...fill, rival: true }]);
    expect(await replayed(history)).toMatchObject({
      addresses: [],
      totals: { fills: 0 },
      history: { unattributed: [] },
    });
  });

  it('follows an address that a history says changed hands', async () => {
    const of = (registeredTo, seconds) => at(seconds).filled(1, ARBITRUM, { quote: undefined, registeredTo });
    expect((await replayed([of('old', 0), of('new', 9)])).solvers).toMatchObject({
      old: { fills: 1 },
      new: { fills: 1 },
    });
  });
});
