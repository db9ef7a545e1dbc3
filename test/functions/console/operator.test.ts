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
  expect((await override(await find(swap[0].swapId), 'excuse', {}, 'swap.excuse')).text).toContain('Excused excused');
  expect(await find('acme')).toBe(ACME);
});

test('lifting a pause says which others still bind, before and after', async () => {
  const { fillwatch, acme, override } = await start();
  await fillwatch.report(acme.missed(3));
  const [[onChain], [onAll]] = [await acme.pauses('chain'), await acme.pauses('solver')];
  const warning = 'The solver is paused on all chains, so its quotes there are skipped.';

  const first = await override(`${ACME}/pauses/${onChain.id}`, 'void', {}, 'pause.void');
  expect(first.question).toMatch(
    /Void the pause of acme on Arbitrum\? .* Afterwards: The solver is paused on all chains/,
  );
  expect(first.text).toContain(`The pause of acme on Arbitrum is voided. ${warning}`);
  expect(await acme.skipped()).toBe('paused');
  const second = await override(`${ACME}/pauses/${onAll.id}`, 'void', {}, 'pause.void');
  expect(second.question + second.text).not.toContain('is paused');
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
  expect([stays.question.includes('The solver is paused on Arbitrum'), await acme.skipped()]).toEqual([true, 'paused']);
  const goes = await override(`${HOME}/solvers/@zenith/pauses/${other.pause.id}`, 'void', {}, 'pause.void');
  for (const text of [goes.question, goes.text]) {
    expect(text).toContain(
      '1 pause is voided with it, on Arbitrum. No pause or trial holds the solver back on Arbitrum.',
    );
  }
  expect(await zenith.skipped()).toBe(null);
});

test('passing a trial says what a trial or a pause on all chains still does', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  const fields = { chain: 'eip155:42161', note: 'Why' };
  const promise = async () => (await visitor.post(`${ACME}/manage`, 'pass-trial', fields)).text;
  expect(await promise()).toContain('It is active, not on trial.');
  await fillwatch.report(acme.missed(3));
  await fillwatch.wait(HOUR);
  expect(await promise()).toContain('Afterwards: The solver is on trial on all chains, so one miss there pauses it.');
  await fillwatch.report(acme.open(8453), acme.open(8453), acme.open(8453));
  expect(await promise()).toContain('trial on all chains has no free slot, so its quotes there are skipped.');

  await fillwatch.report(acme.missed(1, 8453));
  const { question, text } = await override(`${ACME}/manage`, 'pass-trial', fields, 'trial.pass');
  for (const words of [question, text]) expect(words).toContain('The solver is paused on all chains');
  expect([(await acme.chain()).status, await acme.skipped()]).toEqual(['active', 'paused']);
});

test.each([
  [false, 'The solver is paused on Base, so its quotes there are skipped.', 'paused', 1],
  [true, 'The solver is in shadow mode, so no pause or trial skips it, and it is told of none.', null, 0],
])('a pause by hand with shadow mode %s promises what happens', async (enabled, promise, skipped, emails) => {
  const { fillwatch, acme, override } = await start();
  await fillwatch.admin('PUT', '/shadow', { enabled, solverId: 'acme', note: 'Why' });
  const { question, text } = await override(`${ACME}/manage`, 'pause', { chain: '8453', seconds: HOUR }, 'pause.start');
  for (const words of [question, text])
    expect([words.includes(promise), /is paused/.test(words)]).toEqual([true, !enabled]);
  await fillwatch.wait(60);
  expect([await acme.skipped(8453), (await acme.mail()).length]).toEqual([skipped, emails]);
  expect(await acme.pauses()).toHaveLength(1);
});

test('excusing an order promises a void only if it brings one', async () => {
  const { fillwatch, acme, override } = await start();
  const { orderIds } = await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.report(acme.missed(1));
  const excuse = async (id) => (await override(`${ACME}/order?id=${id}`, 'excuse', {}, 'order.excuse')).question;
  expect(await excuse(orderIds[0])).toContain('Afterwards: The solver is paused on Arbitrum');
  expect(await acme.skipped()).toBe('paused');
  expect(await excuse(orderIds[1])).toContain('Afterwards: 1 pause is voided with it, on Arbitrum. No pause');
  expect(await acme.skipped()).toBe(null);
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
  const own = await visitor.post(`${ACME}/manage`, 'shadow', { on: 'false', note: 'Why' });
  expect(own.text).toContain('changes nothing while shadow mode is on for the whole deployment');
  const off = await override(`${HOME}/switches`, 'shadow', { on: 'false' }, 'shadow.off');
  expect(off.question).toContain('It stays on for acme');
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
