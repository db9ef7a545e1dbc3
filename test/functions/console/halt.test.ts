import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { transactAll } from '../../../shared/store/transact.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { rereadDeposits } from '../../../shared/usecases/upgrade/readers.ts';
import { withChain, withReader } from '../../shared/usecases/reader/support.ts';
import { ARBITRUM, BASE, iso, MINUTE, repeat } from '../../support/events.ts';
import { freezeIndexes, onBothTables } from '../../support/tables.ts';
import { listenAsVenue } from '../../support/venue-webhook.ts';
import { blackOut, chainPage, HOME, startAsOperator } from './operator.ts';
import { operatorOf, signedIn, startSignedIn } from './visitor.ts';

const CHAINS = `${HOME}/chains`;
const ENDS = 'The blackout ends by itself with the next fill there';
const nobodySince = (name, at) =>
  `Nobody has been seen to fill on ${name} since ${iso(at).slice(0, 16).replace('T', ' ')} UTC`;

test('during a halt that a reader watches, every page tells of the blackout from when it is found until a fill ends it', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const [solver, operator] = [await signedIn(fillwatch, acme), await operatorOf(fillwatch)];
  const heard = await listenAsVenue(fillwatch);
  const lastFill = fillwatch.now();
  (await chain.open()).fill();
  chain.haltedAt = lastFill + 30;
  await fillwatch.wait(MINUTE);
  const [order] = [await chain.open(), await chain.open(), await chain.open()];
  await fillwatch.wait(MINUTE);
  expect([(await acme.chain()).blackout, (await order.read()).coveredBy]).toEqual([null, null]);

  await fillwatch.wait(3 * MINUTE);
  const from = iso(lastFill);
  expect(heard('blackout_started')).toEqual([]);
  expect(await acme.chain()).toMatchObject({ givesWay: true, blackout: { from, to: iso(lastFill + 17 * MINUTE) } });
  expect(await order.read()).toMatchObject({
    outcome: 'pending',
    excusedBy: null,
    coveredBy: { by: 'blackout', chain: ARBITRUM, from, to: null },
  });
  const since = nobodySince('Arbitrum', lastFill);
  for (const path of ['', '/orders?outcome=pending', `/order?id=${order.orderId}`]) {
    const { text } = await solver.get(`/console${path}`);
    for (const words of [since, 'solver is not blamed', ENDS]) expect(text, path).toContain(words);
    expect(text, path).not.toMatch(/Room for|were overdue|makes the order a miss/);
  }
  for (const path of [HOME, chainPage(ARBITRUM)]) {
    expect((await operator.get(path)).text).toContain(`${since}, and its reader found no new block.`);
    expect((await operator.get(path)).text).toContain(ENDS);
  }
  expect((await operator.get(HOME)).links).toContain(chainPage(ARBITRUM));
  expect((await operator.get(CHAINS)).text).toContain(`Needs attention Arbitrum Blackout No new blocks ${since}.`);

  await fillwatch.wait(7 * MINUTE);
  expect(heard('blackout_started').map(({ text }) => text)).toEqual([expect.stringContaining('ends by itself')]);
  chain.haltedAt = undefined;
  (await chain.open()).fill();
  await fillwatch.wait(4 * MINUTE);
  expect([(await acme.chain()).blackout, await order.reason()]).toEqual([null, 'excused']);
  expect((await solver.get('/console')).text).not.toMatch(/blackout/i);
  expect((await operator.get(HOME)).text).toContain('No chain is in a blackout');
  expect((await operator.get(chainPage(ARBITRUM))).text).toContain('Ended 3 misses acme');
});

test('a solver whose own limits turn blackouts off is told of one, and not that it is excused', async () => {
  const { fillwatch, acme, textAt } = await startSignedIn();
  await fillwatch.admin('PUT', '/solvers/acme', { policy: { orders: { holdInBlackouts: false } } });
  await blackOut(fillwatch, BASE);
  const order = acme.open(BASE);
  await fillwatch.report(order);
  expect(await textAt()).toMatch(/Blackout on Base .* its misses there still count.* Room for/);
  expect((await acme.get(`/orders/${order.orderId}`)).coveredBy).toBeNull();

  await fillwatch.admin('PUT', '/policy', { policy: { orders: { holdInBlackouts: false } }, note: 'None at all' });
  expect((await acme.chain(BASE)).blackout).toBeNull();
});

test('a solver that is paused in a blackout is not told that its quotes can still win', async () => {
  const { fillwatch, acme, textAt } = await startSignedIn();
  await fillwatch.report(
    repeat(3, () => acme.open(BASE)),
    (await fillwatch.solver('other')).open(BASE),
  );
  await fillwatch.wait(2 * MINUTE);
  expect(await textAt()).toMatch(/Blackout on Base .* win only if no other is left/);
  await fillwatch.admin('POST', '/solvers/acme/pauses', { seconds: 30 * MINUTE, note: 'Why' });
  const text = await textAt();
  expect(text).toContain('Blackout on Base');
  expect(text).not.toContain('no other is left');
});

test('a pending order inside an incident says so, and one outside it does not', async () => {
  const { fillwatch, acme, textAt } = await startSignedIn();
  const [inside, outside] = [acme.open(BASE), acme.open(ARBITRUM)];
  await fillwatch.report(inside, outside);
  const { id } = await fillwatch.admin('POST', '/incidents', { chain: BASE, from: fillwatch.now(), note: 'Upgrade' });
  const { data } = await acme.get('/orders');
  expect(Object.fromEntries(data.map((order) => [order.orderId, order.coveredBy]))).toEqual({
    [inside.orderId]: { by: id, chain: BASE, from: iso(fillwatch.now()), to: null },
    [outside.orderId]: null,
  });
  expect(await textAt(`/order?id=${inside.orderId}`)).toMatch(/an incident on Base that began .* is not blamed/);
  expect(await textAt(`/order?id=${outside.orderId}`)).toContain('makes the order a miss');
});

onBothTables('while lists lag', (storage) => {
  test('a blackout is still shown, and is gone with the fill that ends it', async () => {
    const { fillwatch, visitor } = await startAsOperator({ storage });
    const paths = [HOME, CHAINS, chainPage(BASE), `${HOME}/solvers/@north`];
    const shown = () =>
      Promise.all(paths.map(async (path) => (await visitor.get(path)).text.includes('seen to fill on Base since')));
    const [north] = await blackOut(fillwatch, BASE);
    const { table } = fillwatch.context;
    const query = table.query.bind(table);
    table.query = async (request) => (request.index ? { items: [] } : query(request));
    expect(await shown()).toEqual([true, true, true, true]);

    table.query = query;
    freezeIndexes(fillwatch);
    expect(await shown()).toEqual([true, true, true, true]);
    await fillwatch.report(north.filled(1, BASE));
    expect(await shown()).toEqual([false, false, false, false]);
    expect((await visitor.get(chainPage(BASE))).text).toContain('Ended 4 misses north south');
  });
});

test('a report with 20 chains, a pause and a blackout takes two round trips', async () => {
  const { fillwatch, acme } = await startSignedIn();
  await blackOut(fillwatch, BASE);
  await fillwatch.report(
    repeat(18, (i) => acme.filled(1, 1000 + i)),
    acme.missed(3),
    acme.open(BASE),
  );
  const { table } = fillwatch.context;
  let [trips, waiting] = [0, undefined];
  for (const method of ['get', 'query']) {
    const call = table[method].bind(table);
    table[method] = async (request) => {
      const answer = call(request);
      waiting ??= Promise.all([answer, setTimeout(20)]).then(() => {
        [trips, waiting] = [trips + 1, undefined];
      });
      await waiting;
      return answer;
    };
  }
  const { chains } = await readReliability(fillwatch.context, 'acme');
  const having = (part) => chains.filter((scope) => scope[part]).map(({ chain }) => chain);
  expect([chains.length, having('blackout'), having('pause'), trips]).toEqual([20, [BASE], [ARBITRUM], 2]);
});

test.each([
  ['catches up', undefined, []],
  ['never reads', () => ({ status: 401 }), ['chain_behind']],
])('a new reader has ten minutes before its chain is behind: one that %s', async (_, fault, told) => {
  const { fillwatch, chain } = await withChain();
  const heard = await listenAsVenue(fillwatch);
  await chain.set();
  chain.fault = fault;
  await sweep(fillwatch.context);
  await fillwatch.wait(9 * MINUTE);
  expect(heard()).toEqual([]);
  expect(Math.max(...fillwatch.metrics.IndexerLag)).toBeLessThan(10 * MINUTE);
  await fillwatch.wait(2 * MINUTE);
  expect(heard().map(({ type }) => type)).toEqual(told);
});

test('a reader that an upgrade sends back is starting, and the venue hears nothing', async () => {
  const { fillwatch, chain } = await withReader();
  const [{ context }, heard] = [fillwatch, await listenAsVenue(fillwatch)];
  await fillwatch.wait(11 * MINUTE);
  await rereadDeposits(context, (tasks) => transactAll(context, tasks));
  await sweep(context);
  const [sentBack] = (await fillwatch.admin('GET', '/chains')).data;
  expect([sentBack.state, sentBack.lagSeconds > 60 * MINUTE]).toEqual(['starting', true]);
  await fillwatch.wait(2 * MINUTE);
  expect([(await chain.reader()).state, heard()]).toEqual(['current', []]);
});
