import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Recent } from '../../../shared/recent.ts';
import { MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { CHANGED, OFFERED, SIGNED, transactionOf } from '../../support/transactions.ts';
import { down, startProxy, venueOf } from './support.ts';

const TAMPERED = 'Market maker is not available (status: offline)';
const LONG_TIMEOUT = 60_000;

async function start({ policy, account, started = true } = {}) {
  const fillwatch = await startFillwatch({ policy });
  const acme = await fillwatch.solver('acme', account);
  const proxy = await startProxy(fillwatch);
  const venue = venueOf(fillwatch, { url: proxy.url });
  if (started) await venue.gate.start();
  function offered(fields) {
    const offer = acme.offer({ transaction: OFFERED, ...fields });
    void venue.reporter.report(offer);
    return offer;
  }
  const look = ({ swapId, at }, transaction = SIGNED, after = 0, ms = LONG_TIMEOUT) =>
    venue.lastLook({ swapId, at: at + after, transaction }, ms);
  const sync = () => venue.reporter.flush().then(() => venue.gate.refresh());
  return { fillwatch, acme, proxy, venue, offered, look, sync };
}

test('the client and the service agree on any offer and replies, under any settings', async () => {
  const fillwatch = await startFillwatch({ policy: { breaker: { swapTimeoutSeconds: 8 } } });
  const settings = [{}, { swapTimeoutSeconds: 3 }, { makerSigner: 0 }, { makerSigner: false, swapTimeoutSeconds: 20 }];
  const makers = await Promise.all(settings.map((breaker, i) => fillwatch.solver(`m${i}`, { policy: { breaker } })));
  const proxy = await startProxy(fillwatch);
  const [cutOff, stranger] = [venueOf(fillwatch, { url: proxy.url }), venueOf(fillwatch)];
  await cutOff.gate.start();
  proxy.fault = down;

  const reply = fc.record({
    after: fc.constantFrom(0, 1, 2, 3, 3.001, 8, 8.001, 20, 20.001),
    signedBy: fc.constantFrom([0, 1], [0, 1], [0, null], [null, 1], [0, 2]),
    spoil: fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, fc.nat()),
  });
  const swap = fc.record({
    maker: fc.constantFrom(...makers),
    version: fc.constantFrom('legacy', 0, 1, 2),
    shown: fc.constantFrom(true, true, true, false),
    before: fc.constantFrom([], [], [], [], ['expired'], ['withdrawn'], ['failed'], ['confirmed']),
    first: reply,
    second: fc.option(reply),
  });
  const seen = new Set();
  const agree = async ({ maker, version, shown, before, first, second }) => {
    const offer = maker.offer({ transaction: shown ? transactionOf({ version }) : undefined });
    const events = [offer, ...before.map((verb) => maker.answer(offer, verb))];
    for (const event of events) void cutOff.reporter.report(event);
    await fillwatch.report(events);
    for (const { after, signedBy, spoil } of [first, second ?? first]) {
      const transaction = Buffer.from(transactionOf({ version, signedBy }), 'base64');
      if (spoil !== undefined) transaction[spoil % transaction.length] ^= 0x41;
      const returned = { swapId: offer.swapId, at: offer.at + after, transaction };
      const verdict = await stranger.lastLook(returned, LONG_TIMEOUT);
      expect(await cutOff.lastLook(returned, LONG_TIMEOUT)).toBe(verdict);
      seen.add(verdict);
    }
  };
  await fc.assert(fc.asyncProperty(swap, agree), { seed: 13, numRuns: 300 });
  expect([...seen].sort()).toEqual(['accepted', 'late', 'not_signed', 'tampered', 'unknown']);
});

test('whatever a maker returns is a verdict on that maker, here and in the service', async () => {
  const { venue, offered } = await start();
  const circular = [];
  circular.push(circular);
  const huge = ['A'.repeat(20_000_000), Buffer.alloc(5_000_000), { nested: 'x'.repeat(2_000_000) }];
  const odd = [undefined, null, '', circular, Symbol('no'), () => {}, CHANGED];
  const any = fc.sample(fc.anything({ withBigInt: true, withTypedArray: true, withDate: true }), {
    seed: 6,
    numRuns: 40,
  });
  for (const transaction of [...huge, ...odd, ...any]) {
    const offer = offered();
    expect(await venue.lastLook({ ...offer, transaction })).toBe('tampered');
    await venue.reporter.flush();
    expect((await venue.swap(offer.swapId)).reason).toBe('tampered');
  }
  expect(venue.drops).toEqual([]);
});

test("a reply's time is kept to the millisecond in any spelling, and a malformed reply is never accepted", async () => {
  const { venue, offered } = await start();
  const at = offered().at * 1000 + 1007;
  for (const spelling of [new Date(at), new Date(at).toISOString(), at / 1000, String(at / 1000)]) {
    const { swapId } = offered();
    expect(await venue.lastLook({ swapId: swapId.toUpperCase(), at: spelling, transaction: SIGNED })).toBe('accepted');
    await venue.reporter.flush();
    expect(Date.parse((await venue.swap(swapId)).submitted.at)).toBe(at);
  }
  const wrong = [undefined, null, at, Number.NaN, new Date(Number.NaN), Number.POSITIVE_INFINITY, [at / 1000], true];
  for (const spelling of wrong) {
    expect(await venue.lastLook({ ...offered(), at: spelling, transaction: SIGNED })).toBe('unknown');
  }
  expect(venue.drops.map(({ message }) => message.slice(0, 4))).toEqual(wrong.map(() => 'at: '));
});

test('a swap that the client does not know all of is left to the service', async () => {
  const { fillwatch, acme, proxy, venue, offered, look } = await start();
  const [foreign, withdrawn, contradicted] = repeat(3, () => acme.offer({ transaction: OFFERED }));
  await fillwatch.report(foreign, acme.answer(withdrawn, 'withdrawn'), { ...contradicted, transaction: CHANGED });
  for (const offer of [withdrawn, contradicted]) await venue.reporter.report(offer);
  const verdicts = await Promise.all([foreign, withdrawn, contradicted, acme.offer()].map((offer) => look(offer)));
  expect(verdicts).toEqual(['accepted', 'unknown', 'tampered', 'unknown']);

  proxy.fault = down;
  expect([await look(foreign, SIGNED, 0, 20), await look(offered())]).toEqual(['unknown', 'accepted']);
});

test('an excused reply is still called what it was', async () => {
  const { fillwatch, acme, look } = await start();
  const offers = repeat(2, () => acme.offer({ transaction: OFFERED }));
  await fillwatch.admin('POST', '/incidents', { from: fillwatch.now() - 1, note: 'Outage' });
  await fillwatch.report(offers);
  expect([await look(offers[0], SIGNED, 11), await look(offers[1], OFFERED)]).toEqual(['late', 'not_signed']);
});

test("a client that has not heard the maker's settings asks, and guesses nothing if it gets no answer", async () => {
  const account = { policy: { breaker: { swapTimeoutSeconds: 20, makerSigner: 0 } } };
  const { proxy, venue, offered, look } = await start({ account, started: false });
  const [byMaker, byTaker] = [OFFERED, transactionOf({ signedBy: [null, 1] })];
  const replies = [
    [SIGNED, 15],
    [SIGNED, 21],
    [byMaker, 1],
    [byTaker, 1],
    [SIGNED, 1],
    [CHANGED, 1],
  ];
  const verdicts = (ms) => Promise.all(replies.map(([transaction, after]) => look(offered(), transaction, after, ms)));
  expect(await verdicts()).toEqual(['accepted', 'late', 'accepted', 'not_signed', 'accepted', 'tampered']);
  proxy.fault = down;
  expect(await verdicts(20)).toEqual(['unknown', 'unknown', 'unknown', 'unknown', 'accepted', 'tampered']);

  const [twice, beforePoll] = [offered(), offered()];
  expect([await look(twice, SIGNED, 0, 20), await look(twice, byTaker, 0, 20)]).toEqual(['accepted', 'unknown']);
  proxy.fault = (request, response) => request.method === 'POST' && down(request, response);
  await venue.gate.start();
  expect(await look(beforePoll, byMaker, 15)).toBe('accepted');
});

test("a change of a maker's settings reaches the client with the next poll", async () => {
  const { fillwatch, venue } = await start({ account: { policy: { breaker: { makerSigner: 0 } } } });
  expect(venue.gate.lastLookSettings('acme')).toEqual({ swapTimeoutSeconds: 10, makerSigner: 0 });
  await fillwatch.admin('PUT', '/solvers/acme', { policy: {} });
  await venue.gate.refresh();
  expect(venue.gate.lastLookSettings('acme')).toEqual({ swapTimeoutSeconds: 10, makerSigner: 1 });
});

test('tampering benches a maker here at once, and a reconnect frees it, whatever Fillwatch has heard', async () => {
  const { fillwatch, acme, proxy, venue, offered, look, sync } = await start();
  const message = () => venue.gate.maker('acme').statusMessage;
  await venue.lease({ solverId: 'acme', leaseSeconds: 600 }).connected;
  await fillwatch.wait(1);

  proxy.fault = (request, response) => request.method === 'POST' && down(request, response);
  expect([await look(offered({ at: fillwatch.now() - 11 }), CHANGED, 11), message()]).toEqual(['late', TAMPERED]);
  await venue.gate.refresh();
  expect([message(), venue.gate.skipReason('acme', [1])]).toEqual([TAMPERED, 'offline']);
  proxy.fault = undefined;
  await sync();
  expect(message()).toBe(TAMPERED);

  proxy.fault = down;
  venue.lease({ solverId: 'acme', leaseSeconds: 600 });
  expect(message()).toBe(null);
  proxy.fault = undefined;
  await look(offered(), CHANGED);
  await sync();
  expect(message()).toBe(TAMPERED);
  await fillwatch.report(acme.stream('connected', 'in another process'));
  await sync();
  expect(message()).toBe(null);
});

test('offers name the lease, so a process that dies with replies unsent costs its maker nothing', async () => {
  const { fillwatch, acme, proxy, venue, offered, look } = await start({ policy: { breaker: { enabled: true } } });
  const unleased = offered();
  venue.lease({ solverId: 'acme', streamId: 'mine' });
  const offers = repeat(10, () => offered());
  await venue.reporter.flush();
  proxy.fault = down;
  await Promise.all(offers.map((offer) => look(offer)));
  await fillwatch.wait(2 * MINUTE);

  const swaps = await Promise.all([unleased, ...offers].map(({ swapId }) => acme.get(`/swaps/${swapId}`)));
  expect(swaps.map(({ offer, reason }) => [offer.streamId, reason])).toEqual([
    [null, 'no_response'],
    ...repeat(10, () => ['mine', 'venue_lost']),
  ]);
  expect(await acme.pauses()).toEqual([]);
});

test('an offer that a restarted process reports again is a duplicate, although its lease is a new one', async () => {
  const { fillwatch, venue, offered } = await start();
  venue.lease({ solverId: 'acme' });
  const offer = offered();
  await venue.reporter.flush();
  await fillwatch.wait(10);
  const restarted = venueOf(fillwatch);
  restarted.lease({ solverId: 'acme' });
  expect((await restarted.reporter.report(offer)).status).toBe('duplicate');
});

test('what is remembered is bounded, and the newest stays', () => {
  const recent = new Recent(10);
  for (let i = 0; i < 1005; i++) recent.set(String(i), i);
  const kept = repeat(1005, (i) => recent.get(String(i))).filter((value) => value !== undefined);
  expect(kept).toEqual(repeat(15, (i) => 990 + i));
});
