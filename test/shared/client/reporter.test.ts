import { expect, test, vi } from 'vitest';
import { ARBITRUM, HOUR, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, venueOf } from './support.ts';

async function start(options = {}) {
  const fillwatch = await startFillwatch();
  const proxy = await startProxy(fillwatch);
  const venue = venueOf(fillwatch, { url: proxy.url, ...options });
  const report = (events) => Promise.all(events.map((event) => venue.reporter.report(event)));
  const statuses = async (events) => (await report(events)).map((receipt) => receipt.cause ?? receipt.status);
  const sizes = () => proxy.requests.map(({ body }) => body.events.length);
  return { fillwatch, proxy, venue, report, statuses, sizes, acme: await fillwatch.solver() };
}

test('sends events in order, a hundred a request, and gives each its own result', async () => {
  const { proxy, report, sizes, acme } = await start();
  const events = acme.filled(125);
  const receipts = await report(events);
  expect(sizes()).toEqual([100, 100, 50]);
  expect(proxy.requests.flatMap(({ body }) => body.events)).toEqual(events);
  expect(receipts.map(({ outcome }) => outcome)).toEqual(repeat(250, (i) => (i % 2 ? 'filled' : 'pending')));
});

test('keeps each request within 1 MB, counted in bytes', async () => {
  const { statuses, sizes, acme } = await start();
  const events = repeat(5, () => acme.open(ARBITRUM, { memo: '€'.repeat(150_000) }));
  expect(await statuses(events)).toEqual(repeat(5, () => 'recorded'));
  expect(sizes()).toEqual([2, 2, 1]);
});

test('takes bigints and Dates, and copies an event when it is reported', async () => {
  const { fillwatch, venue, acme } = await start();
  const event = acme.open(42161n, { inputAmount: 10n ** 30n, quote: undefined });
  event.at = new Date(fillwatch.now() * 1000);
  const receipt = venue.reporter.report(event);
  event.inputAmount = 1n;
  expect(await receipt).toMatchObject({ status: 'recorded' });
  expect((await venue.order(event.orderId)).opening.inputAmount).toBe(`1${'0'.repeat(30)}`);
});

test('malformed and oversized events are dropped aloud, and take nothing with them', async () => {
  const { fillwatch, venue, statuses, acme } = await start();
  const circular = acme.open();
  circular.self = circular;
  const bad = [
    acme.open(ARBITRUM, { at: Date.now() }),
    acme.open(ARBITRUM, { memo: 'x'.repeat(1024 * 1024) }),
    circular,
    undefined,
    // Only the server can tell, and it names no more than twenty at a time.
    ...repeat(25, () => acme.open(ARBITRUM, { at: fillwatch.now() + HOUR })),
  ];
  expect(await statuses(bad.flatMap((event) => [event, acme.open()]))).toEqual(
    bad.flatMap(() => ['malformed', 'recorded']),
  );
  expect(venue.drops.map(({ event }) => event)).toEqual(bad);
  expect(venue.drops.slice(0, 5).map(({ message }) => message)).toEqual([
    expect.stringContaining('at: looks like Unix milliseconds'),
    'event: must be at most 1 MB',
    expect.stringContaining('cannot be written as JSON'),
    'event: is required',
    expect.stringMatching(/^at: is in the future/),
  ]);
});

test('counts nothing twice and keeps the order when answers are lost', async () => {
  const retries = [];
  const { proxy, venue, report, acme } = await start({ onRetry: (_, failures) => retries.push(failures) });
  const faults = [down, (_, response, forward) => forward().then(() => response.destroy())];
  proxy.fault = (...exchange) => faults.shift()?.(...exchange);
  const events = acme.filled(60);
  await report(events);
  expect(proxy.requests.map(({ body }) => body.events[0])).toEqual([events[0], events[0], events[0], events[100]]);
  expect(retries).toEqual([1, 2]);
  expect((await acme.reliability()).solver).toMatchObject({ orders: 60, misses: 0 });
  expect(venue.drops).toEqual([]);
});

test('honours Retry-After', async () => {
  const { proxy, statuses, acme } = await start();
  proxy.fault = (_, response) => proxy.requests.length === 1 && answer(response, 429, {}, { 'retry-after': '1' });
  expect(await statuses([acme.open()])).toEqual(['recorded']);
  expect(proxy.requests[1].at - proxy.requests[0].at).toBeGreaterThanOrEqual(1000);
});

test('a full buffer refuses the newest, and a producer that waits for room loses nothing', async () => {
  const { venue, statuses, acme } = await start({ maxBuffered: 4 });
  expect(await statuses(repeat(5, () => acme.open()))).toEqual([...repeat(4, () => 'recorded'), 'buffer_full']);
  for (const event of acme.filled(10)) {
    await venue.reporter.room();
    void venue.reporter.report(event);
  }
  await venue.reporter.flush();
  expect(venue.reporter.buffered).toBe(0);
  expect(venue.drops).toHaveLength(1);
  expect((await acme.reliability()).solver.orders).toBe(14);
});

test('the buffer is bounded in bytes too', async () => {
  const { venue, acme } = await start();
  const memo = 'x'.repeat(1_000_000);
  for (let i = 0; i < 70; i++) void venue.reporter.report(acme.open(ARBITRUM, { memo }));
  expect(venue.drops.map(({ cause }) => cause)).toEqual(repeat(3, () => 'buffer_full'));
});

test('backfill starts no pause', async () => {
  const { report, acme } = await start({ backfill: true });
  await report(acme.missed(5));
  expect((await acme.reliability()).solver).toMatchObject({ misses: 5, status: 'active' });
});

test('close sends what is buffered, and refuses more', async () => {
  const { venue, statuses, acme } = await start();
  const before = statuses(acme.filled(1));
  await venue.close();
  expect(await before).toEqual(['recorded', 'recorded']);
  expect(await statuses([acme.open()])).toEqual(['undelivered']);
});

test.each([
  ['down', down],
  ['silent', () => true],
])('close hands back every event when Fillwatch stays %s', async (_, fault) => {
  const { proxy, venue, report, acme } = await start();
  proxy.fault = fault;
  const events = acme.filled(75);
  void report(events);
  await venue.close(50);
  expect(venue.drops).toMatchObject(events.map((event) => ({ cause: 'undelivered', event })));
});

test('gives up when told to, and carries on once Fillwatch is back', async () => {
  const { proxy, statuses, acme } = await start({ giveUpAfterMs: 300 });
  proxy.fault = down;
  expect(await statuses(acme.filled(1))).toEqual(['undelivered', 'undelivered']);
  proxy.fault = undefined;
  expect(await statuses([acme.open()])).toEqual(['recorded']);
});

test('a key that has never worked is given up at once', async () => {
  const { venue, statuses, sizes, acme } = await start({ key: 'wrong' });
  expect(await statuses([acme.open()])).toEqual(['undelivered']);
  expect(venue.drops[0].message).toMatch(/^x-api-key/);
  expect(sizes()).toEqual([1]);
});

test.each([
  ['no listener', undefined, 'An event was dropped (malformed)'],
  ['a listener that throws', () => JSON.parse('{'), 'A listener failed'],
  ['a listener that rejects', () => Promise.reject(new Error('No')), 'A listener failed'],
])('with %s a drop becomes a process warning', async (_, onDrop, text) => {
  const { statuses, acme } = await start({ onDrop });
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  expect(await statuses([{}, acme.open()])).toEqual(['malformed', 'recorded']);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining(text), 'FillwatchWarning');
  warn.mockRestore();
});

test("an RPC's error of any length is still reported", async () => {
  const { report, acme } = await start();
  const offer = acme.offer();
  const [, receipt] = await report([offer, acme.answer(offer, 'failed', 0, { detail: 'e'.repeat(3_000_000) })]);
  expect(receipt.reason).toBe('failed_on_chain');
});
