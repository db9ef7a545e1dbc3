import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ARBITRUM, BASE, HOUR, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { venueOf } from './support.ts';

const IDS = ['a', 'b', 'c', 'd', '7'];
const SOLANA = 'solana:1151111081099710';

const chain = fc.constantFrom(ARBITRUM, BASE, SOLANA);
const spelledChain = fc.constantFrom(
  ...[ARBITRUM, 42161, 42161n, ' 042161', 'EIP155:8453', '8453', 10],
  ...[1151111081099710n, 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp'],
);
const whole = fc.oneof(fc.bigInt(0n, 12n), fc.bigInt(2n ** 256n - 4n, 2n ** 256n - 1n), fc.bigInt(0n, 2n ** 200n));
const quote = fc.record({
  quoteId: fc.oneof({ arbitrary: fc.uuid(), weight: 30 }, fc.constantFrom(5, 6n, '0xAB', 'café')),
  solverId: fc.constantFrom(...IDS, 7, 7n, 'stranger'),
  amount: fc.oneof(whole, whole.map(String), fc.nat(12), fc.constantFrom('007', ' 9 ')),
});
const auction = fc.record({
  destinationChains: fc.array(spelledChain, { minLength: 1, maxLength: 3 }),
  swapType: fc.constantFrom('exact-input', 'exact-output', undefined, null),
  quotes: fc.array(quote, { maxLength: 8 }),
});

/** What may happen to a solver, from a pause through a full trial to a suspension. */
const HAPPENINGS = {
  miss: (solver, to) => solver.missed(3, to),
  fill: (solver, to) => solver.filled(25, to),
  open: (solver, to) => repeat(3, () => solver.open(to)),
  connect: (solver) => solver.stream('connected'),
  lease: (solver) => solver.stream('connected', 'leased', { leaseSeconds: 45 }),
  beat: (solver) => solver.stream('heartbeat', 'leased'),
  disconnect: (solver) => solver.stream('disconnected'),
  ignore: (solver) => solver.unanswered(10),
  tamper(solver) {
    const offer = solver.offer();
    return [offer, solver.answer(offer, 'submitted', 0, { tampered: true })];
  },
};
const step = fc.record({
  happenings: fc.array(fc.tuple(fc.constantFrom(...Object.keys(HAPPENINGS)), fc.nat(IDS.length - 1), chain), {
    maxLength: 4,
  }),
  seconds: fc.constantFrom(0, 1, 30, 45, 600, HOUR),
  auctions: fc.array(auction, { minLength: 3, maxLength: 3 }),
});

test('the gate agrees with /select and /makers through seeded histories', async () => {
  const seen = new Set();
  for (const history of fc.sample(fc.array(step, { minLength: 30, maxLength: 30 }), { seed: 6, numRuns: 4 })) {
    const fillwatch = await startFillwatch({ policy: { breaker: { enabled: true } } });
    const solvers = await Promise.all(IDS.map((id) => fillwatch.solver(id)));
    const venue = venueOf(fillwatch);
    for (const { happenings, seconds, auctions } of history) {
      for (const [name, who, to] of happenings) await fillwatch.report(HAPPENINGS[name](solvers[who], to));
      await fillwatch.wait(seconds);
      await venue.gate.refresh();

      for (const auction of auctions) {
        const expected = await venue.select(auction);
        expect(venue.gate.select(auction)).toEqual(expected);
        for (const { reason } of expected.skipped) seen.add(reason);
        if (expected.blackouts.length > 0) seen.add('blackout');
        expect(venue.gate.blackouts()).toEqual(expect.arrayContaining(expected.blackouts));
      }
      for (const solver of solvers) {
        const { suspendedUntil, ...status } = await solver.maker();
        const until = suspendedUntil && Date.parse(suspendedUntil);
        expect(venue.gate.maker(solver.id)).toEqual({ ...status, suspendedUntil: until });
        const quotes = [solver.id, 'stranger'].map((solverId) => ({ quoteId: solverId, solverId, amount: 1 }));
        const [skipped] = (await venue.select({ destinationChains: [ARBITRUM], quotes })).skipped;
        const givesWay = venue.gate.givesWay(solver.id, [ARBITRUM]) ? 'overdue' : undefined;
        expect(venue.gate.skipReason(solver.id, [ARBITRUM]) ?? givesWay).toBe(skipped?.reason);
        seen.add(status.statusMessage);
      }
    }
  }
  // Five reasons to skip, a blackout, three rejection messages and none: the histories reach every row of both tables.
  expect([...seen]).toHaveLength(10);
});

test('the gate refuses what /select refuses, in the same words', async () => {
  const venue = venueOf(await startFillwatch());
  await venue.gate.start();
  const odd = fc.constantFrom(
    ...[undefined, null, true, '', ' ', 'a b', 'x'.repeat(129), 'line\n', '0x10', '1e3', '-1', [], ['1'], {}],
    ...[-1, 1.5, 2 ** 53, Number.NaN, -1n, 2n ** 256n],
  );
  const spoil = fc.constantFrom(
    ...['destinationChains', 'swapType', 'quotes'].map((field) => (valid, value) => ({ ...valid, [field]: value })),
    (valid, value) => ({ ...valid, destinationChains: [1, value] }),
    (valid, value) => ({ ...valid, quotes: [...valid.quotes, value] }),
    ...['quoteId', 'solverId', 'amount'].map((field) => (valid, value) => ({
      ...valid,
      quotes: [...valid.quotes, { quoteId: 'q', solverId: 'a', amount: 1, [field]: value }],
    })),
  );
  const outcome = async (select) => {
    try {
      return await select();
    } catch ({ status, messages }) {
      return { status, messages };
    }
  };
  const agree = async (input) => {
    expect(await outcome(() => venue.gate.select(input))).toEqual(await outcome(() => venue.select(input)));
  };

  await fc.assert(
    fc.asyncProperty(auction, spoil, odd, (valid, change, value) => agree(change(valid, value))),
    { seed: 6, numRuns: 400 },
  );
  for (const count of [100, 101, 1000, 1001]) {
    const quotes = repeat(count, (i) => ({ quoteId: `q${i}`, solverId: 'a', amount: i }));
    await agree({ destinationChains: [1], quotes });
    await agree({ destinationChains: repeat(count, () => 1), quotes: [] });
  }
});
