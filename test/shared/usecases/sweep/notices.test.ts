import { Webhook } from 'standardwebhooks';
import { expect, test, vi } from 'vitest';
import { SolverClient } from '../../../../shared/client/solver.ts';
import { noticeBody } from '../../../../shared/contract/webhooks.ts';
import { setWebhook, TESTS_A_MINUTE } from '../../../../shared/usecases/accounts/webhooks.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE } from '../../../support/events.ts';
import { START, startFillwatch } from '../../../support/fillwatch.ts';
import { startReceiver } from '../../../support/receiver.ts';
import { onBothTables } from '../../../support/tables.ts';

onBothTables('webhooks', (storage) => {
  async function listening(fw, id, answer) {
    const [solver, { url, received }] = [await fw.solver(id), await startReceiver(answer)];
    const { secret } = await fw.ok(solver.key, 'PUT', '/api/v1/solver/webhook', { url });
    await fw.report(solver.filled(45, BASE));
    const notices = () =>
      received.map(({ body, headers }) => noticeBody.parse(new Webhook(secret).verify(body, headers)));
    return { ...solver, received, notices, deliveries: async () => (await solver.get('/webhook/deliveries')).data };
  }

  test('tell every change, signed and in order', async () => {
    const fw = await startFillwatch({ storage, policy: { breaker: { enabled: true } } });
    const acme = await listening(fw, 'acme');
    await fw.report(acme.missed(3), acme.unanswered(10));
    expect(acme.received).toEqual([]);
    await fw.wait(HOUR);
    const [order, refund] = acme.missed(1);
    await fw.report(order, refund, acme.fill(order), acme.filled(19));
    await fw.wait(MINUTE);

    expect(acme.notices().map(({ type, data }) => `${data.scope} ${type}`)).toEqual([
      'chain warning',
      'chain paused',
      'maker warning',
      'maker suspended',
      'maker restored',
      'chain trial_started',
      'chain paused',
      'chain voided',
      'chain trial_passed',
    ]);
    const data = {
      solverId: 'acme',
      chain: ARBITRUM,
      reason: 'recent_misses',
      endsAt: iso(START + HOUR),
      evidence: { misses: 3 },
    };
    expect(acme.notices()[1]).toMatchObject({ timestamp: iso(START), data });
    expect(acme.notices()[1].text).toMatch(
      /^Solver acme is paused on Arbitrum until \S+ 01:00:00 UTC: missed 3 of 3 orders; the limit was 2 misses\.$/,
    );
    expect(acme.notices().filter(({ text }) => /undefined|NaN/.test(text))).toEqual([]);
    expect(new Set(acme.received.map(({ headers }) => headers['webhook-id'])).size).toBe(9);
  });

  test('are retried under the same id, with backoff, for a day', async () => {
    const fw = await startFillwatch({ storage });
    const flaky = await listening(fw, 'flaky', (response, attempt) =>
      response.writeHead(attempt < 4 ? 500 : 204).end(),
    );
    const dead = await listening(fw, 'dead', (response) => response.writeHead(404).end());
    await fw.report(flaky.missed(2), dead.missed(2));
    await fw.wait(DAY - MINUTE);
    expect(await flaky.deliveries()).toMatchObject([
      { state: 'delivered', attempts: 4, lastAttemptAt: iso(START + 8 * MINUTE) },
    ]);
    expect(new Set(flaky.notices().map(({ id }) => id)).size).toBe(1);
    expect(await dead.deliveries()).toMatchObject([{ state: 'pending', result: 'HTTP 404' }]);
    await fw.wait(2 * HOUR);
    expect([await dead.deliveries(), fw.metrics.WebhooksAbandoned]).toMatchObject([
      [{ state: 'abandoned', nextAttemptAt: null }],
      [1],
    ]);
  });

  test('stop at a 410, until the webhook passes a test', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) => response.writeHead(attempt > 1 ? 204 : 410).end());
    await fw.report(acme.missed(3));
    await fw.wait(HOUR + MINUTE);
    expect((await acme.deliveries()).map(({ state, attempts }) => `${state} ${attempts}`)).toEqual([
      'abandoned 0',
      'abandoned 0',
      'abandoned 1',
    ]);
    expect([(await acme.get('/webhook')).disabledAt, fw.metrics.WebhooksAbandoned]).toEqual([
      iso(START + MINUTE),
      undefined,
    ]);

    await fw.ok(acme.key, 'POST', '/api/v1/solver/webhook/test');
    await fw.report(acme.missed(1));
    await fw.wait(MINUTE);
    expect(acme.notices().map(({ type }) => type)).toEqual(['warning', 'test', 'paused']);
    expect(await acme.get('/webhook')).not.toHaveProperty('disabledAt');
  });

  test('wait for as long as Retry-After asks, later ones too', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) =>
      response.writeHead(attempt > 1 ? 204 : 503, { 'retry-after': 600 }).end(),
    );
    await fw.report(acme.missed(2));
    await fw.wait(MINUTE);
    await fw.report(acme.missed(1));
    await fw.wait(9 * MINUTE);
    const waiting = { state: 'pending', nextAttemptAt: iso(START + 11 * MINUTE) };
    expect([acme.received.length, await acme.deliveries()]).toMatchObject([
      1,
      [
        { ...waiting, attempts: 0 },
        { ...waiting, result: 'HTTP 503' },
      ],
    ]);
    await fw.wait(MINUTE);
    expect(acme.notices().map(({ type }) => type)).toEqual(['warning', 'warning', 'paused']);
  });

  test('are not held back by a Retry-After that answered a test', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) =>
      response.writeHead(attempt > 1 ? 204 : 429, { 'retry-after': 7200 }).end(),
    );
    await fw.ok(acme.key, 'POST', '/api/v1/solver/webhook/test');
    await fw.report(acme.missed(3));
    await fw.wait(MINUTE);
    expect(acme.notices().map(({ type }) => type)).toEqual(['test', 'warning', 'paused']);
  });

  test.for(['a passing test', 'a new URL'])('that wait out a Retry-After are released by %s', async (cause) => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) =>
      response.writeHead(attempt > 1 ? 204 : 429, { 'retry-after': 7200 }).end(),
    );
    await fw.report(acme.missed(3));
    await fw.wait(5 * MINUTE);
    const { url } = await acme.get('/webhook');
    if (cause === 'a new URL') await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: `${url}/2` });
    else await fw.ok(acme.key, 'POST', '/api/v1/solver/webhook/test');
    await fw.wait(MINUTE);
    const paused = (await acme.deliveries()).find(({ type }) => type === 'paused');
    expect(paused).toMatchObject({ state: 'delivered', lastAttemptAt: iso(START + 6 * MINUTE) });
  });

  test('show the state of the present URL, and not of an earlier one', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) =>
      response.writeHead(attempt === 1 ? 204 : 500).end(),
    );
    const { url, state } = await acme.get('/webhook');
    await fw.report(acme.missed(2));
    await fw.wait(MINUTE);
    expect([state, (await acme.get('/webhook')).state]).toEqual(['untried', 'working']);
    await fw.report(acme.missed(1));
    await fw.wait(2 * MINUTE);
    expect(await acme.get('/webhook')).toEqual({
      url,
      format: 'full',
      state: 'failing',
      failingSince: iso(START + 2 * MINUTE),
      lastAttemptAt: iso(START + 3 * MINUTE),
      lastResult: 'HTTP 500',
    });
    await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: `${url}/2` });
    expect(await acme.get('/webhook')).toEqual({ url: `${url}/2`, format: 'full', state: 'untried' });
  });

  test('can be tested, a few times a minute, and a test is never retried', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response, attempt) => response.writeHead(attempt > 1 ? 200 : 401).end());
    const client = new SolverClient({ url: fw.url, key: acme.key });
    const results = [await client.testWebhook(), await client.testWebhook()];
    await fw.wait(HOUR);
    const [refused, accepted, ...more] = acme.notices();
    expect([results, accepted.type, more]).toEqual([
      [
        { id: refused.id, delivered: false, result: 'HTTP 401' },
        { id: accepted.id, delivered: true, result: 'HTTP 200' },
      ],
      'test',
      [],
    ]);
    expect((await acme.deliveries()).map(({ state }) => state)).toEqual(['delivered', 'abandoned']);

    for (let i = 0; i < TESTS_A_MINUTE; i++) await client.testWebhook();
    await expect(client.testWebhook()).rejects.toThrow('times a minute');
    await client.removeWebhook();
    await expect(client.testWebhook()).rejects.toThrow('no webhook');
  });

  test('keep their secret when a form saves the same URL, which ends a 410', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme', (response) => response.writeHead(410).end());
    const sendTest = () => fw.ok(acme.key, 'POST', '/api/v1/solver/webhook/test');
    await sendTest();
    const { url, disabledAt } = await acme.get('/webhook');
    const save = (to) => setWebhook(fw.context, 'acme', to, { keepsSecret: true });
    await save(url);
    expect([disabledAt, (await acme.get('/webhook')).disabledAt]).toEqual([iso(START), undefined]);
    await sendTest();
    expect(acme.notices()).toHaveLength(2);

    await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url });
    await sendTest();
    expect(acme.notices).toThrow('No matching signature');
    expect((await save(url)).secret).not.toBe((await save(`${url}/2`)).secret);
  });

  test('a receiver that hangs delays neither other solvers nor mail', async () => {
    const fw = await startFillwatch({ storage });
    const held = [];
    const slow = await listening(fw, 'a-slow', (response) => held.push(response));
    const quick = await listening(fw, 'b-quick');
    await fw.report(slow.missed(3));
    await fw.report(quick.missed(3));
    const swept = fw.wait(MINUTE);
    await vi.waitFor(
      async () => expect([quick.received.length, (await fw.mail()).length, held.length]).toEqual([2, 2, 1]),
      { timeout: 60_000 },
    );
    held[0].destroy();
    await swept;
    expect([slow.received.length, (await slow.deliveries()).map(({ state }) => state)]).toEqual([
      1,
      ['pending', 'pending'],
    ]);
  });

  test('stop when the webhook is removed, and never show its secret again', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await listening(fw, 'acme');
    expect(JSON.stringify([await acme.get('/webhook'), await fw.admin('GET', '/solvers')])).not.toContain('whsec_');
    await fw.report(acme.missed(2));
    await fw.ok(acme.key, 'DELETE', '/api/v1/solver/webhook');
    await fw.wait(MINUTE);
    expect([acme.received, await acme.deliveries()]).toMatchObject([[], [{ state: 'abandoned' }]]);
  });
});
