import { expect, test } from 'vitest';
import { inspectionArea, operatorArea } from '../../../functions/console/operator-areas.ts';
import { publicArea, solverArea } from '../../../functions/console/solver-areas.ts';
import { createService } from '../../../functions/service.ts';
import { MINUTE, randomHex } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { operatorOf, pauseOnArbitrum, signedIn, visitorOf } from './visitor.ts';

/** A solver with something on every page, and every route of the console filled in for it. */
async function start() {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const { pause, orderIds } = await pauseOnArbitrum(fillwatch, acme);
  const [{ swapId }, ...rest] = acme.unanswered(1);
  await fillwatch.report(acme.offer({ swapId, at: fillwatch.now() - 30 }), rest);
  const incident = await fillwatch.admin('POST', '/incidents', { chain: 10, from: fillwatch.now(), note: 'Why' });
  const queries = {
    '/address': `?account=${acme.address}`,
    '/order': `?id=${orderIds[0]}`,
    '/swap': `?id=${swapId}`,
    '/find': '?id=nothing',
    '/search': '?id=nothing',
  };
  const routesOf = (...areas) =>
    areas.flatMap(({ prefix, routes }) =>
      routes.map(({ path, actions = {} }) => ({
        path:
          `${prefix}${path}`
            .replace(':handle', '@acme')
            .replace(':pauseId', pause.id)
            .replace(':id', incident.id)
            .replace(':chain', '42161') + (queries[path] ?? ''),
        actions: Object.keys(actions),
      })),
    );
  const routes = {
    public: routesOf(publicArea),
    solver: routesOf(solverArea),
    operator: [...routesOf(operatorArea, inspectionArea), { path: '/console/operator/mail', actions: [] }],
  };
  return { fillwatch, acme, pause, orderIds, swapId, routes };
}

function countWrites({ context: { table } }) {
  const counter = { writes: 0 };
  const write = table.write.bind(table);
  table.write = (actions) => {
    counter.writes++;
    return write(actions);
  };
  return counter;
}

const VISITORS = {
  nobody: async (fillwatch) => visitorOf(fillwatch),
  solver: signedIn,
  operator: (fillwatch) => operatorOf(fillwatch),
};

test.each(Object.keys(VISITORS))('signed in as %s, every route of another role leads to its sign-in', async (who) => {
  const { fillwatch, acme, routes } = await start();
  const visitor = await VISITORS[who](fillwatch, acme);
  for (const { path } of [...routes.public, ...(routes[who] ?? [])]) {
    expect(await visitor.get(path), path).toMatchObject({ status: 200, path });
  }

  const counter = countWrites(fillwatch);
  for (const [role, signIn] of [
    ['solver', '/console/sign-in'],
    ['operator', '/console/operator/sign-in'],
  ]) {
    if (role === who) continue;
    // Neither an API key nor the other role's session under this role's name will do.
    for (const secret of [...visitor.cookies.values()]) visitor.cookies.set(`fillwatch-${role}`, secret);
    const headers = { origin: fillwatch.url, 'x-api-key': role === 'solver' ? acme.key : fillwatch.keys.operator };
    for (const { path, actions } of routes[role]) {
      const pages = [await visitor.get(path, { headers })];
      for (const action of actions)
        pages.push(await visitor.post(path, action, { note: 'Why', name: 'Name' }, { headers }));
      for (const page of pages) expect(page.path.split('?')[0], path).toBe(signIn);
      const saysNotDone = pages.map(({ text }) => text.includes('Your session had ended, so that was not done.'));
      expect(saysNotDone, path).toEqual([false, ...actions.map((action) => action !== 'sign-out')]);
    }
  }
  expect(counter.writes).toBe(0);
});

test("a solver can neither see nor change another's things", async () => {
  const { fillwatch, acme, pause, orderIds, swapId } = await start();
  const rival = await signedIn(fillwatch, await fillwatch.solver('rival'));
  const key = (await fillwatch.admin('GET', '/keys')).data.find(({ solverId }) => solverId === 'acme');
  const counter = countWrites(fillwatch);
  const pages = [
    await rival.get(`/console/pauses/${pause.id}`),
    await rival.get(`/console/order?id=${orderIds[0]}`),
    await rival.get(`/console/swap?id=${swapId}`),
    await rival.post('/console/settings', 'revoke-key', { id: key.id }),
    await rival.post('/console/settings', 'unregister', { account: acme.address }),
    await rival.confirm('/console/settings', 'revoke-key', { id: key.id }),
    await rival.confirm('/console/settings', 'unregister', { account: acme.address }),
    await rival.get(`/console/pauses/${pause.id}?solver=acme`),
  ];
  expect(pages.map(({ status }) => status)).toEqual(Array(8).fill(404));
  expect((await rival.get(`/console/search?id=${orderIds[0]}`)).text).toContain('No order or swap of this solver');
  expect(counter.writes).toBe(0);
  for (const path of ['', '/orders', '/swaps', '/pauses', '/solvers']) {
    const { html } = await rival.get(`/console${path}?solverId=acme`);
    expect(html).not.toMatch(new RegExp(`acme|${orderIds[0]}|${swapId}|Arbitrum`));
  }
});

test('a solver cannot post an override to its own pages', async () => {
  const { fillwatch, acme, pause, orderIds } = await start();
  const visitor = await signedIn(fillwatch, acme);
  expect((await visitor.post(`/console/pauses/${pause.id}`, 'void', { note: 'Why' })).status).toBe(404);
  expect((await visitor.post(`/console/order?id=${orderIds[0]}`, 'excuse', { note: 'Why' })).status).toBe(404);
  expect(await acme.skipped()).toBe('paused');
});

test.each([
  ['another site', { origin: 'https://elsewhere.example', 'sec-fetch-site': 'cross-site' }, 403],
  ['a sibling site', { origin: 'http://127.0.0.1:1', 'sec-fetch-site': 'same-site' }, 403],
  ['a sandboxed frame', { origin: 'null' }, 403],
  ['nowhere', {}, 403],
  ['another site, as JSON', { origin: 'https://elsewhere.example', 'content-type': 'application/json' }, 400],
])('no form can be posted from %s', async (_, headers, status) => {
  const { fillwatch, acme, routes } = await start();
  const visitor = await signedIn(fillwatch, acme);
  await visitor.signInAsOperator();
  const counter = countWrites(fillwatch);
  const fields = { note: 'Why', name: 'Name', email: acme.email, key: fillwatch.keys.operator, on: 'true' };
  for (const { path, actions } of Object.values(routes).flat()) {
    for (const action of actions)
      expect((await visitor.post(path, action, fields, { headers })).status, path).toBe(status);
  }
  expect(counter.writes).toBe(0);
});

test('every answer has a strict policy and is not cached, errors included', async () => {
  const fillwatch = await startFillwatch();
  const visitor = visitorOf(fillwatch);
  const pages = [
    await visitor.get('/console', { follow: false }),
    await visitor.get('/'),
    await visitor.get('/console/nothing'),
    await visitor.post('/console/sign-in', 'send-link', {}, { headers: {} }),
    await visitor.post('/console/sign-in', 'constructor'),
    await visitor.askForLink('x'.repeat(1024 * 1024)),
  ];
  expect(pages.map(({ status }) => status)).toEqual([303, 200, 404, 403, 400, 413]);
  for (const { headers } of pages) {
    expect(headers.get('content-security-policy')).toBe(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    );
    expect(headers.get('cache-control')).toBe('no-store');
  }
  for (const { html } of pages.slice(1)) expect(html).toMatch(/^<!doctype html>/);
  expect((await fillwatch.call(undefined, 'GET', '/api/nothing')).body.statusCode).toBe(404);
});

test('a deployment sets a Secure, host-only cookie, and has none of the local pages', async () => {
  const fillwatch = await startFillwatch();
  const url = 'https://fillwatch.example.com';
  const app = createService({ ...fillwatch.context, site: { url } });
  const body = new URLSearchParams({ do: 'sign-in', key: fillwatch.keys.operator });
  const answer = await app.request('/console/operator/sign-in', { method: 'POST', body, headers: { origin: url } });
  const [cookie, ...attributes] = answer.headers.get('set-cookie').split('; ');
  expect(cookie).toMatch(/^__Host-fillwatch-operator=/);
  expect(attributes.toSorted()).toEqual(['HttpOnly', 'Max-Age=43200', 'Path=/', 'SameSite=Lax', 'Secure']);

  const statusOf = async (path, cookie) => (await app.request(path, { headers: { cookie } })).status;
  expect(await statusOf('/console/operator', cookie)).toBe(200);
  expect(await statusOf('/console/operator', cookie.replace('__Host-', ''))).toBe(303);
  expect(await statusOf('/console/operator/mail', cookie)).toBe(404);
  expect(await statusOf('/local/sample', cookie)).toBe(404);
});

test('a fault is a page with a request id and no internals, and its log has no token', async () => {
  const fillwatch = await startFillwatch();
  fillwatch.context.table.get = () => Promise.reject(new Error('table prod-main is gone'));
  const page = await visitorOf(fillwatch).get('/console/link?token=a-secret-token');
  expect(page.status).toBe(500);
  expect(page.text).toContain(page.headers.get('x-request-id'));
  expect(page.html).not.toContain('prod-main');
  expect(fillwatch.logs).toMatchObject([{ requestId: page.headers.get('x-request-id') }]);
  expect(JSON.stringify(fillwatch.logs)).not.toContain('a-secret-token');
});

test('hostile text stays text on every page that links lead to', async () => {
  const hostile = `"'><x-evil a=1>&amp;/../?#%`;
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver('acme', { name: hostile });
  const order = acme.open(42161, { orderId: hostile, txHash: hostile });
  const offer = acme.offer({ swapId: `swap${hostile}` });
  const unowned = acme.open(1, { orderId: `unowned${hostile}`, exclusiveFor: randomHex(20), quote: null });
  await fillwatch.report({ ...order, quote: { ...order.quote, quoteId: hostile } }, acme.refund(order), [
    offer,
    acme.answer(offer, 'failed', 0, { detail: hostile }),
    unowned,
  ]);
  await fillwatch.admin('POST', '/solvers/acme/pauses', { seconds: 3600, note: hostile });
  await fillwatch.admin('POST', '/incidents', { chain: 10, from: fillwatch.now(), note: hostile });
  await fillwatch.admin('POST', '/keys', { role: 'solver', solverId: 'acme', name: hostile });
  await fillwatch.wait(MINUTE);
  const visitor = await signedIn(fillwatch, acme);
  await visitor.signInAsOperator((await fillwatch.admin('POST', '/keys', { role: 'operator', name: hostile })).key);

  const paths = new Set([
    '/console',
    '/console/operator',
    `/console/operator/find?${new URLSearchParams({ id: `no${hostile}`, done: hostile })}`,
  ]);
  const pages = [await visitor.askForLink(hostile)];
  for (const path of paths) {
    const page = await visitor.get(path);
    expect(page.status, path).toBe(200);
    pages.push(page);
    for (const link of page.links) if (link.startsWith('/console')) paths.add(link.split('#')[0]);
  }
  for (const { html, path } of pages) expect(html, path).not.toContain('<x-evil');
  const texts = pages.map(({ text }) => text).join('\n');
  for (const heading of ['Order ', 'Order unowned', 'Swap swap', 'Transaction '])
    expect(texts).toContain(heading + hostile);
});
