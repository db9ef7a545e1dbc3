import { pad } from 'viem';
import { describe, expect, test } from 'vitest';
import { orderOpened } from '../../../../shared/client/index.ts';
import { TOKEN_REFUSALS } from '../../../support/chain.ts';
import { HOUR, MINUTE, RIVAL, randomHex, repeat } from '../../../support/events.ts';
import { exclusiveContext, standardOrderOf } from '../../client/support.ts';
import { almostADay, callsTo, on, reasonsOf, refusal, withEscrow, withReader } from './support.ts';

const NO_LOGS = on('eth_getLogs', { result: [] });
const NO_CALLS = on('eth_call', refusal('missing trie node'));
const questionsToSettler = (chain) => chain.calls.filter(({ params: [call] }) => call?.to === chain.settler).length;

/** Reports an opening from the converter, after `change` has been at it. */
async function openChanged({ fillwatch, acme, chain }, change) {
  const at = fillwatch.now();
  const output = chain.output({ context: exclusiveContext(acme.address, at + 60) });
  const event = orderOpened(standardOrderOf([output]), { orderId: randomHex(32), at });
  change(event);
  await fillwatch.report(event);
  return { event, output, read: () => fillwatch.venue('GET', `/orders/${event.orderId}`) };
}

test('a miss costs one question to the settler, one to the token, and none to the escrow', async () => {
  const { fillwatch, chain, origin, open } = await withEscrow();
  const order = await open();
  origin.deposit(order.orderId);
  await fillwatch.wait(14 * MINUTE);
  expect(await order.reason()).toBe('not_filled');
  expect([questionsToSettler(chain), callsTo(chain, 'eth_call'), callsTo(origin, 'eth_call')]).toEqual([1, 2, 0]);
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
  expect([await filled.reason(), questionsToSettler(chain)]).toEqual(['on_time', 2]);
});

test('a settler is not asked until the reader itself has read far enough, whoever reports progress', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  chain.fault = on('eth_getLogs', refusal('unavailable'));
  await fillwatch.wait(12 * MINUTE);
  await fillwatch.report({ type: 'chain.indexed', chain: 42161, at: fillwatch.now() });
  await fillwatch.wait(2 * MINUTE);
  expect([await order.reason(), questionsToSettler(chain)]).toEqual(['waiting', 0]);
  chain.fault = undefined;
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe('not_filled');
});

test('a log that never appears makes no miss, even after a refund', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  order.fill({ at: fillwatch.now() + 5 });
  chain.fault = NO_LOGS;
  await fillwatch.wait(20 * MINUTE);
  await fillwatch.report({ type: 'order.refunded', orderId: order.orderId, at: fillwatch.now() });
  await almostADay(fillwatch, 8);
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

/** Each question, with an order for which it is the first that the node cannot answer. */
describe.each([
  ['settler', {}, 'eth_call'],
  ['recipient', { token: pad('0x00') }, 'eth_getCode'],
])('an order whose question about the %s gets no answer', (check, fields, method) => {
  async function held() {
    const started = await withReader();
    const order = await started.chain.open(fields);
    started.chain.fault = on(method, refusal('Method not found', -32601));
    await started.fillwatch.wait(15 * MINUTE);
    return { ...started, order };
  }
  const unsupported = (words) => ({ reason: 'unsupported', check, explanation: expect.stringContaining(words) });

  test("waits, says so and raises the indexer's alarm, until the node answers", async () => {
    const { fillwatch, chain, order } = await held();
    const explanation = expect.stringContaining(check);
    expect(await order.read()).toMatchObject({ reason: 'waiting', waitsFor: check, check, explanation });
    expect(await chain.reader()).toMatchObject({ state: 'failing', cause: expect.stringContaining(method) });
    await fillwatch.wait(9 * MINUTE);
    expect(Math.max(...fillwatch.metrics.IndexerLag.slice(-2))).toBeGreaterThan(10 * MINUTE);
    chain.fault = undefined;
    await fillwatch.wait(MINUTE);
    expect(await order.reason()).toBe('not_filled');
  });

  test('is unsupported if it loses its reader', async () => {
    const { fillwatch, order } = await held();
    await fillwatch.admin('DELETE', '/chains/42161/reader');
    await fillwatch.wait(MINUTE);
    expect(await order.read()).toMatchObject(unsupported('was stopped'));
  });

  test.each([
    ['goes on refusing', (fault) => fault],
    ['goes down', () => () => ({ status: 503 })],
  ])('is unsupported after 24 hours if the node %s', async (_, change) => {
    const { fillwatch, chain, order } = await held();
    chain.fault = change(chain.fault);
    await almostADay(fillwatch, 3);
    expect(await order.reason()).toBe('waiting');
    await fillwatch.wait(4 * MINUTE);
    expect(await order.read()).toMatchObject(unsupported('no answer'));
  });
});

/** A node that has the state only of the blocks that `has` accepts, given how far each is behind the head. */
const withState =
  (has, words) =>
  ({ method, params: [, tag] }, _, head) =>
    ['eth_call', 'eth_getCode'].includes(method) && tag !== 'latest' && !has(head - tag) ? refusal(words) : undefined;
const blocksAskedAbout = (chain) => chain.calls.filter(({ method }) => method === 'eth_call').map((c) => c.params[1]);

test.each([
  ['has all state', undefined, false],
  ['has the state of 32 blocks', withState((age) => age < 32, 'missing trie node'), false],
  ['answers calls 30 blocks behind its head', withState((age) => age >= 30, 'header not found'), false],
  ['has the latest state alone', withState(() => false, 'Only the latest block is supported'), true],
])('a node that %s is asked about a block after the wait', async (_, fault, isLatest) => {
  const { fillwatch, chain } = await withReader();
  chain.fault = fault;
  await chain.set();
  chain.calls.length = 0;
  const waitEnds = chain.head() + 11 * MINUTE;
  const orders = [await chain.open(), await chain.open({ token: pad('0x00') })];
  await fillwatch.wait(13 * MINUTE);
  expect([await reasonsOf(orders), (await chain.reader()).state]).toEqual([['not_filled', 'not_filled'], 'current']);
  const [first, ...later] = blocksAskedAbout(chain);
  expect(Number(first)).toBeGreaterThan(waitEnds);
  expect(later.every((tag) => (isLatest ? tag === 'latest' : Number(tag) > waitEnds))).toBe(true);
  expect(later.length).toBeLessThanOrEqual(3);
});

test.each([
  'header not found',
  'unknown block',
  'BlockOutOfRangeError: block height is 5',
  '0x5 block could not be found',
])('a node that lags, and says "%s", is not asked about its latest state', async (words) => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  chain.fault = withState((age) => age > HOUR, words);
  await fillwatch.wait(14 * MINUTE);
  expect(await order.read()).toMatchObject({ waitsFor: 'settler' });
  expect(blocksAskedAbout(chain)).not.toContain('latest');
});

test.each([
  ['eth_call', refusal('Method not found', -32601)],
  ['eth_call', { status: 503 }],
  ['eth_getCode', { status: 403 }],
  ['eth_getLogs', refusal('Method not found', -32601)],
  ['eth_getLogs', { status: 503 }],
])('a node that answers every %s with %j gets at most ten a minute', async (method, answer) => {
  const { fillwatch, chain } = await withReader();
  const orders = await Promise.all(repeat(12, () => chain.open({ token: pad('0x00') })));
  chain.fault = on(method, answer);
  const counts = [];
  for (const minutes of [...repeat(15, () => 1), 600]) {
    fillwatch.context.clock.at += (minutes - 1) * 60_000;
    chain.calls.length = 0;
    await fillwatch.wait(MINUTE);
    counts.push(callsTo(chain, method));
  }
  expect(Math.max(...counts)).toBeLessThanOrEqual(10);
  expect(counts.at(-1)).toBeGreaterThan(0);
  expect(new Set(await reasonsOf(orders))).toEqual(new Set(['waiting']));
});

test('a recipient that cannot be paid is no miss, whether the order is left unfilled, refunded or taken', async () => {
  const { fillwatch, chain } = await withReader();
  const ways = Object.keys(TOKEN_REFUSALS);
  const recipients = ways.map(() => randomHex(20));
  chain.blocked = Object.fromEntries(recipients.map((recipient, i) => [recipient, ways[i]]));
  const orders = await Promise.all([
    // The settler pays the last 20 bytes.
    ...recipients.map((recipient) => chain.open({ recipient: `0x${'ff'.repeat(12)}${recipient.slice(2)}` })),
    chain.open({ token: pad('0x00'), recipient: pad(chain.settler) }),
    chain.open({ recipient: pad(chain.settler) }),
  ]);
  chain.refund(orders[0].orderId, { at: fillwatch.now() + 70 });
  chain.fill(orders[1].orderId, orders[1].output, RIVAL, { at: fillwatch.now() + 70 });
  await fillwatch.wait(14 * MINUTE);
  expect(await reasonsOf(orders)).toEqual([...ways.map(() => 'unfillable'), 'destination_call', 'not_filled']);
  expect(await chain.reader()).toMatchObject({ state: 'current', lastError: null });
});

test('calls that fail for some orders alone hold up no other', async () => {
  const { fillwatch, chain } = await withReader();
  const token = randomHex(20);
  const stuck = await Promise.all(repeat(5, () => chain.open({ token: pad(token) })));
  const other = await chain.open();
  chain.fault = ({ params: [call] }) => (call?.to === token ? refusal('execution aborted (timeout = 5s)') : undefined);
  await fillwatch.wait(15 * MINUTE);
  expect([new Set(await reasonsOf(stuck)), await other.reason()]).toEqual([new Set(['waiting']), 'not_filled']);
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
  expect(questionsToSettler(started.chain)).toBe(0);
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
