import { expect, test } from 'vitest';
import { incidents } from '../../../shared/store/kinds/incidents.ts';
import { latestMisses } from '../../../shared/store/kinds/latest-misses.ts';
import { storedRestrictions } from '../../../shared/store/kinds/restrictions.ts';
import { withChain } from '../../shared/usecases/reader/support.ts';
import { damage, scopeKey } from '../../support/damage.ts';
import { BASE, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { onBothTables } from '../../support/tables.ts';
import { CHANGED, OFFERED } from '../../support/transactions.ts';
import { ACME, blackOut, chainPage, HOME, startAsOperator as start } from './operator.ts';
import { operatorOf, pauseOnArbitrum, signedIn } from './visitor.ts';

const section = (text, from, to) => text.slice(text.indexOf(from), to && text.indexOf(to));

test('with nothing wrong, the Overview says so', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.report(acme.filled(2), { type: 'chain.indexed', chain: 10, at: fillwatch.now() - 2 * MINUTE });
  expect((await visitor.get(HOME)).text).toContain(
    'Solvers 1 Paused 0 Giving way 0 On trial 0 No chain is in a blackout or behind, and no incident is open. Who is out Nobody.',
  );
});

onBothTables('the Overview', (storage) => {
  test('says what is wrong, who is out and on trial, and what was missed last', async () => {
    const { fillwatch, acme, visitor } = await start({ storage });
    await pauseOnArbitrum(fillwatch, acme);
    await fillwatch.wait(HOUR);
    const zenith = await fillwatch.solver('z', { name: 'Zenith' });
    await pauseOnArbitrum(fillwatch, zenith);
    await fillwatch.wait(2 * MINUTE);
    await fillwatch.report(acme.unanswered(1), { type: 'chain.indexed', chain: 10, at: fillwatch.now() - 15 * MINUTE });

    const { text } = await visitor.get(HOME);
    expect(text).toContain('Solvers 2 Paused 1 Giving way 0 On trial 1');
    expect(text).toContain('Indexer behind Optimism is 15 minutes behind');
    expect(text).toContain('Who is out Arbitrum 1 paused Zenith Paused on Arbitrum, 58 minutes left Latest');
    expect(section(text, 'Latest pauses')).toMatch(/Zenith · Arbitrum Running .* acme · Arbitrum Ended/);
    expect(section(text, 'Latest misses').match(/\w+ · (Swap|Order to \w+)/g)).toEqual([
      'acme · Swap',
      ...repeat(3, () => 'Zenith · Order to Arbitrum'),
      ...repeat(3, () => 'acme · Order to Arbitrum'),
    ]);
    expect((await visitor.get(`${HOME}/solvers-out`)).text).toMatch(/Zenith Paused on .* acme On trial on Arbitrum/);
  });
});

test('pauses and trials left over from shadow mode are not counted as binding', async () => {
  const { fillwatch, acme, visitor } = await start();
  const setShadow = (enabled) => fillwatch.admin('PUT', '/shadow', { enabled, note: 'Trying it out' });
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await setShadow(true);
  await pauseOnArbitrum(fillwatch, await fillwatch.solver('zenith'));
  await setShadow(false);
  const { text } = await visitor.get(HOME);
  expect(text).toMatch(/Paused 0 Giving way 0 On trial 0 .* Who is out Nobody/);
  expect(text).toContain('zenith · Arbitrum Running Not enforced');
});

test('the Overview stays small among many solvers and chains, and its totals are of them all', async () => {
  const { fillwatch, acme, visitor } = await start();
  const outputs = (from) => repeat(30, (i) => ({ chain: 1000 + from + i }));
  await fillwatch.report(repeat(3, (i) => acme.missed(3, undefined, { outputs: outputs(30 * i) })));
  await fillwatch.wait(1);
  for (let i = 0; i < 110; i++) {
    await fillwatch.admin('PUT', `/solvers/s${i}`, {});
    await fillwatch.admin('POST', `/solvers/s${i}/pauses`, { chain: BASE, seconds: HOUR, note: 'Why' });
  }
  await fillwatch.report(repeat(90, (i) => ({ type: 'chain.indexed', chain: 1000 + i, at: fillwatch.now() - HOUR })));

  const { text, html } = await visitor.get(HOME);
  expect(text).toMatch(/Solvers 111 Paused 111 .* And 87 others Who is out See all 111 Base 110 paused/);
  expect(text).toMatch(/acme Paused on all chains, [^A-Z]* Paused on .* and 89 more/);
  expect(html.length).toBeLessThan(20_000);
  expect(new Set(text.match(/eip155/gi))).toEqual(new Set(['eip155']));
  const first = await visitor.get(`${HOME}/solvers-out`);
  const second = await visitor.get(first.links.find((href) => href.includes('skip=')));
  expect(new Set([...first.links, ...second.links].filter((href) => href.includes('/@'))).size).toBe(111);
});

test('a blackout is shown with its minutes, its witnesses and what it excused, until a fill ends it', async () => {
  const { fillwatch, visitor } = await start();
  const [north] = await blackOut(fillwatch, BASE);
  expect((await visitor.get(HOME)).text).toMatch(
    /Blackout Nobody has been seen to fill on Base since .* orders of 2 solvers/,
  );
  const { text, html } = await visitor.get(chainPage(BASE));
  expect(text).toContain('Now Announced 4 misses north south');
  expect(html).toContain('1 minute with a fill, 1 with a failure, 18 in a blackout');

  await fillwatch.report(north.filled(1, BASE));
  await fillwatch.wait(MINUTE);
  expect((await visitor.get(HOME)).text).toContain('No chain is in a blackout');
  expect((await visitor.get(chainPage(BASE))).text).toContain('Ended 4 misses north south');
});

test('the operator sees who gives way, and who is in a shadow mode of its own', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.report(repeat(3, () => acme.open(BASE)));
  await fillwatch.wait(3 * MINUTE);
  const { text } = await visitor.get(HOME);
  expect(text).toMatch(/Giving way 1 .* acme Gives way on Base/);
  expect(text).not.toContain('Shadow mode');
  expect((await visitor.get(`${HOME}/solvers`)).text).toContain('Base Giving way');

  await fillwatch.admin('PUT', '/shadow', { enabled: true, solverId: 'acme', note: 'New here' });
  const shadowed = await visitor.get(HOME);
  expect(shadowed.text).toMatch(/Giving way 0 .* Shadow mode is on for acme/);
  expect(shadowed.links).toContain(`${HOME}/switches`);
});

test('a failing reader is shown once, with its lag and its error', async () => {
  const { fillwatch, chain } = await withChain();
  const visitor = await operatorOf(fillwatch);
  await fillwatch.admin('PUT', '/chains/42161/reader', { url: chain.url, settlers: [chain.settler], confirmations: 0 });
  await fillwatch.wait(2 * MINUTE);
  expect((await visitor.get(HOME)).text).not.toContain('Needs attention');
  chain.fault = () => ({ status: 401 });
  await fillwatch.wait(15 * MINUTE);
  const { text } = await visitor.get(HOME);
  expect(text).toMatch(/Reader failing Arbitrum is 1\d minutes.* behind: The RPC endpoint answered HTTP 401/);
  expect(text).not.toContain('Indexer behind');
});

test('the list of solvers shows one that fills every order late', async () => {
  const { fillwatch, acme, visitor } = await start();
  const late = repeat(3, () => acme.open(BASE, { at: fillwatch.now() - 10 * MINUTE }));
  await fillwatch.report(
    late.map((order) => [order, acme.fill(order, { at: fillwatch.now() })]),
    acme.filled(1),
    acme.open(),
  );
  expect((await visitor.get(`${HOME}/solvers`)).text).toContain('acme Active 1 (25%) 0');
});

test('damaged items take down neither the Overview nor the list of solvers, and a damaged note stops no miss', async () => {
  const { fillwatch, acme, visitor } = await start();
  const zenith = await fillwatch.solver('zenith');
  await pauseOnArbitrum(fillwatch, zenith);
  await fillwatch.report(acme.missed(1));
  const incident = await fillwatch.admin('POST', '/incidents', { chain: 10, from: fillwatch.now(), note: 'Why' });
  const keys = [
    storedRestrictions.key({ solverId: 'zenith' }),
    scopeKey('zenith'),
    latestMisses.key({ solverId: 'acme' }),
    incidents.key(incident),
  ];
  for (const key of keys) await damage(fillwatch.context, key);

  expect((await fillwatch.report(acme.missed(1))).at(-1).outcome).toBe('missed');
  const { text } = await visitor.get(HOME);
  expect(text).toContain("zenith is skipped everywhere until you run fillwatch mend 'gates' 'solver#zenith'");
  expect(text).toContain('Who is out zenith Skipped until its damaged record is mended');
  expect((await visitor.get(`${HOME}/solvers`)).text).toMatch(/solver#zenith.* is damaged.* acme Active/);
});

test('a solver is told that damage keeps it out, and only the operator is shown the item', async () => {
  const { fillwatch, acme, visitor } = await start();
  const own = await signedIn(fillwatch, acme);
  await pauseOnArbitrum(fillwatch, acme);
  expect((await own.get('/console')).text).not.toContain('damaged');
  await damage(fillwatch.context, storedRestrictions.key({ solverId: 'acme' }));
  expect(await acme.skipped(BASE)).toBe('paused');
  expect((await own.get('/console')).text).toContain('Quotes are being skipped on all chains');

  await damage(fillwatch.context, scopeKey('acme'));
  const { status, text } = await own.get('/console');
  expect([status, text.includes('A record is damaged'), text.includes('solver#')]).toEqual([500, true, false]);
  expect((await visitor.get(ACME)).text).toContain("fillwatch mend 'solver#acme' 'scope#solver'");
});

test('"Who is out" has a full trial, and tells a maker that tampered from one that lost its stream', async () => {
  const { fillwatch, acme, visitor } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  const [cheat, lost] = [await fillwatch.solver('cheat'), await fillwatch.solver('lost')];
  const offer = cheat.offer({ transaction: OFFERED });
  await fillwatch.report(
    repeat(3, () => acme.open()),
    [cheat, lost].map((maker) => maker.stream('connected', 'main', { at: fillwatch.now() - MINUTE })),
    [offer, cheat.answer(offer, 'submitted', 0, { transaction: CHANGED }), lost.stream('disconnected')],
  );
  expect(await acme.skipped()).toBe('trial_full');
  expect((await visitor.get(HOME)).text).toContain(
    'Who is out acme Trial full on Arbitrum cheat Offline for tampering lost Offline with no stream',
  );
  expect((await visitor.get(`${HOME}/solvers`)).text).toContain('lost Offline 0');
});
