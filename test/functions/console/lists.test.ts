import { expect, test } from 'vitest';
import { BASE, DAY, iso, repeat } from '../../support/events.ts';
import { START } from '../../support/fillwatch.ts';
import { freezeIndexes, onBothTables } from '../../support/tables.ts';
import { idsOn, pauseOnArbitrum, startSignedIn as start } from './visitor.ts';

const SETTINGS = '/console/settings';

test('an order or a swap is found by its id, as a log has it', async () => {
  const { fillwatch, acme, visitor } = await start();
  const [order, swap] = [acme.open(), acme.offer({ swapId: 'Swap/1' })];
  await fillwatch.report(order, swap);
  const found = async (id) => (await visitor.get(`/console/search?${new URLSearchParams({ id })}`)).path;
  const digits = order.orderId.slice(2).toUpperCase();
  for (const id of [order.orderId, ` 0x${digits}\t`, digits]) {
    expect(await found(id)).toBe(`/console/order?id=${order.orderId}`);
  }
  expect(await found('Swap/1')).toBe('/console/swap?id=Swap%2F1');
  expect(await found('swap/1')).toBe('/console/search?id=swap%2F1');
  expect((await visitor.get('/console/orders')).text).toContain(order.orderId);
});

test('a date filter takes whole UTC days', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.wait(2 * DAY);
  const times = [DAY - 0.001, DAY, 2 * DAY - 0.001, 2 * DAY].map((after) => START + after);
  await fillwatch.report(
    times.map((at, i) => [acme.open(BASE, { orderId: `o${i}`, at }), acme.offer({ swapId: `s${i}`, at })]),
  );
  const [first, second] = [START, START + DAY].map((at) => iso(at).slice(0, 10));
  const at = (path) => visitor.get(`/console/${path}`);

  expect(idsOn(await at(`orders?from=${second}&to=${second}`))).toEqual(['o2', 'o1']);
  expect(idsOn(await at(`swaps?from=&to=${first}`), 'swap')).toEqual(['s0']);
  expect((await at('orders?to=2020-01-01')).text).toContain('No orders match.');
  expect((await at(`orders?from=${second}&to=${first}`)).text).toContain(`From is ${second}, which is after ${first}.`);
});

test('a filter with a few matches among many orders gives one page', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.report(
    acme.filled(60),
    repeat(3, () => acme.open(BASE)),
    repeat(900, () => acme.open()),
  );
  const page = await visitor.get(`/console/orders?chain=${BASE}`);
  expect([idsOn(page).length, page.text.includes('Older')]).toEqual([3, false]);
});

onBothTables('on a lagging index', (storage) => {
  test('lists show nothing that is no longer true, and a new order is found by its id', async () => {
    const { fillwatch, acme, visitor, textAt } = await start({ storage });
    const { pause, orderIds } = await pauseOnArbitrum(fillwatch, acme);
    await fillwatch.report(acme.missed(1));
    freezeIndexes(fillwatch);
    const paths = ['/console', '/console/orders?outcome=missed', `/console/pauses/${pause.id}`];
    const listing = (id) => Promise.all(paths.map(async (path) => idsOn(await visitor.get(path)).includes(id)));
    expect(await listing(orderIds[0])).toEqual([true, true, true]);

    await fillwatch.report(acme.fill({ orderId: orderIds[0], at: fillwatch.now() }));
    const [{ orderId }, ...refund] = acme.missed(1);
    await fillwatch.report(acme.open(BASE, { orderId }), refund);
    expect(await listing(orderIds[0])).toEqual([false, false, false]);
    expect(await listing(orderId)).toEqual([false, false, false]);
    expect(await textAt(`/search?id=${orderId}`)).toContain('Missed refunded');
  });

  test('a revoked key and a solver that has left the address are gone at once', async () => {
    const { fillwatch, acme, visitor, textAt } = await start({ storage });
    await fillwatch.solver('sibling', { email: acme.email });
    const { id } = await fillwatch.admin('POST', '/keys', { role: 'solver', solverId: 'acme' });
    freezeIndexes(fillwatch);
    const shown = async () => [
      (await textAt('/settings')).includes(id),
      (await textAt('/solvers')).includes('sibling'),
    ];
    expect(await shown()).toEqual([true, true]);

    await visitor.confirm(SETTINGS, 'revoke-key', { id });
    await fillwatch.admin('PUT', '/solvers/sibling', { email: 'elsewhere@example.com' });
    expect(await shown()).toEqual([false, false]);
  });
});
