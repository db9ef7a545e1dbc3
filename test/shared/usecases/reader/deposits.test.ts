import { expect, test } from 'vitest';
import { orderOpened } from '../../../../shared/client/index.ts';
import { tableFormats } from '../../../../shared/store/kinds/format.ts';
import { OPEN } from '../../../support/chain.ts';
import { damage } from '../../../support/damage.ts';
import { HOUR, MINUTE, RIVAL, randomHex, repeat } from '../../../support/events.ts';
import { exclusiveContext, standardOrderOf } from '../../client/support.ts';
import { almostADay, callsTo, chainOf, reasonsOf, withEscrow } from './support.ts';

const DOWN = () => ({ status: 503 });
const UNDATED = ({ method }, { result }) =>
  method === 'eth_getLogs' ? { result: result.map(({ blockTimestamp, ...log }) => log) } : undefined;
const depositsOf = async (order) => (await order.read()).deposits.map(({ at }) => Date.parse(at) / 1000);

test('an order that was never funded is withdrawn, if a reader follows the escrow that it names', async () => {
  const { fillwatch, chain, origin } = await withEscrow();
  const orders = await Promise.all(
    [origin.settler, RIVAL, undefined].map((inputSettler) => chain.open({ inputSettler })),
  );
  await fillwatch.wait(14 * MINUTE);
  expect(await reasonsOf(orders)).toEqual(['withdrawn', 'not_filled', 'not_filled']);
  expect((await orders[0].read()).explanation).toContain('The escrow on Ethereum had not taken its inputs');
});

test.each([
  ['dates its logs', undefined, 0],
  ['does not date its logs, at one call for each block', UNDATED, 2],
])('a deposit has the time of its block on a node that %s', async (_, fault, further) => {
  const { fillwatch, origin, open } = await withEscrow();
  origin.fault = fault;
  const [orders, at] = [await Promise.all(repeat(3, open)), fillwatch.now()];
  origin.deposit(orders[0].orderId, { at: at + 40 });
  origin.deposit(orders[1].orderId, { at: at + 40, topic: OPEN.multichain });
  origin.deposit(orders[2].orderId, { at: at + 41 });
  await fillwatch.wait(14 * MINUTE);
  expect(await reasonsOf(orders)).toEqual(['not_filled', 'not_filled', 'window_too_short']);
  expect(await Promise.all(orders.map(depositsOf))).toEqual([[at + 40], [at + 40], [at + 41]]);
  expect(callsTo(origin, 'eth_getBlockByNumber')).toBe(14 * 3 + further);
});

test('a slow node that does not date its logs gets through a backlog of deposits', async () => {
  const { fillwatch, origin } = await withEscrow();
  const { clock } = fillwatch.context;
  for (let i = 1; i <= 150; i++) origin.deposit(randomHex(32), { at: fillwatch.now() + 10 * i });
  clock.at += HOUR * 1000;
  let elapsed = 0;
  clock.elapsed = () => elapsed;
  origin.fault = (...call) => {
    elapsed += 400;
    return UNDATED(...call);
  };
  await fillwatch.wait(3 * MINUTE);
  expect(await origin.reader()).toMatchObject({ state: 'current', lagSeconds: 63 });
});

test('with several origins, each must be funded in time, and a refund changes nothing', async () => {
  const { fillwatch, acme, chain, origin } = await withEscrow();
  const second = await chainOf(fillwatch, acme, 8453, { settler: origin.settler });
  await second.set();
  const at = fillwatch.now();
  const { inputs, originChainId, ...order } = standardOrderOf([
    chain.output({ context: exclusiveContext(acme.address, at + 60) }),
  ]);
  const multichain = { ...order, inputs: [1, 8453].map((chainId) => ({ chainId, inputs })) };
  const ids = repeat(3, () => randomHex(32));
  await fillwatch.report(ids.map((orderId) => orderOpened(multichain, { orderId, at, inputSettler: origin.settler })));
  for (const orderId of ids) origin.deposit(orderId, { at: at + 5, topic: OPEN.multichain });
  second.deposit(ids[0], { at: at + 30, topic: OPEN.multichain });
  second.deposit(ids[1], { at: at + 50, topic: OPEN.multichain });
  await fillwatch.wait(15 * MINUTE);
  const results = await fillwatch.report(ids.map((orderId) => acme.refund({ orderId })));
  expect(results.map(({ reason }) => reason)).toEqual(['refunded', 'window_too_short', 'withdrawn']);
});

/** An order that a rival has filled, and whose origin's node has been down since before its deposit. */
async function heldForEscrow() {
  const started = await withEscrow();
  const { fillwatch, chain, origin } = started;
  const order = await started.open();
  origin.fault = DOWN;
  origin.deposit(order.orderId, { at: fillwatch.now() + 5 });
  chain.fill(order.orderId, order.output, RIVAL, { at: fillwatch.now() + 70 });
  await fillwatch.wait(5 * MINUTE);
  return { ...started, order };
}
const unsupported = (words) => ({
  reason: 'unsupported',
  check: 'deposit',
  explanation: expect.stringContaining(words),
});

test("an order waits while its origin's node is down", async () => {
  const { fillwatch, origin, order } = await heldForEscrow();
  expect(await order.read()).toMatchObject({ reason: 'waiting', waitsFor: 'escrow', heldBy: 'eip155:1' });
  origin.fault = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect(await order.reason()).toBe('filled_by_other');
});

test("the venue's own progress says nothing of deposits, so it waits for the reader all the same", async () => {
  const { fillwatch, origin, order } = await heldForEscrow();
  await fillwatch.report({ type: 'chain.indexed', chain: 1, at: fillwatch.now() });
  await fillwatch.wait(MINUTE);
  expect(await order.read()).toMatchObject({ reason: 'waiting', waitsFor: 'escrow' });
  origin.fault = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect(await order.reason()).toBe('filled_by_other');
});

test('it is unsupported after 24 hours with no node', async () => {
  const { fillwatch, order } = await heldForEscrow();
  await almostADay(fillwatch, 5);
  expect(await order.reason()).toBe('waiting');
  await fillwatch.wait(MINUTE);
  expect(await order.read()).toMatchObject(unsupported('no answer'));
});

test("it is unsupported if its origin's reader is stopped", async () => {
  const { fillwatch, order } = await heldForEscrow();
  await fillwatch.admin('DELETE', '/chains/1/reader');
  await fillwatch.wait(MINUTE);
  expect(await order.read()).toMatchObject(unsupported('was stopped'));
});

test.each(['eip155:1', 'eip155:42161'])('while the progress of %s is damaged, orders wait for it', async (sk) => {
  const { fillwatch, origin, open } = await withEscrow();
  const orders = await Promise.all(repeat(3, open));
  const key = { pk: 'chains', sk };
  await damage(fillwatch.context, key);
  for (const { orderId } of orders.slice(0, 2)) origin.deposit(orderId, { at: fillwatch.now() + 5 });
  orders[0].fill({ at: fillwatch.now() + 20 });
  await fillwatch.wait(15 * MINUTE);
  const unfunded = sk === 'eip155:1' ? 'waiting' : 'withdrawn';
  const unfilled = sk === 'eip155:1' ? 'not_filled' : 'waiting';
  expect(await reasonsOf(orders)).toEqual(['on_time', unfilled, unfunded]);
  await fillwatch.admin('POST', '/mend', { ...key, note: 'The alarm named it' });
  await fillwatch.wait(3 * MINUTE);
  expect(await reasonsOf(orders)).toEqual(['on_time', 'not_filled', 'withdrawn']);
});

test('an upgrade from 0.3.0 reads the deposits that its readers passed over', async () => {
  const { fillwatch, origin, open } = await withEscrow();
  const { context } = fillwatch;
  const [funded, unfunded, at] = [await open(), await open(), fillwatch.now()];
  origin.deposit(funded.orderId, { at: at + 5 });
  // As in 0.3.0, the reader gets past the deposit without seeing it.
  origin.fault = ({ method }) => (method === 'eth_getLogs' ? { result: [] } : undefined);
  await fillwatch.wait(5 * MINUTE);
  origin.fault = undefined;
  for (const { orderId } of [funded, unfunded]) {
    await damage(context, { pk: `order#${orderId}`, sk: '-' }, (item) => {
      const { opening, terms, entries, fills, verdict } = item.data;
      delete terms.depositBy;
      delete opening.outputs[0].recipient;
      const wait = { state: 'overdue', overdueAt: (at + 2 * MINUTE) * 1000 };
      Object.assign(item, { v: 3, data: { opening, terms, entries, fills, verdict, wait } });
    });
  }
  await damage(context, { pk: 'readers', sk: 'eip155:1' }, (item) => delete item.data.headSeenAt);
  await damage(context, tableFormats.key({}), (item) => Object.assign(item.data, { format: 3 }));

  await fillwatch.wait(9 * MINUTE);
  expect(await reasonsOf([funded, unfunded])).toEqual(['not_filled', 'withdrawn']);
  expect([await depositsOf(funded), (await origin.reader()).state]).toEqual([[at + 5], 'current']);
});
