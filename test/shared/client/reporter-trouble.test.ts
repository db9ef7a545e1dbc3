import { expect, test, vi } from 'vitest';
import { damage, scopeKey } from '../../support/damage.ts';
import { ARBITRUM, BASE, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, venueOf } from './support.ts';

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
  const emptied = () => vi.waitFor(() => expect(venue.reporter.buffered).toBe(0), { timeout: 30_000 });
  const [acme, sick] = [await fw.solver(), await fw.solver('sick')];
  /** An order of a solver whose events then fail, until `repair` is called. */
  async function failing() {
    const order = sick.open();
    await fw.report(order);
    return { order, repair: await damage(fw.context, scopeKey('sick')) };
  }
  return { fw, proxy, venue, retries, statuses, indexed, progress, emptied, failing, acme, sick };
}

test('an event that always fails is set aside, with its chain’s progress, and both are stored once they can be', async () => {
  const { fw, venue, retries, statuses, indexed, progress, emptied, failing, acme, sick } = await start();
  const { order, repair } = await failing();
  expect(await statuses(sick.fill(order), acme.filled(75))).toEqual(['set_aside', ...repeat(150, () => 'recorded')]);
  expect(retries[0]).toBe('The event is not stored, since the item solver#sick / scope#solver is damaged');
  for (let i = 0; i < 3; i++) {
    await fw.wait(1);
    expect(await statuses(indexed(ARBITRUM), indexed(BASE))).toEqual(['set_aside', 'recorded']);
  }
  expect([await progress(), venue.reporter.buffered]).toEqual([{ [BASE]: 0 }, 2]);

  await repair();
  await emptied();
  expect(await progress()).toEqual({ [ARBITRUM]: 0, [BASE]: 0 });
  expect([(await venue.order(order.orderId)).outcome, venue.drops]).toEqual(['filled', []]);
}, 60_000);

test('events that are set aside make way when the buffer is full, and are handed back at the end', async () => {
  const { venue, statuses, failing, acme, sick } = await start({ maxBuffered: 3 });
  await failing();
  const lost = repeat(3, () => sick.open());
  await statuses(lost);
  expect(await statuses(acme.open())).toEqual(['recorded']);
  await venue.close();
  expect(venue.drops.map(({ cause }) => cause)).toEqual(['buffer_full', 'undelivered', 'undelivered']);
  expect(venue.drops.map(({ event }) => event)).toEqual(lost);
});

test('progress does not pass a fill that was dropped, until it is reported again', async () => {
  const { proxy, statuses, indexed, progress, emptied, acme } = await start({ giveUpAfterMs: 0 });
  const [order, fill] = acme.filled(1);
  await statuses(order);
  proxy.fault = down;
  expect(await statuses(fill)).toEqual(['undelivered']);
  proxy.fault = undefined;
  expect([await statuses(indexed(ARBITRUM)), await progress()]).toEqual([['set_aside'], {}]);
  await statuses(fill);
  await emptied();
  expect(await progress()).toEqual({ [ARBITRUM]: 0 });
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

test.each([400, 403, 413])(
  'an event that a proxy always refuses with %i lets the others by, and is kept',
  async (status) => {
    const { proxy, venue, statuses, emptied, acme } = await start();
    proxy.fault = ({ raw }, response) => raw.includes('poison') && answer(response, status, { message: 'No' });
    const before = statuses(acme.filled(3), acme.open(ARBITRUM, { memo: 'poison' }));
    expect(await statuses(acme.filled(2))).toEqual(repeat(4, () => 'recorded'));
    proxy.fault = undefined;
    await Promise.all([before, emptied()]);
    expect([(await acme.reliability()).solver.orders, venue.drops]).toEqual([6, []]);
  },
  60_000,
);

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
