import { expect, test } from 'vitest';
import { HOUR, iso, MINUTE, randomHex } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { operatorOf, pauseOnArbitrum, visitorOf } from './visitor.ts';

const HOME = '/console/operator';
const ACME = `${HOME}/solvers/@acme`;

async function start(options) {
  const fillwatch = await startFillwatch(options);
  const acme = await fillwatch.solver();
  const key = await fillwatch.admin('POST', '/keys', { role: 'operator', name: 'On call' });
  const visitor = await operatorOf(fillwatch, key.key);
  const newestEntry = async () => (await fillwatch.admin('GET', '/audit')).data[0];

  /** Shows that a form does nothing without a note, then sends it with one and finds it in the audit log. */
  async function override(path, action, fields, audited) {
    const before = await newestEntry();
    const refused = await visitor.post(path, action, { ...fields, note: '  ' });
    expect([refused.status, await newestEntry()]).toEqual([400, before]);
    expect(refused.text).toContain('Note is required.');
    const page = await visitor.post(path, action, { ...fields, note: 'Agreed by phone' });
    expect(page.status).toBe(200);
    expect(await newestEntry()).toMatchObject({
      action: audited,
      keyId: key.id,
      keyName: 'On call',
      note: 'Agreed by phone',
    });
    return page;
  }
  return { fillwatch, acme, key, visitor, override };
}

test('only an operator key signs in, and a refused key is not shown again', async () => {
  const { fillwatch, acme } = await start();
  for (const key of [fillwatch.keys.venue, acme.key, 'fw_wrong']) {
    const visitor = visitorOf(fillwatch);
    const page = await visitor.post(`${HOME}/sign-in`, 'sign-in', { key });
    expect([page.status, visitor.cookies.size, page.html.includes(key)]).toEqual([401, 0, false]);
  }
});

onBothTables("an operator's session", (storage) => {
  test('ends with its key, or after 12 hours', async () => {
    const { fillwatch, key, visitor } = await start({ storage });
    const other = await operatorOf(fillwatch);
    const whoIsIn = () => Promise.all([visitor, other].map(async ({ get }) => (await get(HOME)).path === HOME));
    expect(await whoIsIn()).toEqual([true, true]);
    await fillwatch.admin('DELETE', `/keys/${key.id}`);
    expect(await whoIsIn()).toEqual([false, true]);
    await fillwatch.wait(12 * HOUR);
    expect(await whoIsIn()).toEqual([false, false]);
  });
});

test('the overview shows every solver by every chain, paused ones first, and indexer lag', async () => {
  const { fillwatch, acme, visitor } = await start();
  await pauseOnArbitrum(fillwatch, await fillwatch.solver('zenith'));
  await fillwatch.report(acme.filled(2, 10), { type: 'chain.indexed', chain: 10, at: fillwatch.now() - 15 * MINUTE });
  const { text } = await visitor.get(HOME);
  expect(text).toContain(
    'Solver All chains Arbitrum Base Optimism zenith 3 of 4 23 orders Paused 1 hour left 0 of 4 20 orders – acme 0 of 2 2 orders – – 0 of 2 2 orders',
  );
  expect(text).toContain('Optimism Behind 15 minutes');
});

test('pausing, ending, passing a trial and voiding each take a note and take effect', async () => {
  const { acme, override, visitor } = await start();
  const { path, text } = await override(`${ACME}/manage`, 'pause', { chain: '42161', seconds: '900' }, 'pause.start');
  expect(text).toMatch(/Paused on Arbitrum .* Agreed by phone Ends in 15 minutes/);
  expect([await acme.skipped(), await acme.skipped(8453)]).toEqual(['paused', null]);

  await override(path, 'end', {}, 'pause.end');
  expect((await acme.chain()).status).toBe('trial');
  expect((await visitor.post(path, 'end', { note: 'Again' })).text).toContain('This pause is not running.');
  await override(`${ACME}/manage`, 'pass-trial', { chain: 'eip155:42161' }, 'trial.pass');
  expect((await acme.reliability()).chains.filter(({ trial }) => trial)).toEqual([]);
  await override(path, 'void', {}, 'pause.void');
  expect(await acme.pauses()).toMatchObject([{ state: 'voided' }]);
});

test('an order and a swap are found by id, and excused', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  const { orderIds } = await pauseOnArbitrum(fillwatch, acme);
  const swap = acme.unanswered(1);
  await fillwatch.report(swap);
  const find = async (id) => (await visitor.get(`${HOME}/find?id=+${id}+`)).path;

  await override(await find(orderIds[0].toUpperCase()), 'excuse', {}, 'order.excuse');
  expect(await acme.skipped()).toBe(null);
  expect((await override(await find(swap[0].swapId), 'excuse', {}, 'swap.excuse')).text).toContain('Excluded excused');
  expect(await find('acme')).toBe(ACME);
});

test('an incident is declared in UTC, shows its progress, and is ended', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  const path = `${HOME}/incidents`;
  const from = iso(fillwatch.now() - HOUR);
  const fields = { chain: '42161', solverId: '', from: from.slice(0, 16), to: '' };

  const misspelt = await visitor.post(path, 'declare', { ...fields, solverId: 'acne', note: 'Halted' });
  expect(misspelt.text).toContain('Solver: no such solver');
  expect(misspelt.html).toMatch(/value="42161".*value="acne".*value="Halted"/);

  expect((await override(path, 'declare', fields, 'incident.declare')).text).toContain('Applying');
  await fillwatch.wait(10 * MINUTE);
  expect((await visitor.get(HOME)).text).toMatch(/Arbitrum, all solvers .* 3 earlier misses excused/);
  const [{ id }] = (await fillwatch.admin('GET', '/incidents')).data;
  await override(path, 'end', { id }, 'incident.end');
  expect(await fillwatch.admin('GET', `/incidents/${id}`)).toMatchObject({ from, to: iso(fillwatch.now()) });
});

test('the switches set shadow mode and sign-up', async () => {
  const { fillwatch, visitor, override } = await start();
  await override(`${ACME}/manage`, 'shadow', { on: 'true' }, 'shadow.on');
  expect(await fillwatch.admin('GET', '/shadow')).toEqual({ enabled: false, solvers: ['acme'] });
  await override(`${HOME}/switches`, 'shadow', { on: 'true' }, 'shadow.on');
  expect((await visitor.get(HOME)).text).toContain('Shadow mode is on for the deployment');
  await override(`${HOME}/switches`, 'shadow', { on: 'false' }, 'shadow.off');
  expect(await fillwatch.admin('GET', '/shadow')).toEqual({ enabled: false, solvers: ['acme'] });
  await override(`${HOME}/switches`, 'sign-up', { on: 'false' }, 'signup.close');
  expect(await fillwatch.admin('GET', '/sign-up')).toEqual({ open: false });
  expect((await visitor.get(`${HOME}/audit`)).text).toMatch(/signup\.close On call \w+ Agreed by phone/);
});

test('an unowned address is listed until it is given to a solver that exists', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  const [path, account] = [`${HOME}/addresses`, randomHex(20)];
  await fillwatch.report(acme.open(10, { exclusiveFor: account, quote: null }));
  expect((await visitor.get(path)).text).toContain(account);
  expect((await visitor.post(path, 'assign', { account, chain: '10', solverId: 'acne', note: 'Why' })).status).toBe(
    404,
  );
  expect(
    (await override(path, 'assign', { account, chain: '10', solverId: 'acme' }, 'address.add')).text,
  ).not.toContain(account);
  expect((await visitor.get(`${ACME}/manage`)).text).toContain(account);
});

test('a solver whose id is ".." has pages, and one that does not exist has none', async () => {
  const { fillwatch, visitor } = await start();
  await fillwatch.report({ type: 'stream.connected', solverId: '..', streamId: 'main', at: fillwatch.now() });
  expect((await visitor.get(`${HOME}/find?id=..`)).text).toContain('Reputation ..');
  expect((await visitor.get(`${HOME}/solvers/@nobody`)).status).toBe(404);
});

test('an incident that has not begun can be called off', async () => {
  const { fillwatch, visitor, override } = await start();
  const { id } = await fillwatch.admin('POST', '/incidents', { from: fillwatch.now() + HOUR, note: 'Upgrade' });
  expect((await visitor.get(`${HOME}/incidents`)).text).toContain('Remove incident');
  await override(`${HOME}/incidents`, 'remove', { id }, 'incident.remove');
  expect((await fillwatch.admin('GET', '/incidents')).data).toEqual([]);
});

test('a maker is suspended from its Manage page', async () => {
  const { acme, override } = await start();
  const page = await override(`${ACME}/manage`, 'pause', { chain: 'maker', seconds: HOUR }, 'pause.start');
  expect(page.text).toContain('Streaming quotes suspended');
  expect((await acme.maker()).status).toBe('suspended');
});

test('a paused solver is on the first page of the Overview, however many are newer', async () => {
  const { fillwatch, acme, visitor } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(1);
  for (let i = 0; i < 100; i++) await fillwatch.admin('PUT', `/solvers/idle-${i}`, {});
  const page = await visitor.get(HOME);
  expect(page.links.find((href) => href.includes('/solvers/@'))).toBe(ACME);
});
