import { expect, test, vi } from 'vitest';
import { ARBITRUM, BASE, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, venueOf } from './support.ts';

// The waits between tries have a test of their own, and would make these take minutes.
vi.mock('../../../shared/client/backoff.ts', async (original) => ({ ...(await original()), backoff: () => 5 }));

async function start(options = {}) {
  const fw = await startFillwatch();
  const proxy = await startProxy(fw);
  const retries = [];
  const venue = venueOf(fw, { url: proxy.url, onRetry: (error) => retries.push(error.message), ...options });
  const statuses = (...events) =>
    Promise.all(
      events.flat().map((event) => venue.reporter.report(event).then(({ cause, status }) => cause ?? status)),
    );
  const indexed = (chain) => ({ type: 'chain.indexed', chain, at: fw.now() });
  const progress = async () =>
    Object.fromEntries((await fw.admin('GET', '/chains')).data.map(({ chain, lagSeconds }) => [chain, lagSeconds]));
  const { table } = fw.context;
  const write = table.write.bind(table);
  /** Makes the table refuse every write to an order, until the returned function is called. */
  function failOn({ orderId }) {
    table.write = (actions) =>
      actions.some(({ put }) => put?.pk === `order#${orderId}`) ? Promise.reject(new RangeError('No')) : write(actions);
    return () => Object.assign(table, { write });
  }
  return { fw, proxy, venue, retries, statuses, indexed, progress, failOn, acme: await fw.solver() };
}

test('an event that fails for a while lets the others by, and its receipt says that it was stored', async () => {
  let repair;
  const { fw, venue, statuses, indexed, failOn, acme } = await start({
    onRetry: (_, tries) => tries === 3 && repair(),
  });
  const [order, fill] = acme.filled(1);
  await fw.report(order);
  repair = failOn(order);
  expect(await statuses(fill, acme.filled(75), indexed(ARBITRUM))).toEqual(repeat(152, () => 'recorded'));
  expect([(await venue.order(order.orderId)).outcome, venue.drops]).toEqual(['filled', []]);
});

test('a fill that always fails is dropped, and holds back only its own chain, until it can be stored', async () => {
  const { fw, venue, retries, statuses, indexed, progress, failOn, acme } = await start();
  const [order, fill] = acme.filled(1);
  await fw.report(order, indexed(ARBITRUM));
  await fw.wait(30);
  const repair = failOn(order);
  expect(await statuses(fill, indexed(ARBITRUM), indexed(BASE))).toEqual(['undelivered', 'undelivered', 'recorded']);
  expect(retries[0]).toBe('The event is not stored, since something went wrong inside Fillwatch');
  await fw.wait(30);
  expect(await statuses(indexed(ARBITRUM), indexed(BASE))).toEqual(['undelivered', 'recorded']);
  expect([await progress(), venue.reporter.buffered]).toEqual([{ [ARBITRUM]: 60, [BASE]: 0 }, 0]);

  repair();
  await fw.wait(20 * MINUTE);
  expect(await statuses(indexed(ARBITRUM))).toEqual(['recorded']);
  expect((await venue.order(order.orderId)).outcome).toBe('filled');
  expect(venue.drops.map(({ event }) => event.type)).toEqual(['output.filled', 'chain.indexed', 'chain.indexed']);
});

test('a failing fill of an order that is not opened holds back no chain', async () => {
  const { statuses, indexed, failOn, acme } = await start();
  const [order, fill] = acme.filled(1);
  failOn(order);
  expect(await statuses(order, fill)).toEqual(['undelivered', 'undelivered']);
  expect(await statuses(indexed(ARBITRUM))).toEqual(['recorded']);
});

test.each([
  ['undelivered', { giveUpAfterMs: 0 }, down],
  ['buffer_full', { maxBuffered: 1 }, undefined],
])('fills that were dropped as %s go ahead of the next progress, and make no miss', async (cause, options, fault) => {
  const { fw, proxy, statuses, indexed, acme } = await start(options);
  const orders = repeat(40, () => acme.open());
  await fw.report(orders, indexed(ARBITRUM));
  proxy.fault = fault;
  const [, ...fills] = await statuses(
    acme.open(BASE),
    orders.map((order) => acme.fill(order)),
  );
  expect(fills).toEqual(repeat(40, () => cause));
  proxy.fault = undefined;
  await fw.wait(20 * MINUTE);
  expect(await statuses(indexed(ARBITRUM))).toEqual(['recorded']);
  await fw.wait(2 * MINUTE);
  expect((await acme.get('/orders?outcome=filled')).data).toHaveLength(40);
  expect(await acme.chain()).toMatchObject({ orders: 40, misses: 0 });
});

/** Fills a buffer of 200 with openings, and has it drop 450 fills that are dated a minute later. */
async function overflowed() {
  const started = await start({ maxBuffered: 200 });
  const { fw, proxy, statuses, acme } = started;
  const orders = repeat(450, () => acme.open());
  await fw.wait(MINUTE);
  const buffered = statuses(orders.slice(0, 199), { type: 'chain.indexed', chain: BASE, at: fw.now() - 1 });
  const dropped = statuses(orders.map((order) => acme.fill(order, { at: fw.now() })));
  /** The type and number of the events in each request that Fillwatch took. */
  const stored = () =>
    proxy.requests
      .filter(({ status }) => status === 200)
      .map(({ body: { events } }) => [events[0].type, events.length]);
  expect(await dropped).toEqual(repeat(450, () => 'buffer_full'));
  return { ...started, buffered, stored };
}

test('after an overflow the buffer goes first, live events take turns with the dropped fills, and progress waits', async () => {
  const { statuses, indexed, buffered, stored, acme } = await overflowed();
  await buffered;
  const progress = statuses(indexed(ARBITRUM));
  await statuses(acme.stream('connected'));
  await statuses(acme.offer());
  expect(await progress).toEqual(['recorded']);
  expect(stored()).toEqual([
    ['order.opened', 100],
    ['order.opened', 99],
    ['output.filled', 100],
    ['chain.indexed', 1],
    ['output.filled', 100],
    ['stream.connected', 1],
    ['output.filled', 100],
    ['swap.offered', 1],
    ['output.filled', 100],
    ['output.filled', 50],
    ['chain.indexed', 1],
  ]);
});

test('a steady flow of live events and progress does not starve the dropped fills', async () => {
  const { proxy, venue, statuses, indexed, buffered, acme } = await overflowed();
  await buffered;
  proxy.fault = () => void statuses(acme.open(), indexed(BASE));
  expect(await statuses(indexed(ARBITRUM))).toEqual(['recorded']);
  expect(venue.drops).toHaveLength(450);
});

test.each([
  ['a proxy limits bodies', ({ raw }) => raw.includes('filled') && raw.length > 8192, 413],
  ['one of their requests fails', (_, count) => count === 5, 503],
])('every dropped fill is stored ahead of progress though %s', async (_, isRefused, status) => {
  const { proxy, statuses, indexed, buffered } = await overflowed();
  proxy.fault = (request, response) => isRefused(request, proxy.requests.length) && answer(response, status, {});
  await buffered;
  expect(await statuses(indexed(ARBITRUM))).toEqual(['recorded']);
  const taken = proxy.requests.filter((request) => request.status === 200 && request.body);
  const events = taken.flatMap(({ body }) => body.events);
  expect(events.filter(({ type }) => type === 'output.filled')).toHaveLength(450);
  expect(events.at(-1)).toEqual(indexed(ARBITRUM));
});

test('closing waits for the dropped fills that are being sent again', async () => {
  const { venue, stored } = await overflowed();
  await venue.close();
  expect(stored().at(-1)).toEqual(['output.filled', 50]);
});

test('a fill whose order was not opened holds back its chain once it is', async () => {
  const { proxy, statuses, indexed, acme } = await start({ giveUpAfterMs: 0 });
  const [order, fill] = acme.filled(1);
  proxy.fault = (request, response) => request.raw.includes('output.filled') && down(request, response);
  expect([await statuses(fill), await statuses(indexed(ARBITRUM))]).toEqual([['undelivered'], ['recorded']]);
  expect(await statuses(order, indexed(ARBITRUM))).toEqual(['recorded', 'undelivered']);
});

test('a dropped fill that is reported again is recorded, and then not sent a third time', async () => {
  const { proxy, statuses, indexed, acme } = await start({ giveUpAfterMs: 0 });
  const [, fill] = acme.filled(1);
  proxy.fault = down;
  await statuses(fill);
  proxy.fault = undefined;
  expect(await statuses(fill, indexed(ARBITRUM))).toEqual(['recorded', 'recorded']);
  expect(proxy.requests.filter(({ raw }) => raw.includes('output.filled'))).toHaveLength(2);
});

test('no progress passes a dropped fill whose chain cannot be found out', async () => {
  const { fw, proxy, statuses, indexed, progress, acme } = await start({ giveUpAfterMs: 0 });
  const [order, fill] = acme.filled(1);
  await fw.report(order);
  proxy.fault = (request, response) => !request.raw.includes('chain.indexed') && down(request, response);
  await statuses(fill);
  expect([await statuses(indexed(ARBITRUM)), await progress()]).toEqual([['undelivered'], {}]);
});

test('an event that only the service finds invalid is dropped, and takes nothing with it', async () => {
  const { fw, proxy, statuses, acme } = await start();
  const { body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [{}] });
  proxy.fault = ({ raw }, response) => raw.includes('poison') && answer(response, 400, body);
  const events = [acme.open(), acme.open(ARBITRUM, { memo: 'poison' }), acme.open()];
  expect(await statuses(events)).toEqual(['recorded', 'malformed', 'recorded']);
});

test.each([
  [200, '<h1>Back soon</h1>'],
  [200, '{"results":[]}'],
  [302, ''],
  [400, '{"message":"events[0].at: no"}'],
  [401, '<h1>Sign in</h1>'],
  [403, '{"message":"Forbidden"}'],
  [404, '{"message":"Not Found"}'],
  [413, 'Too large'],
])('a first answer of %i %s, which is not Fillwatch’s, loses nothing and keeps the order', async (status, body) => {
  const { proxy, statuses, acme } = await start();
  proxy.fault = (_, response) => proxy.requests.length === 1 && response.writeHead(status).end(body);
  const events = acme.filled(60);
  expect(await statuses(events)).toEqual(repeat(120, () => 'recorded'));
  expect(proxy.requests.slice(1).flatMap((request) => request.body.events)).toEqual(events);
});

test.each([400, 403, 413])('an event that a proxy always refuses with %i is dropped as others pass', async (status) => {
  const { proxy, venue, statuses, acme } = await start();
  proxy.fault = ({ raw }, response) => raw.includes('poison') && answer(response, status, { message: 'No' });
  const poisoned = statuses(acme.open(ARBITRUM, { memo: 'poison' }));
  while (venue.drops.length === 0) expect(await statuses(acme.open())).toEqual(['recorded']);
  expect(await poisoned).toEqual(['undelivered']);
});

test.each([400, 403])('a proxy that refuses everything with %i for a long while loses nothing', async (status) => {
  const { proxy, statuses, acme } = await start();
  const refusal = { statusCode: status, error: 'Refused', message: 'events[0].at: no' };
  proxy.fault = (_, response) => proxy.requests.length <= 60 && answer(response, status, refusal);
  expect(await statuses(acme.filled(1))).toEqual(['recorded', 'recorded']);
});

test('a key that is refused after it has worked keeps the buffer, and says so', async () => {
  const { fw, proxy, venue, retries, statuses, acme } = await start();
  await statuses(acme.open());
  const refusal = await fw.call('revoked', 'GET', '/api/v1/restrictions');
  proxy.fault = (_, response) => proxy.requests.length <= 3 && answer(response, refusal.status, refusal.body);
  expect(await statuses(acme.filled(1))).toEqual(['recorded', 'recorded']);
  expect([retries, venue.drops]).toEqual([[refusal.body.message, refusal.body.message], []]);
});

test('an event dated a few minutes ahead waits for its time, and lets the others by', async () => {
  const { fw, venue, statuses, acme } = await start();
  const early = statuses(acme.open(ARBITRUM, { at: fw.now() + 8 * MINUTE }));
  expect(await statuses(acme.open())).toEqual(['recorded']);
  expect(venue.reporter.buffered).toBe(1);
  await fw.wait(3 * MINUTE);
  expect([await early, venue.drops]).toEqual([['recorded'], []]);
}, 60_000);

test('a steady flow of events that are dated ahead starves none that is not', async () => {
  const { fw, proxy, venue, statuses, acme } = await start();
  const reportAhead = () => void venue.reporter.report(acme.open(ARBITRUM, { at: fw.now() + 8 * MINUTE }));
  proxy.fault = reportAhead;
  reportAhead();
  expect(await statuses(acme.filled(1))).toEqual(['recorded', 'recorded']);
});

test('a fill that an outage dropped is sent again with the next event, though a proxy refuses another', async () => {
  const { fw, proxy, venue, statuses, acme } = await start({ giveUpAfterMs: 50 });
  const [[good, fill], [refused, poison]] = [acme.filled(1), acme.filled(1, BASE, { orderId: 'poison' })];
  await fw.report(good, refused);
  proxy.fault = down;
  expect(await statuses(poison, fill)).toEqual(['undelivered', 'undelivered']);
  proxy.fault = ({ raw }, response) => raw.includes('poison') && answer(response, 403, { message: 'No' });
  expect(await statuses(acme.open())).toEqual(['recorded']);
  await vi.waitFor(async () => expect((await venue.order(good.orderId)).outcome).toBe('filled'), { timeout: 60_000 });
});
