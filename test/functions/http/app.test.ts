import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allEndpoints } from '../../../functions/service.ts';
import { errorAnswer } from '../../../shared/contract/answers.ts';
import { unavailable } from '../../../shared/errors.ts';
import { ARBITRUM, BASE, HOUR, MINUTE, RIVAL, randomHex, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

/** A service where `victim` has one of everything, and `acme` a little of its own. */
async function busyService(storage) {
  const fw = await startFillwatch({ storage, policy: { breaker: { enabled: true } } });
  const [victim, acme] = [await fw.solver('victim'), await fw.solver('acme')];
  const [orders, swaps] = [victim.missed(3), victim.unanswered(10)];
  const onVictimsQuote = acme.open(BASE, { quote: orders[0].quote });
  await fw.report(
    orders,
    swaps,
    victim.stream('connected'),
    acme.missed(3),
    acme.confirmed(1),
    onVictimsQuote,
    acme.open(BASE, { exclusiveFor: RIVAL }),
  );
  await fw.report({ type: 'chain.indexed', chain: BASE, at: fw.now() });
  const incident = await fw.admin('POST', '/incidents', { from: 1, to: 2, note: 'long ago' });
  const params = {
    solverId: 'victim',
    orderId: orders[0].orderId,
    swapId: swaps[0].swapId,
    pauseId: (await victim.pauses())[0].id,
    id: incident.id,
    chain: BASE,
    account: victim.address,
    email: victim.email,
  };
  const pathOf = ({ path }, values = params) =>
    path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name]));
  return { fw, victim, acme, params, pathOf, keys: { ...fw.keys, solver: acme.key } };
}

onBothTables('every route', (storage) => {
  test('opens to its own role alone, answers as its schema says, and shows a solver nothing of another', async () => {
    const { fw, keys, victim, params, pathOf } = await busyService(storage);
    const allowed = { operator: ['operator'], venue: ['venue', 'operator'], solver: ['solver'] };
    for (const endpoint of allEndpoints) {
      const call = (key) => fw.call(key, endpoint.method, pathOf(endpoint), endpoint.body ? {} : undefined);
      const name = `${endpoint.method} ${endpoint.path}`;
      expect([(await call()).status, (await call('fw_wrong')).status], name).toEqual([401, 401]);
      for (const [role, key] of Object.entries(keys)) {
        const { status, body } = await call(key);
        expect(
          allowed[endpoint.role].includes(role) ? [200, 204, 400, 404, 409] : [403],
          `${name} as ${role}`,
        ).toContain(status);
        if (status !== 204) expect((status === 200 ? endpoint.answer : errorAnswer).parse(body), name).toEqual(body);
        for (const secret of role === 'solver' ? ['victim', victim.address, params.orderId, params.swapId] : []) {
          expect(JSON.stringify(body), name).not.toContain(secret);
        }
      }
    }
  });

  test('takes hostile paths, queries and bodies without a 500', async () => {
    const { fw, keys, acme, params, pathOf } = await busyService(storage);
    const nasty = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 20 }),
      fc.constantFrom(
        '',
        '\u0000',
        '\ud800',
        '__proto__',
        '-1',
        '1e400',
        'x'.repeat(3000),
        '9'.repeat(400),
        '../..',
        '%',
        '0000-00-00T00:00Z',
      ),
    );
    const value = fc.oneof(
      nasty,
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(0, -1, 0.5, 2 ** 53, 1e308, 99_999_999_999, true, [], {}),
    );
    const order = acme.open(BASE, { txHash: '0x1' });
    const offer = acme.offer();
    const events = [
      order,
      acme.fill(order, { outputIndex: 0 }),
      offer,
      acme.answer(offer, 'failed', 1, { detail: 'x' }),
      acme.stream('connected', 's', { leaseSeconds: 9 }),
    ];
    const bodies = [
      { events, backfill: false },
      {
        destinationChains: [ARBITRUM],
        swapType: 'exact-input',
        quotes: [{ quoteId: 'q', solverId: 'acme', amount: '1' }],
      },
      {
        name: 'n',
        email: 'a@example.com',
        emailConfirmed: true,
        policy: { pauses: { windowSeconds: HOUR }, trials: { slots: 2 } },
      },
      { account: randomHex(20), chain: 1, note: 'n' },
      { account: randomHex(20), chain: 1, message: 'm', signature: '0x' },
      { role: 'solver', solverId: 'acme', name: 'n' },
      { chain: 1, solverId: 'acme', from: fw.now(), to: fw.now(), note: 'n' },
      { chain: 1, seconds: MINUTE, note: 'n' },
      { orderId: params.orderId, note: 'n' },
      { swapId: params.swapId, note: 'n' },
      { enabled: false, solverId: 'acme', note: 'n' },
      { url: 'http://127.0.0.1:1/' },
      { key: 'k' },
      { note: 'n' },
    ];
    /** The body with the field that `picks` leads to replaced. */
    function damaged(body, [pick, ...picks], replacement) {
      const names = typeof body === 'object' && body !== null ? Object.keys(body) : [];
      if (pick === undefined || names.length === 0) return replacement;
      const name = names[pick % names.length];
      return Object.assign(structuredClone(body), { [name]: damaged(body[name], picks, replacement) });
    }
    const text = (raw) => Buffer.from(raw).toString();
    const cursor = nasty.map((raw) => Buffer.from(`1:${raw}`).toString('base64url'));
    const query = fc.record(
      { limit: nasty, cursor: fc.oneof(nasty, cursor), from: nasty, chain: nasty, note: nasty },
      { requiredKeys: [] },
    );

    for (const endpoint of allEndpoints) {
      const valid = endpoint.body && bodies.find((body) => endpoint.body.safeParse(body).success);
      const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });
      await fc.assert(
        fc.asyncProperty(
          fc.option(nasty.map(text), { freq: 2 }),
          query,
          picks,
          value,
          async (inPath, fields, path, replacement) => {
            const values = inPath === null ? params : new Proxy({}, { get: () => inPath });
            const search = new URLSearchParams(Object.fromEntries(Object.entries(fields).slice(0, 1)));
            const body = endpoint.body && JSON.stringify(damaged(valid, path, replacement));
            const answer = await fw.call(
              keys[endpoint.role],
              endpoint.method,
              `${pathOf(endpoint, values)}?${search}`,
              body,
            );
            expect(answer.status, `${endpoint.path} ${fw.logs.at(-1)?.error?.stack}`).toBeLessThan(500);
          },
        ),
        { seed: 1, numRuns: endpoint.path.endsWith('/events') ? 400 : 20 },
      );
    }
  });
});

describe('bad input', () => {
  test.each([
    [/^events\[1\]\.at: .*milliseconds/, (s) => ({ events: [s.open(), { ...s.open(), at: Date.now() }] })],
    [
      /^events\[0\]\.fillDeadline: has no offset/,
      (s) => ({ events: [s.open(BASE, { fillDeadline: '2027-01-04T12:00:00' })] }),
    ],
    [/^events\[1\]\.at: .*5 minutes ahead/, (s, now) => ({ events: [s.open(), s.open(BASE, { at: now + 301 })] })],
    [/^events\[0\]\.outputs\[0\]\.chain: exceeds 2\^53/, (s) => ({ events: [s.open(9270000000000000)] })],
    [/^events\[0\]\.inputAmount: .*float/, (s) => ({ events: [s.open(BASE, { inputAmount: 1.5 })] })],
    [/^events\[0\]\.inputAmount: is required with quote/, (s) => ({ events: [s.open(BASE, { inputAmount: null })] })],
    [/^events\[0\]\.exclusiveUntil: is required/, (s) => ({ events: [s.open(BASE, { exclusiveUntil: null })] })],
    [/^events\[0\]\.orderId: is required/, (s) => ({ events: [s.open(BASE, { orderId: undefined })] })],
    [/^events\[0\]\.type: .*order\.opened/, (s) => ({ events: [s.open(BASE, { type: 'order.closed' })] })],
    [/^events: must be at most 100/, (s) => ({ events: repeat(101, () => s.open()) })],
    [/^body: is not valid JSON/, () => '{"events": ['],
    [/^body: /, () => '[]'],
  ])('is refused with %s, and stores nothing', async (message, bodyOf) => {
    const fw = await startFillwatch();
    const acme = await fw.solver();
    const { body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', bodyOf(acme, fw.now()));
    const now = body.message.includes('is in the future') ? new Date(fw.now() * 1000).toISOString() : undefined;
    const code = now ? 'dated_ahead' : 'invalid';
    expect(body).toEqual({ statusCode: 400, error: 'Bad Request', code, now, message: expect.stringMatching(message) });
    expect((await acme.get('/orders')).data).toEqual([]);
  });

  test.each([
    [{ policy: { pauses: { missesInARow: 51 } } }, /^policy\.pauses\.missesInARow: /],
    [{ policy: { pauses: { maxSeconds: 60 } } }, /^policy\.pauses\.baseSeconds: .*pauses\.maxSeconds/],
    [{ policy: { trials: { slot: 1 } } }, /^policy\.trials\.slot: is unknown/],
    [{ email: 'a@example.com\r\nBcc: b@example.com' }, /^email: /],
  ])('the account %j is refused by name', async (account, message) => {
    const fw = await startFillwatch();
    expect((await fw.call(fw.keys.operator, 'PUT', '/api/v1/admin/solvers/a', account)).body.message).toMatch(message);
  });

  test('a body past 1 MB is a 413, announced or streamed, and the connection stays usable', async () => {
    const fw = await startFillwatch();
    const padded = (bytes) => '{"events":[]}'.padEnd(bytes);
    const post = async (body) =>
      (
        await fetch(`${fw.url}/api/v1/events`, {
          method: 'POST',
          headers: { 'x-api-key': fw.keys.venue },
          body,
          duplex: 'half',
        })
      ).status;
    const statuses = [];
    for (const body of [
      padded(2 ** 20 + 1),
      padded(2 ** 20),
      new Blob([padded(2 ** 21)]).stream(),
      `\ufeff${padded(0)}`,
      padded(2 ** 23),
      padded(0),
    ]) {
      statuses.push(await post(body));
    }
    expect(statuses).toEqual([413, 200, 413, 200, 413, 200]);
  });
});

test('a table that cannot be reached is a 503 with Retry-After', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  fw.context.table.write = () => Promise.reject(unavailable(new Error('internal detail')));
  const { status, headers, body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [acme.open()] });
  expect([status, headers.get('retry-after'), fw.metrics.ApiErrors]).toEqual([503, '1', [1]]);
  expect(body.message).not.toContain('internal detail');
});

test('restrictions are 304 until they change', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const get = (etag) =>
    fetch(`${fw.url}/api/v1/restrictions`, { headers: { 'x-api-key': fw.keys.venue, 'if-none-match': etag } });
  const etag = (await get('"none"')).headers.get('etag');
  await fw.report(acme.filled(3));
  expect((await get(`W/${etag}`)).status).toBe(304);
  await fw.report(acme.missed(3));
  expect((await get(etag)).status).toBe(200);
});

test('the OpenAPI document has every route, with the schemas that validate it', async () => {
  const fw = await startFillwatch();
  const { paths } = await fw.ok(undefined, 'GET', '/openapi.json');
  for (const { path, method } of allEndpoints) {
    const inPath = paths[path][method.toLowerCase()].parameters.filter((parameter) => parameter.in === 'path');
    expect(inPath.map(({ name }) => `{${name}}`)).toEqual(path.match(/\{\w+\}/g) ?? []);
  }
  const { events } = paths['/api/v1/events'].post.requestBody.content['application/json'].schema.properties;
  expect(events.maxItems).toBe(100);
  const filled = events.items.oneOf.find(({ properties }) => properties.type.const === 'output.filled');
  expect(filled.required).toEqual(['type', 'orderId', 'at', 'filler']);
});

test('/health fails while the table cannot be read, and tells a stranger no more than that', async () => {
  const fw = await startFillwatch();
  expect(await fw.ok(undefined, 'GET', '/health')).toEqual({ status: 'ok' });
  fw.context.table.get = () => Promise.reject(new Error('No table arn:secret'));
  const { status, body } = await fw.call(undefined, 'GET', '/health');
  expect([status, body.message]).toEqual([503, 'Fillwatch cannot read its table. The log has the cause.']);
  expect(fw.logs).toMatchObject([{ error: { cause: { message: 'No table arn:secret' } } }]);
});
