import { expect, test, vi } from 'vitest';
import { DAY } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { answer, down, startProxy, venueOf } from './support.ts';

async function start() {
  const fillwatch = await startFillwatch();
  const proxy = await startProxy(fillwatch);
  const venue = venueOf(fillwatch, { url: proxy.url, retries: 0 });
  const { id, key } = await fillwatch.admin('POST', '/keys', { role: 'solver', solverId: 'acme' });
  expect(await venue.verifyKey(key)).toBe('acme');
  return { fillwatch, proxy, venue, id, key };
}

test.each([
  ['answers 503', down],
  ['never answers', () => true],
  ["is behind a proxy's page", (_, response) => response.writeHead(200).end('<h1>Back soon</h1>')],
  ["is behind a proxy's JSON", (_, response) => answer(response, 200, { status: 'maintenance' })],
  [
    "is behind a gateway whose errors have the shape of Fillwatch's",
    (_, response) => answer(response, 404, { statusCode: 404, error: 'Not Found', message: 'No upstream' }),
  ],
  [
    'is behind a gateway that wants a key of its own',
    (_, response) => answer(response, 401, { statusCode: 401, error: 'Unauthorized', message: 'x-api-key: no' }),
  ],
])('a verified key is accepted while Fillwatch %s', async (_, fault) => {
  const { proxy, venue, key } = await start();
  proxy.fault = fault;
  expect(await venue.verifyKey(key)).toBe('acme');
});

test('that lasts a day from its verification, and holds for no other key', async () => {
  const { fillwatch, proxy, venue, key } = await start();
  proxy.fault = down;
  await expect(venue.verifyKey(`${key}x`)).rejects.toMatchObject({ transient: true, code: undefined });
  await fillwatch.wait(DAY - 1);
  expect(await venue.verifyKey(key)).toBe('acme');
  await fillwatch.wait(1);
  await expect(venue.verifyKey(key)).rejects.toMatchObject({ transient: true });
});

test('a revoked key is refused, and no outage brings it back', async () => {
  const { fillwatch, proxy, venue, id, key } = await start();
  await fillwatch.admin('DELETE', `/keys/${id}`);
  expect(await venue.verifyKey(key)).toBeUndefined();
  proxy.fault = down;
  await expect(venue.verifyKey(key)).rejects.toMatchObject({ transient: true });
});

test('a revoked key stops although Fillwatch says so too late for the first caller', async () => {
  const { fillwatch, proxy, venue, id, key } = await start();
  await fillwatch.admin('DELETE', `/keys/${id}`);
  const call = venue.verifyKey(key);
  proxy.fault = async () => void (await call);
  expect(await call).toBe('acme');
  await vi.waitFor(() => expect(proxy.requests.at(-1).status).toBe(404), { timeout: 30_000 });
  proxy.fault = down;
  await vi.waitFor(() => expect(venue.verifyKey(key)).rejects.toMatchObject({ transient: true }), { timeout: 30_000 });
}, 90_000);

test("Fillwatch's refusal of the venue's own key is no outage", async () => {
  const { fillwatch, venue, key } = await start();
  const { id } = (await fillwatch.admin('GET', '/keys')).data.find(({ role }) => role === 'venue');
  await fillwatch.admin('DELETE', `/keys/${id}`);
  await expect(venue.verifyKey(key)).rejects.toMatchObject({ status: 401, code: 'unauthorized' });
});
