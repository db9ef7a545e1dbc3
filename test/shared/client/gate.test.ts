import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { ARBITRUM, BASE, HOUR } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, startStub, venueOf } from './support.ts';

const lastLook = { swapTimeoutSeconds: 10, makerSigner: 1, makers: [] };

async function start(options = {}) {
  const fillwatch = await startFillwatch();
  const proxy = await startProxy(fillwatch);
  const venue = venueOf(fillwatch, { url: proxy.url, ...options });
  return { fillwatch, proxy, venue, gate: venue.gate, acme: await fillwatch.solver() };
}
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

test('polls with the ETag, and learns of a pause by itself', async () => {
  const { fillwatch, proxy, gate, acme } = await start({ pollMs: 10 });
  await gate.start();
  await eventually(() => expect(proxy.requests[1]?.status).toBe(304));
  expect(gate.skipReason('acme', [ARBITRUM])).toBeUndefined();
  await fillwatch.report(acme.filled(30, BASE), acme.missed(3));
  await eventually(() => expect(gate.skipReason('acme', [42161])).toBe('paused'));
  expect(gate.skipReason('acme', [BASE])).toBeUndefined();
});

test("a segment's pause binds only where that segment is named", async () => {
  const { fillwatch, gate, acme } = await start();
  await fillwatch.report(acme.filled(30), acme.missed(3, ARBITRUM, { segment: 'large' }));
  await gate.start();
  const quotes = [{ quoteId: 'q', solverId: 'acme', amount: 1n }];
  const answers = (segment) => [
    gate.skipReason('acme', [BASE], segment),
    gate.select({ destinationChains: [BASE], segment, quotes }).winner,
  ];
  expect(answers('Large')).toEqual(['paused', null]);
  for (const segment of [undefined, null, 'small']) expect(answers(segment)).toEqual([undefined, 'q']);
  expect(() => gate.select({ destinationChains: [BASE], segment: '', quotes })).toThrow('segment: must be 1 to 32');
});

test('without Fillwatch a pause ends on time, and the age shows', async () => {
  const { fillwatch, proxy, gate, acme } = await start();
  await fillwatch.report(acme.missed(3));
  await gate.start();
  proxy.fault = down;
  await fillwatch.wait(HOUR - 1);
  await expect(gate.refresh()).rejects.toThrow('Down');
  expect([gate.skipReason('acme', [ARBITRUM]), gate.ageMs]).toEqual(['paused', 3_599_000]);
  await fillwatch.wait(1);
  expect(gate.skipReason('acme', [ARBITRUM])).toBeUndefined();
  proxy.fault = undefined;
  await gate.refresh();
  expect(gate.ageMs).toBe(0);
});

test('before the first snapshot nobody is benched', async () => {
  const errors = [];
  const { proxy, gate } = await start({ pollMs: 10, onPollError: (error) => errors.push(error) });
  expect(() => gate.maker('acme')).toThrow('call gate.start()');
  proxy.fault = down;
  await gate.start();
  expect(errors[0].status).toBe(503);
  expect([gate.ageMs, gate.maker('acme').status]).toEqual([Number.POSITIVE_INFINITY, 'prod']);
  expect(gate.select({ destinationChains: [1], quotes: [{ quoteId: 'q', solverId: 'acme', amount: 1n }] })).toEqual({
    winner: 'q',
    skipped: [],
    blackouts: [],
  });
  proxy.fault = undefined;
  await eventually(() => expect(gate.maker('acme').status).toBe('offline'));
});

test('a wrong key fails the start', async () => {
  const { gate } = await start({ key: 'wrong' });
  await expect(gate.start()).rejects.toMatchObject({ status: 401 });
  expect(() => gate.maker('acme')).toThrow('call gate.start()');
});

test.each([
  [200, '<h1>Back soon</h1>'],
  [200, '{"status":"maintenance"}'],
  [302, ''],
])('a maintenance page of %i %s does not fail the start', async (status, body) => {
  const { proxy, gate } = await start({ pollMs: 10 });
  proxy.fault = (_, response) => response.writeHead(status).end(body);
  await gate.start();
  expect([gate.failing, gate.maker('acme').status]).toEqual([true, 'prod']);
  proxy.fault = undefined;
  await eventually(() => expect(gate.maker('acme').status).toBe('offline'));
});

test("a gateway's 404 fails the start, as a wrong path", async () => {
  const { proxy, gate } = await start();
  proxy.fault = (_, response) => answer(response, 404, { message: 'Not Found' });
  await expect(gate.start()).rejects.toMatchObject({ status: 404 });
});

test('an answer that is no snapshot leaves the last one standing', async () => {
  const { fillwatch, proxy, gate, acme } = await start();
  await fillwatch.report(acme.missed(3));
  await gate.start();
  proxy.fault = (_, response) => answer(response, 200, { solvers: [{}] });
  await expect(gate.refresh()).rejects.toThrow("did not answer with Fillwatch's restrictions");
  expect(gate.skipReason('acme', [ARBITRUM])).toBe('paused');
});

test('a slow poll does not overwrite a later one', async () => {
  const { fillwatch, proxy, gate, acme } = await start();
  let release;
  proxy.fault = (_, response) => {
    release = () => answer(response, 200, { solvers: [], blackouts: [], lastLook });
    proxy.fault = undefined;
    return true;
  };
  const slow = gate.refresh();
  await eventually(() => expect(release).toBeDefined());
  await fillwatch.report(acme.missed(3));
  await gate.refresh();
  release();
  await slow;
  expect(gate.skipReason('acme', [ARBITRUM])).toBe('paused');
});

test('a lease runs out only when a poll says so', async () => {
  const { fillwatch, gate, acme } = await start();
  await fillwatch.report(acme.stream('connected', 'main', { leaseSeconds: 30 }));
  await gate.start();
  await fillwatch.wait(29);
  await fillwatch.report(acme.stream('heartbeat'));
  await fillwatch.wait(2);
  expect([gate.maker('acme').status, gate.skipReason('acme', [1])]).toEqual(['prod', undefined]);
  await gate.refresh();
  await fillwatch.wait(30);
  // The restrictions have not changed, so it is a 304 that tells.
  await gate.refresh();
  expect([gate.maker('acme').status, gate.skipReason('acme', [1])]).toEqual(['offline', 'offline']);
});

test.each(['before', 'during'])('a gate started %s an outage gives heartbeats ten seconds after it', async (when) => {
  const errors = [];
  const { fillwatch, proxy, gate, acme } = await start({ pollMs: 10, onPollError: (error) => errors.push(error) });
  await fillwatch.report(acme.stream('connected', 'main', { leaseSeconds: 30 }));
  if (when === 'before') await gate.start();
  proxy.fault = down;
  await gate.start();
  await eventually(() => expect(errors).not.toEqual([]));
  await fillwatch.wait(120);
  proxy.fault = undefined;
  await eventually(() => expect(gate.ageMs).toBe(0));
  expect([(await acme.maker()).status, gate.maker('acme').status]).toEqual(['offline', 'prod']);
  await fillwatch.wait(10);
  await eventually(() => expect(gate.maker('acme').status).toBe('offline'));
});

test.each([
  ['ten minutes behind', 600_000],
  ['ten minutes ahead', -600_000],
  ['right', 0],
])("a machine whose clock is %s ends pauses by the server's", async (_, skew) => {
  const pause = (solverId, ms) => ({ solverId, scopes: [{ scope: 'solver', pausedUntil: Date.now() + skew + ms }] });
  const { url } = await startStub((_, response) => {
    const date = new Date(Date.now() + skew).toUTCString();
    answer(
      response,
      200,
      { solvers: [pause('running', 300_000), pause('over', -300_000)], blackouts: [], lastLook },
      { date },
    );
  });
  const { gate } = venueOf({ url, keys: { venue: 'key' } }, { now: undefined });
  await gate.start();
  expect([gate.skipReason('running', [1]), gate.skipReason('over', [1])]).toEqual(['paused', undefined]);
  expect(gate.ageMs).toBeLessThan(300_000);
});

test('polling and a lease do not keep a process alive, and an unsent event does', async () => {
  const { fillwatch, proxy, acme } = await start();
  const order = acme.open();
  let failures = 2;
  proxy.fault = (request, response) => request.method === 'POST' && failures-- > 0 && down(request, response);
  const script = `
    import { VenueClient } from './shared/client/index.ts';
    const venue = new VenueClient({ url: '${proxy.url}', key: process.env.KEY });
    await venue.gate.start();
    venue.lease({ solverId: 'acme' });
    venue.reporter.report(${JSON.stringify(order)});`;
  const env = { ...process.env, KEY: fillwatch.keys.venue };
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
  await promisify(execFile)(process.execPath, args, { env, timeout: 120_000 });
  expect((await acme.get(`/orders/${order.orderId}`)).outcome).toBe('pending');
});
