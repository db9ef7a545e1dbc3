import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { VenueClient } from '../../../shared/client/index.ts';

/** A server on loopback for the length of the test. `handle` gets each request with its body read. */
export async function startStub(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const { method, url: path, headers } = request;
    const seen = { method, path, headers, raw, body: raw ? JSON.parse(raw) : undefined, at: performance.now() };
    requests.push(seen);
    await handle(seen, response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const answer = (response, status, body, headers = {}) =>
  response.writeHead(status, headers).end(JSON.stringify(body));

/**
 * A proxy in front of a real Fillwatch. While `fault` is set it is asked first, and may answer instead by returning
 * something. `forward` lets it have the request take effect all the same.
 */
export async function startProxy(fillwatch) {
  const proxy = await startStub(async (request, response) => {
    const { method, path, headers, raw } = request;
    const kept = Object.entries(headers).filter(([name]) => name === 'x-api-key' || name === 'if-none-match');
    const forward = () => fetch(fillwatch.url + path, { method, headers: kept, body: raw || undefined });
    if (await proxy.fault?.(request, response, forward)) return;
    const upstream = await forward().catch(() => new Response(null, { status: 502 }));
    request.status = upstream.status;
    const etag = upstream.headers.get('etag');
    response.writeHead(upstream.status, etag ? { etag } : {}).end(await upstream.text());
  });
  return proxy;
}

export const down = (_, response) => answer(response, 503, { message: 'Down' });

/** A client on the server's manual clock, which polls only when told to. It collects what it drops. */
export function venueOf(fillwatch, options = {}) {
  const drops = [];
  const venue = new VenueClient({
    url: fillwatch.url,
    key: fillwatch.keys.venue,
    now: () => fillwatch.context.clock.now(),
    pollMs: 3_600_000,
    onDrop: (dropped, event) => drops.push({ ...dropped, event }),
    onRetry() {},
    onPollError() {},
    ...options,
  });
  onTestFinished(() => venue.close(1));
  return Object.assign(venue, { drops });
}

export const bytes32 = (hex) => `0x${hex.replace(/^0x/, '').padStart(64, '0')}`;

export const exclusiveContext = (solver, until) =>
  `0xe0${bytes32(solver).slice(2)}${until.toString(16).padStart(8, '0')}`;

export const outputOf = (fields = {}) => ({
  oracle: bytes32('0a'),
  settler: bytes32('0b'),
  chainId: '42161',
  token: bytes32('ab'.repeat(20)),
  amount: '990',
  recipient: bytes32('cd'.repeat(20)),
  callbackData: '0x',
  context: '0x',
  ...fields,
});

export const standardOrderOf = (outputs, fields = {}) => ({
  originChainId: '1',
  fillDeadline: 4_000_000_000,
  inputs: [['17', '1000']],
  outputs,
  ...fields,
});
