import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { startServer } from '../../cli/local/server.ts';
import { deploymentPolicy } from '../../shared/contract/policy.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import { SIGN_IN_ANSWERED_AFTER } from '../../shared/usecases/access/sign-in.ts';
import { ARBITRUM, DAY, eventsOf, randomHex } from './events.ts';
import { memoryStorage } from './tables.ts';

/** A midnight, so that windows' steps fall on round numbers. */
export const START = Math.ceil(Date.now() / 1000 / DAY) * DAY;

/**
 * Starts the local server on a manual clock, for the length of the current test, and drives it over HTTP.
 * `context` is the server's own, so a test can swap a port, such as `context.mailer`.
 */
export async function startFillwatch({
  storage = memoryStorage,
  policy = {},
  supportUrl = 'https://help.example.com',
} = {}) {
  const logs = [];
  const metrics = {};
  const keys = {};
  const record = (level) => (message, fields) => logs.push({ level, message, ...fields });
  const { url, context, close } = await startServer({
    port: 0,
    storage: await storage(),
    policy: deploymentPolicy(policy),
    supportUrl,
    manualClock: START * 1000,
    log: { warn: record('warn'), error: record('error') },
    showMail() {},
    async prepare(context) {
      for (const role of ['operator', 'venue']) keys[role] = (await createKey(context, { role, name: role })).key;
    },
  });
  onTestFinished(close);
  // Sign-in answers after a fixed time, which no test needs to sit through.
  context.clock.sleep = (ms) => sleep(ms === SIGN_IN_ANSWERED_AFTER ? 0 : Math.min(ms, 200));
  context.metrics.add = (name, value = 1) => {
    metrics[name] = [...(metrics[name] ?? []), value];
  };

  const now = () => context.clock.now() / 1000;
  // Not `fetch`, which would take an eighth of the time of the tests that drive a whole market.
  async function call(key, method, path, body) {
    const sent = typeof body === 'string' ? body : JSON.stringify(body);
    const headers = { ...(key && { 'x-api-key': key }), ...(sent && { 'content-length': Buffer.byteLength(sent) }) };
    const [response] = await once(request(url + path, { method, headers }).end(sent), 'response');
    const answer = await text(response);
    return {
      status: response.statusCode,
      get headers() {
        return new Headers(response.headers);
      },
      body: answer ? JSON.parse(answer) : null,
    };
  }
  async function ok(key, method, path, body) {
    const answer = await call(key, method, path, body);
    expect(answer.status, `${method} ${path}: ${JSON.stringify(answer.body)}`).toBeLessThan(300);
    return answer.body;
  }
  const admin = (method, path, body) => ok(keys.operator, method, `/api/v1/admin${path}`, body);
  const venue = (method, path, body) => ok(keys.venue, method, `/api/v1${path}`, body);
  const mail = async () => (await ok(keys.operator, 'GET', '/local/mail')).data;

  return {
    url,
    context,
    keys,
    logs,
    /** Every value added, by metric. */
    metrics,
    now,
    call,
    ok,
    admin,
    venue,
    mail,
    wait: (seconds) => ok(keys.operator, 'POST', '/local/clock', { to: now() + seconds }),

    async report(...nested) {
      const [events, results] = [nested.flat(9), []];
      while (events.length > 0)
        results.push(...(await venue('POST', '/events', { events: events.splice(0, 100) })).results);
      return results;
    },

    /** A solver with a confirmed email, a key and an address, and builders for its events. */
    async solver(id = 'acme', account = {}) {
      const [address, email] = [randomHex(20), `${id}@example.com`];
      await admin('PUT', `/solvers/${id}`, { email, emailConfirmed: true, ...account });
      await admin('POST', `/solvers/${id}/addresses`, { account: address, chain: 1 });
      const { key } = await admin('POST', '/keys', { role: 'solver', solverId: id });
      const get = (path) => ok(key, 'GET', `/api/v1/solver${path}`);
      return {
        ...eventsOf(id, address, now),
        id,
        key,
        address,
        email,
        get,
        reliability: () => get('/reliability'),
        chain: async (chain = ARBITRUM) => (await get('/reliability')).chains.find((scope) => scope.chain === chain),
        pauses: async (scope) =>
          (await get('/reliability/pauses?limit=200')).data.filter((pause) => !scope || pause.scope === scope),
        maker: () => venue('GET', `/makers/${id}`),
        mail: async () => (await mail()).filter(({ to }) => to === email),
        /** Why selection skips it, or null. */
        async skipped(chain = ARBITRUM) {
          const quotes = [{ quoteId: 'q', solverId: id, amount: 1 }];
          return (await venue('POST', '/select', { destinationChains: [chain], quotes })).skipped[0]?.reason ?? null;
        },
      };
    },
  };
}
