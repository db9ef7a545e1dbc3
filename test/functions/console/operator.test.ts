import { expect, test } from 'vitest';
import { HOUR, randomHex } from '../../support/events.ts';
import { onBothTables } from '../../support/tables.ts';
import { ACME, HOME, startAsOperator as start } from './operator.ts';
import { operatorOf, pauseOnArbitrum, visitorOf } from './visitor.ts';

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

test('pausing, ending, passing a trial and voiding each take a note and take effect', async () => {
  const { acme, override, visitor } = await start();
  const { path, text } = await override(`${ACME}/manage`, 'pause', { chain: '42161', seconds: '900' }, 'pause.start');
  expect(text).toMatch(/Paused on Arbitrum .* Agreed by phone Ends in 15 minutes/);
  expect([await acme.skipped(), await acme.skipped(8453)]).toEqual(['paused', null]);

  await override(path, 'end', {}, 'pause.end');
  expect((await acme.chain()).status).toBe('trial');
  expect((await visitor.confirm(path, 'end', { note: 'Again' })).text).toContain('This pause is not running.');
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

  expect(await find(orderIds[0].slice(2))).toBe(`${ACME}/order?id=${orderIds[0]}`);
  await override(await find(orderIds[0].toUpperCase()), 'excuse', {}, 'order.excuse');
  expect(await acme.skipped()).toBe(null);
  expect((await override(await find(swap[0].swapId), 'excuse', {}, 'swap.excuse')).text).toContain('Excluded excused');
  expect(await find('acme')).toBe(ACME);
});

test('lifting a pause says which others still bind, before and after', async () => {
  const { fillwatch, acme, override } = await start();
  await fillwatch.report(acme.missed(3));
  const [[onChain], [onAll]] = [await acme.pauses('chain'), await acme.pauses('solver')];
  const warning = 'It is still paused on all chains, so its quotes there are still skipped.';

  const first = await override(`${ACME}/pauses/${onChain.id}`, 'void', {}, 'pause.void');
  expect(first.question).toMatch(/Void the pause of acme on Arbitrum\? .* It is still paused on all chains/);
  expect(first.text).toContain(`The pause of acme on Arbitrum is voided. ${warning}`);
  expect(await acme.skipped()).toBe('paused');
  const second = await override(`${ACME}/pauses/${onAll.id}`, 'void', {}, 'pause.void');
  expect(second.question + second.text).not.toContain('still paused');
  expect(await acme.skipped()).toBe(null);
});

test('voiding an ended pause names a later one on the same chain, unless that goes with it', async () => {
  const { fillwatch, acme, override } = await start();
  const { pause } = await pauseOnArbitrum(fillwatch, acme);
  const zenith = await fillwatch.solver('zenith');
  const other = await pauseOnArbitrum(fillwatch, zenith);
  await fillwatch.wait(HOUR);
  await fillwatch.admin('POST', '/solvers/acme/pauses', { chain: 42161, seconds: 60, note: 'Why' });
  await fillwatch.report(zenith.missed(1));

  const stays = await override(`${ACME}/pauses/${pause.id}`, 'void', {}, 'pause.void');
  expect([stays.text.includes('still paused on Arbitrum'), await acme.skipped()]).toEqual([true, 'paused']);
  const goes = await override(`${HOME}/solvers/@zenith/pauses/${other.pause.id}`, 'void', {}, 'pause.void');
  expect([goes.text.includes('still paused'), await zenith.skipped()]).toEqual([false, null]);
});

test("Manage lists only some of a solver's many addresses", async () => {
  const { fillwatch, visitor } = await start();
  for (let i = 0; i < 52; i++)
    await fillwatch.admin('POST', '/solvers/acme/addresses', { account: randomHex(20), chain: 1 });
  const { text, links } = await visitor.get(`${ACME}/manage`);
  expect([links.filter((link) => link.includes('account=')).length, text.includes('and 3 more')]).toEqual([50, true]);
});

test("an order is not excused from another solver's page", async () => {
  const { fillwatch, visitor } = await start();
  const zenith = await fillwatch.solver('zenith');
  const { orderIds } = await pauseOnArbitrum(fillwatch, zenith);
  const page = await visitor.confirm(`${ACME}/order?id=${orderIds[0]}`, 'excuse', { note: 'Why' });
  expect([page.status, await zenith.skipped()]).toEqual([404, 'paused']);
});

test('a solver is found by part of its name, id or email', async () => {
  const { fillwatch, visitor } = await start();
  await fillwatch.solver('7', { name: 'Zenith Labs' });
  await fillwatch.solver('zenith-2');
  const found = async (id) =>
    (await visitor.get(`${HOME}/find?id=${id}`)).links.flatMap((href) => href.split('/@').slice(1)).sort();
  expect([await found('ZENITH'), await found('h+labs'), await found('7@example'), await found('nadir')]).toEqual([
    ['7', 'zenith-2'],
    ['7'],
    ['7'],
    [],
  ]);
});

test('the switches set shadow mode and sign-up', async () => {
  const { fillwatch, visitor, override } = await start();
  await override(`${ACME}/manage`, 'shadow', { on: 'true' }, 'shadow.on');
  expect(await fillwatch.admin('GET', '/shadow')).toEqual({ enabled: false, solvers: ['acme'] });
  await override(`${HOME}/switches`, 'shadow', { on: 'true' }, 'shadow.on');
  expect((await visitor.get(HOME)).text).toContain('Shadow mode is on for the deployment');
  await override(`${HOME}/switches`, 'shadow', { on: 'false' }, 'shadow.off');
  expect(await fillwatch.admin('GET', '/shadow')).toEqual({ enabled: false, solvers: ['acme'] });
  await visitor.post(`${HOME}/switches`, 'sign-up', { on: 'false', note: 'Agreed by phone' });
  expect(await fillwatch.admin('GET', '/sign-up')).toEqual({ open: false });
  expect((await visitor.get(`${HOME}/audit`)).text).toMatch(/Closed sign-up On call \w+ Agreed by phone/);
});

test('a solver whose id is ".." has pages, and one that does not exist has none', async () => {
  const { fillwatch, visitor } = await start();
  await fillwatch.report({ type: 'stream.connected', solverId: '..', streamId: 'main', at: fillwatch.now() });
  expect((await visitor.get(`${HOME}/find?id=..`)).text).toContain('Reputation ..');
  expect((await visitor.get(`${HOME}/solvers/@nobody`)).status).toBe(404);
});

test('a maker is suspended from its Manage page', async () => {
  const { acme, override } = await start();
  const page = await override(`${ACME}/manage`, 'pause', { chain: 'maker', seconds: HOUR }, 'pause.start');
  expect(page.text).toContain('Streaming quotes suspended');
  expect((await acme.maker()).status).toBe('suspended');
});
