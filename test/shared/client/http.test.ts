import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { backoff } from '../../../shared/client/backoff.ts';
import { FillwatchError } from '../../../shared/client/error.ts';
import { Connection } from '../../../shared/client/http.ts';
import { answer, startStub } from './support.ts';

const key = 'fw_a-secret-key';
const failure = (call) => call.then(expect.unreachable, (error) => error);

test('sends the key, the query and the body, under a path prefix', async () => {
  const { url, requests } = await startStub((_, response) => answer(response, 200, { fine: true }));
  const connection = new Connection({ url: ` ${url}/stage/ `, key: `${key}\n` });
  const query = { note: 'a&b=c d', from: new Date(0), absent: undefined, none: null };

  expect(await connection.call('POST', '/x', { query, body: { amount: 2n ** 70n } })).toEqual({ fine: true });
  expect(requests).toMatchObject([
    {
      path: '/stage/x?note=a%26b%3Dc+d&from=1970-01-01T00%3A00%3A00.000Z',
      headers: { 'x-api-key': key },
      body: { amount: '1180591620717411303424' },
    },
  ]);
});

test("a refusal carries the server's status and messages, and is not repeated", async () => {
  const { url, requests } = await startStub((_, response) => answer(response, 400, { message: ['a: bad', 'b: bad'] }));
  const error = await failure(new Connection({ url, key }).call('GET', '/x'));
  expect(error).toBeInstanceOf(FillwatchError);
  expect(error).toMatchObject({ status: 400, messages: ['a: bad', 'b: bad'], transient: false });
  expect(requests).toHaveLength(1);
});

test.each([
  ['GET', 503, {}, 3],
  ['PUT', 500, {}, 3],
  ['POST', 503, {}, 1],
  ['DELETE', 502, {}, 1],
  ['POST', 429, {}, 3],
  ['POST', 503, { repeatable: true }, 3],
  ['PUT', 503, { repeatable: false }, 1],
])('%s answered %i with %o is sent %i times', async (method, status, options, times) => {
  const { url, requests } = await startStub((_, response) => answer(response, status, { message: 'No' }));
  await expect(new Connection({ url, key, retries: 2 }).call(method, '/x', options)).rejects.toMatchObject({ status });
  expect(requests).toHaveLength(times);
});

test('waits for Retry-After before it tries again', async () => {
  const { url, requests } = await startStub((_, response, count) =>
    answer(response, count === 1 ? 503 : 200, {}, { 'retry-after': '1' }),
  );
  await new Connection({ url, key }).call('GET', '/x');
  expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
});

test.each(['600', new Date(Date.now() + 3_000_000).toUTCString()])('fails rather than wait for %s', async (after) => {
  const { url, requests } = await startStub((_, response) => answer(response, 429, {}, { 'retry-after': after }));
  const error = await failure(new Connection({ url, key }).call('GET', '/x'));
  expect(error.retryAfterMs).toBeGreaterThanOrEqual(600_000);
  expect(requests).toHaveLength(1);
});

test('backoff grows, and stops at five seconds', () => {
  const error = new FillwatchError('Down');
  expect(backoff(1, error)).toBeLessThanOrEqual(200);
  expect(backoff(4, error)).toBeGreaterThanOrEqual(800);
  expect(backoff(5000, error)).toBeLessThanOrEqual(5000);
});

test.each([
  ['never answers', () => {}],
  ['stops in the middle of its answer', (_, response) => response.writeHead(200).write('{')],
])('times out on a server that %s', async (_, handle) => {
  const { url } = await startStub(handle);
  const error = await failure(new Connection({ url, key, timeoutMs: 50, retries: 0 }).call('GET', '/x'));
  expect(error).toMatchObject({ status: undefined, transient: true });
  expect(error.message).toContain('no answer within 50 ms');
});

test('follows no redirect', async () => {
  const elsewhere = await startStub((_, response) => answer(response, 200, {}));
  const { url } = await startStub((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
  await expect(new Connection({ url, key }).call('GET', '/x')).rejects.toThrow('a redirect');
  expect(elsewhere.requests).toEqual([]);
});

test("a page that is not Fillwatch's is an error, not an answer", async () => {
  const { url } = await startStub((_, response) => response.end('<html>'));
  await expect(new Connection({ url, key }).call('GET', '/x')).rejects.toThrow("HTTP 200: no answer of Fillwatch's");
});

test('the key shows in no error, and not in the connection', async () => {
  const { url } = await startStub(({ path }, response) =>
    path === '/echo' ? answer(response, 403, { message: `Refused ${key}` }) : response.destroy(),
  );
  const connection = new Connection({ url, key, retries: 0 });
  const shown = [
    connection,
    await failure(connection.call('GET', '/echo')),
    await failure(connection.call('GET', '/reset')),
    await failure((async () => new Connection({ url, key: `${key}\nmore` }))()),
  ];
  expect(shown[1].message).toBe('Refused [key]');
  expect(inspect(shown, { depth: 9, showHidden: true })).not.toContain(key);
});

test.each([
  [{ url: 'fillwatch.example.com' }, 'url: must be a URL'],
  [{ url: 'http://fillwatch.example.com' }, 'in the clear'],
  [{ url: 'https://me:secret@fillwatch.example.com' }, 'url: must have no user name'],
  [{ key: undefined }, 'key: is required'],
  [{ key: ' ' }, 'key: must be an API key'],
  [{ timeoutMs: 2 ** 31 }, 'timeoutMs:'],
])('refuses %o when it is made', (options, message) => {
  expect(() => new Connection({ url: 'https://fillwatch.example.com', key, ...options })).toThrow(message);
});
