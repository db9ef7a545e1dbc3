import { expect, test } from 'vitest';
import { orderOpened } from '../../../../shared/client/index.ts';
import { HOUR, MINUTE, RIVAL, randomHex, repeat } from '../../../support/events.ts';
import { exclusiveContext, standardOrderOf } from '../../client/support.ts';
import { chainOf, withReader } from './support.ts';

const on = (wanted, answer) => (call) => (call.method === wanted ? answer : undefined);
const NO_LOGS = on('eth_getLogs', { result: [] });
const NO_CALLS = on('eth_call', { error: { code: -32000, message: 'missing trie node' } });
const callsTo = (chain, wanted) => chain.calls.filter(({ method }) => method === wanted).length;
const reasonsOf = (orders) => Promise.all(orders.map((order) => order.reason()));

/** Readers on the destination and on Ethereum, where the orders begin. */
async function withEscrow() {
  const started = await withReader();
  const origin = await chainOf(started.fillwatch, started.acme, 1);
  await origin.set();
  return { ...started, origin };
}

/** Reports an opening from the converter, after `change` has been at it. */
async function openChanged({ fillwatch, acme, chain }, change) {
  const at = fillwatch.now();
  const output = chain.output({ context: exclusiveContext(acme.address, at + 60) });
  const event = orderOpened(standardOrderOf([output]), { orderId: randomHex(32), at });
  change(event);
  await fillwatch.report(event);
  return { event, output, read: () => fillwatch.venue('GET', `/orders/${event.orderId}`) };
}

test('a miss costs one question to the settler and one to the escrow', async () => {
  const { fillwatch, chain, origin } = await withEscrow();
  const order = await chain.open({ inputSettler: origin.settler });
  await fillwatch.wait(14 * MINUTE);
  expect([await order.reason(), callsTo(chain, 'eth_call'), callsTo(origin, 'eth_call')]).toEqual(['not_filled', 1, 1]);
});

test('an order whose log is missing waits and says so, others do not, and the log is found when it appears', async () => {
  const { fillwatch, chain } = await withReader();
  const [filled, unfilled] = [await chain.open(), await chain.open()];
  filled.fill({ at: fillwatch.now() + 5 });
  chain.fault = NO_LOGS;
  await fillwatch.wait(13 * MINUTE);
  expect(await unfilled.reason()).toBe('not_filled');
  const explanation = expect.stringContaining('waits for the log');
  expect(await filled.read()).toMatchObject({
    reason: 'waiting',
    waitsFor: 'log',
    heldBy: 'eip155:42161',
    explanation,
  });
  await fillwatch.wait(HOUR);
  chain.fault = undefined;
  await fillwatch.wait(11 * MINUTE);
  expect([await filled.reason(), callsTo(chain, 'eth_call')]).toEqual(['on_time', 2]);
});

test('a log that never appears makes no miss, even after a refund', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  order.fill({ at: fillwatch.now() + 5 });
  chain.fault = NO_LOGS;
  await fillwatch.wait(20 * MINUTE);
  await fillwatch.report({ type: 'order.refunded', orderId: order.orderId, at: fillwatch.now() });
  fillwatch.context.clock.at += (23 * HOUR + 30 * MINUTE) * 1000;
  await fillwatch.wait(20 * MINUTE);
  expect(await order.reason()).toBe('waiting');
  await fillwatch.wait(MINUTE);
  expect(await order.read()).toMatchObject({
    reason: 'unsupported',
    explanation: expect.stringContaining('no log of it'),
  });
  expect(fillwatch.metrics.UnreadableOrders).toEqual([1]);
});

test('the logs of one block past the hundredth are found by order id', async () => {
  const { fillwatch, chain } = await withReader();
  const orders = await Promise.all(repeat(110, () => chain.open()));
  for (const order of orders) order.fill({ at: fillwatch.now() + 5 });
  chain.fault = ({ method }, { result }) => (method === 'eth_getLogs' ? { result: result.slice(0, 100) } : undefined);
  await fillwatch.wait(13 * MINUTE);
  expect(new Set(await reasonsOf(orders))).toEqual(new Set(['on_time']));
  expect(callsTo(chain, 'eth_call')).toBe(10);
});

test('an output whose log is found does not hide another that is unfilled', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const [orderId, at] = [randomHex(32), fillwatch.now()];
  const outputs = ['1', '2'].map((amount) =>
    chain.output({ amount, context: exclusiveContext(acme.address, at + 60) }),
  );
  await fillwatch.report(orderOpened(standardOrderOf(outputs), { orderId, at }));
  chain.fill(orderId, outputs[1], acme.address, { at: at + 5 });
  chain.fault = NO_LOGS;
  await fillwatch.wait(15 * MINUTE);
  chain.fault = undefined;
  await fillwatch.wait(5 * MINUTE);
  expect(await fillwatch.venue('GET', `/orders/${orderId}`)).toMatchObject({
    reason: 'not_filled',
    fills: [{ outputIndex: 1 }],
  });
});

test.each(['settler', 'escrow'])('an order waits while the %s cannot be asked', async (waitsFor) => {
  const { fillwatch, chain, origin } = await withEscrow();
  const order = await chain.open({ inputSettler: origin.settler });
  const mute = waitsFor === 'settler' ? chain : origin;
  mute.fault = NO_CALLS;
  await fillwatch.wait(20 * MINUTE);
  expect(await order.read()).toMatchObject({
    reason: 'waiting',
    waitsFor,
    explanation: expect.stringContaining(waitsFor),
  });
  expect(await mute.reader()).toMatchObject({ state: 'failing', cause: expect.stringContaining('eth_call') });
  mute.fault = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect(await order.reason()).toBe('not_filled');
});

test('the record is asked for at a block after the wait, which a node that lags cannot answer from', async () => {
  const { fillwatch, chain } = await withReader();
  const waitEnds = chain.head() + 11 * MINUTE;
  await chain.open();
  await fillwatch.wait(13 * MINUTE);
  expect(Number(chain.calls.find(({ method }) => method === 'eth_call').params[1])).toBeGreaterThan(waitEnds);
});

test('an order that was never funded is withdrawn, if a reader follows the escrow that it names', async () => {
  const { fillwatch, chain, origin } = await withEscrow();
  const orders = await Promise.all(
    [origin.settler, RIVAL, undefined].map((inputSettler) => chain.open({ inputSettler })),
  );
  origin.unfunded.push(...orders.map(({ orderId }) => orderId));
  await fillwatch.wait(14 * MINUTE);
  expect(await reasonsOf(orders)).toEqual(['withdrawn', 'not_filled', 'not_filled']);
  expect((await orders[0].read()).explanation).toContain('The escrow on Ethereum never took its inputs');
});

test.each([
  ['not_filled', 'still unfilled', (event) => delete event.outputs[0].settlerHash],
  ['unsupported', 'without its hash', (event) => delete event.outputs[0].hash],
  [
    'unsupported',
    'no settler that the reader of Arbitrum follows',
    (event) => Object.assign(event.outputs[0], { settler: RIVAL }),
  ],
  ['unsupported', 'its id is not', (event) => Object.assign(event, { orderId: 'ours-17' })],
  ['unsupported', 'nobody watches Optimism', (event) => Object.assign(event.outputs[0], { chain: 10 })],
  ['unsupported', 'too large', (event) => Object.assign(event, { outputs: repeat(33, () => event.outputs[0]) })],
])('an order that cannot be asked about is %s, and says "%s"', async (reason, words, change) => {
  const started = await withReader();
  const order = await openChanged(started, change);
  await started.fillwatch.wait(13 * MINUTE);
  expect(await order.read()).toMatchObject({ reason, explanation: expect.stringContaining(words) });
  expect(callsTo(started.chain, 'eth_call')).toBe(0);
});

test('an opening that is repeated with the details for asking is a duplicate, and one with other details a conflict', async () => {
  const started = await withReader();
  const { event } = await openChanged(started, ({ outputs }) => delete outputs[0].settlerHash);
  const detailed = (orderId, settlerHash) => ({
    ...event,
    orderId,
    inputSettler: RIVAL,
    outputs: [{ ...event.outputs[0], settlerHash }],
  });
  const [other, hash] = [randomHex(32), randomHex(32)];
  const events = [
    detailed(event.orderId, hash),
    detailed(other, hash),
    detailed(other, hash.toUpperCase()),
    detailed(other, other),
  ];
  const { results } = await started.fillwatch.venue('POST', '/events', { events });
  expect(results.map(({ status }) => status)).toEqual(['duplicate', 'recorded', 'duplicate', 'conflict']);
});

test('a chain that nobody watches is listed as such, until it has a fill on record', async () => {
  const { fillwatch, acme } = await withReader();
  const states = async () =>
    (await fillwatch.admin('GET', '/chains')).data.map(({ chain, state }) => `${chain} ${state}`);
  const order = acme.open(10);
  await fillwatch.report(order);
  await fillwatch.wait(3 * MINUTE);
  expect(await states()).toEqual(['eip155:42161 current', 'eip155:10 unwatched']);
  await fillwatch.report(acme.filled(1, 10));
  await fillwatch.wait(10 * MINUTE);
  expect(await states()).toEqual(['eip155:42161 current']);
  expect(await fillwatch.venue('GET', `/orders/${order.orderId}`)).toMatchObject({ reason: 'not_filled' });
});

test("a halt that the reader watched excuses a lone solver's orders", async () => {
  const { fillwatch, chain } = await withReader();
  chain.haltedAt = fillwatch.now();
  await fillwatch.wait(MINUTE);
  const order = await chain.open();
  await fillwatch.wait(20 * MINUTE);
  expect(await chain.reader()).toMatchObject({
    state: 'stalled',
    cause: expect.stringContaining('no new block since'),
  });
  chain.haltedAt = undefined;
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe('excused');
});

test('an order is withdrawn if any of its origins was never funded, and stays so when another refunds it', async () => {
  const started = await withEscrow();
  const { fillwatch, acme, chain, origin } = started;
  const second = await chainOf(fillwatch, acme, 8453, { settler: origin.settler });
  await second.set();
  const [orderId, at] = [randomHex(32), fillwatch.now()];
  const { inputs, originChainId, ...order } = standardOrderOf([
    chain.output({ context: exclusiveContext(acme.address, at + 60) }),
  ]);
  const multichain = { ...order, inputs: [1, 8453].map((chainId) => ({ chainId, inputs })) };
  await fillwatch.report(orderOpened(multichain, { orderId, at, inputSettler: origin.settler }));
  second.unfunded.push(orderId);
  await fillwatch.wait(15 * MINUTE);
  expect(await fillwatch.report({ type: 'order.refunded', orderId, at: fillwatch.now() })).toMatchObject([
    { reason: 'withdrawn' },
  ]);
});

test.each([
  [
    'a refund',
    (fillwatch, { orderId }) => fillwatch.report({ type: 'order.refunded', orderId, at: fillwatch.now() }),
    'on_time',
  ],
  ['stopping the reader', (fillwatch) => fillwatch.admin('DELETE', '/chains/42161/reader'), 'unsupported'],
])('%s makes no miss of an order that the settler has yet to answer for', async (_, interrupt, reason) => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  order.fill({ at: fillwatch.now() + 5 });
  chain.fault = (call) => NO_LOGS(call) ?? NO_CALLS(call);
  await fillwatch.wait(15 * MINUTE);
  await interrupt(fillwatch, order);
  await fillwatch.wait(2 * MINUTE);
  expect((await order.read()).outcome).not.toBe('missed');
  chain.fault = undefined;
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe(reason);
});

test('orders that are refunded while the settler cannot answer pause their solver once it does', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const orders = await Promise.all(repeat(3, () => chain.open()));
  chain.fault = NO_CALLS;
  await fillwatch.wait(15 * MINUTE);
  await fillwatch.report(orders.map(acme.refund));
  chain.fault = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect([await reasonsOf(orders), await acme.skipped()]).toEqual([repeat(3, () => 'refunded'), 'paused']);
});
