import { expect, test } from 'vitest';
import { damage } from '../../support/damage.ts';
import { ARBITRUM, BASE, DAY, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { idsOn, operatorOf, signedIn } from '../console/visitor.ts';

const LARGE = { segment: 'large' };
const note = 'A test';

async function start(options?) {
  const fw = await startFillwatch(options);
  const acme = await fw.solver();
  const quotes = [{ quoteId: 'q', solverId: 'acme', amount: 1 }];
  const skipped = async (fields = {}) =>
    (await fw.venue('POST', '/select', { destinationChains: [ARBITRUM], quotes, ...fields })).skipped[0]?.reason ??
    null;
  const pick = (fields = LARGE) => fw.report(acme.filled(20), acme.missed(3, ARBITRUM, fields));
  return { fw, acme, skipped, pick };
}

test('a segment is never taken for another scope, whatever either is called', async () => {
  const { fw, acme, skipped } = await start();
  const names = ['42161', 'maker', 'solver'];
  await fw.report(
    acme.filled(100),
    names.map((segment) => acme.missed(3, ARBITRUM, { segment })),
  );
  expect(await Promise.all(names.map((segment) => skipped({ segment })))).toEqual(['paused', 'paused', 'paused']);
  expect([await skipped(), await skipped({ destinationChains: ['segment:solver'] })]).toEqual([null, null]);
  expect(await acme.reliability()).toMatchObject({
    solver: { status: 'active' },
    chains: [{ chain: ARBITRUM, status: 'active' }],
    segments: names.map((segment) => ({ segment, status: 'paused' })),
    maker: null,
  });
  const [{ scope }] = (await fw.venue('GET', '/restrictions')).solvers[0].scopes;
  const asChain = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [acme.open(scope)] });
  expect(asChain.status).toBe(400);
});

test('its name ignores letter case, is refused by field, and is a fact of the opening', async () => {
  const { fw, acme } = await start();
  const order = acme.open(BASE, { segment: 'LARGE' });
  const results = await fw.report(['LARGE', 'large', null, 'small'].map((segment) => ({ ...order, segment })));
  expect(results.map(({ status }) => status)).toEqual(['recorded', 'duplicate', 'duplicate', 'conflict']);
  await fw.report(acme.open(BASE), acme.open(BASE, { segment: 'small' }));
  expect((await acme.get('/orders?segment=Large')).data).toMatchObject([{ orderId: order.orderId, segment: 'large' }]);
  for (const segment of ['', 'x'.repeat(33), 'very large', 'a:b', '\u212a', true]) {
    const { body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [acme.open(BASE, { segment })] });
    expect(body.message).toBe('events[0].segment: must be 1 to 32 of a-z 0-9 -, in any letter case');
  }
});

test('it takes one of the 200 places after the chains, is ignored if none is left, and gives it up when idle', async () => {
  const { fw, acme } = await start();
  const chains = repeat(198, (i) => ({ chain: 1000 + i }));
  const wide = repeat(7, (i) => acme.open(BASE, { outputs: chains.slice(32 * i, 32 * i + 32) }));
  await fw.report(
    wide,
    wide.map(({ orderId }) => ({ type: 'order.withdrawn', orderId, at: fw.now() })),
  );
  await fw.report(acme.filled(1, 1000, LARGE));
  const [crowded, refund] = acme.missed(1, BASE, { segment: 'medium' });
  expect(await fw.report(crowded, refund, acme.open(10))).toMatchObject([
    {},
    { outcome: 'missed' },
    { reason: 'unsupported' },
  ]);
  expect(await acme.get(`/orders/${crowded.orderId}`)).toMatchObject({ segment: null, opening: { segment: 'medium' } });
  await fw.report(acme.filled(1, BASE, LARGE));
  expect((await acme.reliability()).segments).toMatchObject([{ segment: 'large', orders: 2 }]);

  await fw.wait(61 * DAY);
  await fw.report(acme.filled(1, BASE, { segment: 'medium' }));
  expect((await acme.reliability()).segments).toMatchObject([{ segment: 'medium', orders: 1 }]);
});

test("it has no streak, and follows the solver's settings and not a chain's", async () => {
  const { fw, acme, skipped } = await start({ policy: { chains: { 42161: { pauses: { extraMisses: 9 } } } } });
  await fw.admin('PUT', '/solvers/acme', { policy: { trials: { slots: 1 } } });
  await fw.report(acme.filled(50, BASE), acme.missed(3, ARBITRUM, LARGE));
  expect(await acme.pauses()).toMatchObject([{ scope: 'segment', evidence: { limit: 2 } }]);
  await fw.wait(HOUR);
  await fw.report(acme.open(10, LARGE));
  expect(await skipped(LARGE)).toBe('trial_full');
  await fw.report(acme.open(56, LARGE), acme.open(137, LARGE));
  await fw.wait(3 * MINUTE);
  expect([await skipped(LARGE), (await acme.reliability()).skips]).toEqual([null, []]);
});

test('the email, the webhook and the pages name the segment, and say what the solver still wins', async () => {
  const { fw, acme, pick } = await start();
  await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: `${fw.url}/hook` });
  fw.context.webhooks = { post: async () => 204 };
  await pick();
  await fw.wait(MINUTE);
  const [{ subject, text }] = await acme.mail();
  expect(subject).toBe('Solver acme is paused on segment large');
  expect(text).toContain('You still win: Orders outside this segment');
  expect((await acme.get('/webhook/deliveries')).data.find(({ type }) => type === 'paused')).toMatchObject({
    text: expect.stringContaining('is paused on segment large until'),
    data: { scope: 'segment', segment: 'large', chain: null },
  });

  const visitor = await signedIn(fw, acme);
  const page = (path) => visitor.get(`/console${path}`);
  expect((await page('')).text).toMatch(/Paused on segment large.*Segment large Paused/);
  const [{ id }] = await acme.pauses();
  const explained = await page(`/pauses/${encodeURIComponent(id)}`);
  expect([explained.text, idsOn(explained).length]).toEqual([expect.stringContaining('orders in this segment'), 3]);
  expect([idsOn(await page('/orders?segment=large')).length, idsOn(await page('/orders')).length]).toEqual([3, 23]);
});

test("a pause's link to all its later misses keeps to the segment", async () => {
  const { fw, acme, pick } = await start();
  await pick();
  await fw.report(acme.missed(2, ARBITRUM, LARGE));
  const [{ id }] = (await acme.get('/reliability/pauses')).data;
  const { links } = await (await signedIn(fw, acme)).get(`/console/pauses/${encodeURIComponent(id)}?limit=1`);
  expect(links).toContain('/console/orders?outcome=missed&segment=large');
});

test('an operator pauses it, ends the pause and passes its trial', async () => {
  const { fw, acme, skipped } = await start();
  const pause = await fw.admin('POST', '/solvers/acme/pauses', { ...LARGE, seconds: HOUR, note });
  expect([await skipped({ ...LARGE, lastResort: true }), await skipped()]).toEqual(['paused', null]);
  await fw.admin('POST', `/solvers/acme/pauses/${pause.id}/end`, { note });
  expect((await acme.reliability()).segments).toMatchObject([{ status: 'trial' }]);
  await fw.admin('POST', '/solvers/acme/trial/pass', { ...LARGE, note });
  expect((await fw.admin('GET', '/audit')).data[0]).toMatchObject({ action: 'trial.pass', details: LARGE });
  const both = { ...LARGE, chain: BASE, seconds: HOUR, note };
  expect((await fw.call(fw.keys.operator, 'POST', '/api/v1/admin/solvers/acme/pauses', both)).status).toBe(400);
});

test("an operator does the same from the solver's page", async () => {
  const { fw, acme, skipped } = await start();
  await fw.report(acme.filled(1, BASE, LARGE));
  const [visitor, manage] = [await operatorOf(fw), '/console/operator/solvers/acme/manage'];
  const [, chain] = /value="([^"]+)"[^>]*>Segment large</.exec((await visitor.get(manage)).html);
  await visitor.confirm(manage, 'pause', { chain, seconds: String(HOUR), note });
  expect([await skipped(LARGE), await skipped()]).toEqual(['paused', null]);
  await fw.wait(HOUR);
  expect((await visitor.get(manage)).html).toContain('name="segment" value="large"');
  await visitor.confirm(manage, 'pass-trial', { ...LARGE, note });
  expect((await acme.reliability()).segments).toMatchObject([{ status: 'active', trialPassedAt: expect.any(String) }]);
});

test('its pause survives mending, yields as a last resort, and is voided by an incident', async () => {
  const { fw, acme, skipped, pick } = await start();
  await pick();
  for (const key of [
    { pk: 'solver#acme', sk: 'scope#in-segment:large' },
    { pk: 'gates', sk: 'solver#acme' },
  ]) {
    await damage(fw.context, key);
    await fw.admin('POST', '/mend', { ...key, note });
  }
  expect([await skipped(LARGE), await skipped(), await skipped({ ...LARGE, lastResort: true })]).toEqual([
    'paused',
    null,
    null,
  ]);

  await pick({ segment: 'huge' });
  await fw.admin('POST', '/incidents', { solverId: 'acme', from: fw.now() - MINUTE, note });
  await fw.wait(MINUTE);
  expect((await acme.pauses()).find(({ segment }) => segment === 'huge').state).toBe('voided');
});
