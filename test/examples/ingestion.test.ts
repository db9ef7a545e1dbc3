import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectMaker } from '../../examples/ingestion.ts';
import { everyItem, VenueClient } from '../../shared/client/index.ts';
import { start as command, scratch } from '../cli/command.ts';
import { down, startProxy, venueOf } from '../shared/client/support.ts';
import { startFillwatch } from '../support/fillwatch.ts';
import { CHANGED, OFFERED, SIGNED } from '../support/transactions.ts';

async function start({ sign = async () => SIGNED, failure } = {}) {
  const fillwatch = await startFillwatch({ policy: { breaker: { enabled: true } } });
  const venue = venueOf(fillwatch);
  await venue.gate.start();
  const landed = [];
  const land = async (transaction) => (failure ? Promise.reject(failure) : void landed.push(transaction));
  const connect = () => connectMaker({ fillwatch: venue, land, lastLookMs: 20 }, 'acme', { sign });
  const sync = () => venue.reporter.flush().then(() => venue.gate.refresh());
  return { fillwatch, venue, landed, connect, sync, maker: connect() };
}

test('connect, quote, offer, submit, confirm, disconnect', async () => {
  const { venue, landed, sync, maker } = await start();
  expect(maker.quote()).toEqual({ updateType: 'UPDATE_TYPE_UPDATED' });
  const { httpStatus, swapId } = await maker.swap(OFFERED);
  await sync();
  expect([httpStatus, landed, (await venue.swap(swapId)).outcome]).toEqual([200, [SIGNED], 'filled']);

  await maker.disconnect();
  await sync();
  expect(maker.quote().statusMessage).toMatch(/^Rejected: swap streaming is offline/);
});

test("a wait that ends before the maker's own time-out is known does not count against it", async () => {
  const fillwatch = await startFillwatch();
  const proxy = await startProxy(fillwatch);
  proxy.fault = (request, response) => request.method === 'GET' && down(request, response);
  const venue = venueOf(fillwatch, { url: proxy.url });
  await venue.gate.start();
  const maker = connectMaker({ fillwatch: venue, lastLookMs: 1 }, 'acme', { sign: () => new Promise(() => {}) });
  const { swapId } = await maker.swap(OFFERED);
  await venue.reporter.flush();
  expect(await fillwatch.venue('GET', `/swaps/${swapId}`)).toMatchObject({ outcome: 'excluded', reason: 'withdrawn' });
});

test('a failure on chain does not count', async () => {
  const { venue, sync, maker } = await start({ failure: new Error('Slippage') });
  const { swapId } = await maker.swap(OFFERED);
  await sync();
  expect(await venue.swap(swapId)).toMatchObject({ outcome: 'excluded', failed: { detail: 'Error: Slippage' } });
});

test('a changed transaction never lands, and its maker is offline until it reconnects', async () => {
  const { fillwatch, landed, connect, sync, maker } = await start({
    sign: async () => CHANGED,
  });
  expect([(await maker.swap(OFFERED)).result, landed]).toEqual(['tampered', []]);
  expect(await maker.swap(OFFERED)).toEqual({ httpStatus: 500, result: 'offline' });
  await fillwatch.wait(1);
  const again = connect();
  expect(again.quote().updateType).toBe('UPDATE_TYPE_UPDATED');
  await sync();
  expect(again.quote().updateType).toBe('UPDATE_TYPE_UPDATED');
});

test.each([
  ['stays silent', () => new Promise(() => {})],
  ['breaks its stream', () => Promise.reject(new Error('Reset'))],
])('a maker that %s ten times is suspended for ten minutes', async (_, sign) => {
  const { fillwatch, sync, maker } = await start({ sign });
  for (let i = 0; i < 10; i++) expect((await maker.swap(OFFERED)).result).toBe('no_response');
  await sync();
  expect(maker.quote()).toMatchObject({
    updateType: 'UPDATE_TYPE_REJECTED',
    statusMessage: expect.stringMatching(/^Suspended/),
  });
  expect(await maker.swap(OFFERED)).toEqual({ httpStatus: 503, result: 'suspended' });
  await fillwatch.wait(600);
  expect(maker.quote().updateType).toBe('UPDATE_TYPE_UPDATED');
});

test('swaps go on while Fillwatch is killed and restarted, and are all counted afterwards', async () => {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const [url, key, data] = [`http://127.0.0.1:${port}`, 'an-operator-key-that-is-only-for-this-test', scratch('data')];
  async function serve() {
    const env = { OPERATOR_API_KEY: key, CIRCUIT_BREAKER_ENABLED: 'true' };
    const server = command(['serve', '--port', String(port), '--empty', '--data', data], env);
    const exited = once(server, 'exit');
    const kill = async () => {
      server.kill('SIGKILL');
      await exited;
    };
    onTestFinished(kill);
    await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), { timeout: 90_000 });
    return kill;
  }

  const kill = await serve();
  const fillwatch = new VenueClient({ url, key, onRetry() {}, onPollError() {}, onDrop() {} });
  onTestFinished(() => fillwatch.close(1));
  await fillwatch.gate.start();
  const replies = [];
  const connect = () =>
    connectMaker({ fillwatch, land: async () => '5VERv8' }, 'acme', { sign: async () => replies.shift() });
  async function swaps(maker, ...returned) {
    replies.push(...returned);
    const results = [];
    while (replies.length > 0) results.push((await maker.swap(OFFERED)).result);
    return results;
  }
  const [honest, confirmed] = [Array(10).fill(SIGNED), Array(10).fill('confirmed')];

  const first = connect();
  expect(await swaps(first, ...honest)).toEqual(confirmed);
  await kill();
  expect(await swaps(first, ...honest, OFFERED, CHANGED)).toEqual([...confirmed, 'not_signed', 'tampered']);
  expect(first.quote().updateType).toBe('UPDATE_TYPE_REJECTED');
  const second = connect();
  expect(await swaps(second, ...honest)).toEqual(confirmed);
  await serve();
  expect(await swaps(second, ...honest)).toEqual(confirmed);

  await fillwatch.reporter.flush();
  const reasons = {};
  for await (const { reason } of everyItem((page) => fillwatch.swaps('acme', page))) {
    reasons[reason] = (reasons[reason] ?? 0) + 1;
  }
  expect(reasons).toEqual({ confirmed: 40, not_signed: 1, tampered: 1 });
  expect((await fillwatch.reliability('acme')).maker).toMatchObject({ filled: 40, unfilled: 1, tampering: null });
}, 200_000);
