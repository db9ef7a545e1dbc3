import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { rpcNode } from '../../../../shared/outbound/rpc-node.ts';
import { readChains } from '../../../../shared/usecases/reader/read.ts';
import { DAY, HOUR, MINUTE, RIVAL, randomHex, repeat } from '../../../support/events.ts';
import { chainOf, openOrder, reasonsOf, refusal, withChain, withReader } from './support.ts';

const onLogs = (fault) => (call, answer, head) =>
  call.method === 'eth_getLogs' ? fault(call.params[0], answer.result, head) : undefined;
const changeLogs = (change) => onLogs((_, logs) => ({ result: change(logs) }));
const everyNth = (n, answer) => {
  let calls = 0;
  return () => (++calls % n === 0 ? answer : undefined);
};
const quota = (most, answer) => {
  const used = new Map();
  return (_, __, head) => (used.set(head, (used.get(head) ?? 0) + 1).get(head) > most ? answer : undefined);
};
const pruned =
  (kept, answer = { result: null }) =>
  ({ method, params: [tag] }, _, head) =>
    method === 'eth_getBlockByNumber' && tag < head - kept ? answer : undefined;
const capped = (most, refused = []) =>
  onLogs(({ fromBlock, toBlock }) =>
    toBlock - fromBlock >= most && refused.push(toBlock) ? refusal('Too wide') : undefined,
  );
const indexedTo = async (fillwatch) => Date.parse((await fillwatch.admin('GET', '/chains')).data[0].indexedTo) / 1000;

test('a fill counts at the next minute, in six calls or fewer', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  order.fill({ at: fillwatch.now() + 12 });
  chain.calls.length = 0;
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
  expect(chain.calls.length).toBeLessThanOrEqual(6);
  expect(await chain.reader()).toMatchObject({
    block: chain.head() - 63,
    lagSeconds: 63,
    failing: false,
    lastError: null,
  });
  expect(await indexedTo(fillwatch)).toBe(fillwatch.now() - 64);
});

test('a log waits for its confirmations', async () => {
  const { fillwatch, chain } = await withReader();
  const [confirmed, unconfirmed] = [await chain.open(), await chain.open()];
  confirmed.fill({ at: fillwatch.now() + 57 });
  unconfirmed.fill({ at: fillwatch.now() + 58 });
  await fillwatch.wait(MINUTE);
  expect([await confirmed.reason(), await unconfirmed.reason()]).toEqual(['on_time', 'waiting']);
});

test("a stranger's log under the order's id is dropped, and is no conflict", async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  chain.fill(order.orderId, { ...order.output, amount: '0' }, RIVAL);
  order.fill({ at: fillwatch.now() + 5 });
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe('on_time');
  expect(fillwatch.metrics.ConflictingFacts).toBeUndefined();
});

describe.each(
  Object.entries({
    'is sound': () => undefined,
    'caps the range': () =>
      onLogs(({ fromBlock, toBlock }) => (toBlock - fromBlock >= 25 ? refusal('up to 25') : undefined)),
    'caps the range with a 502': () =>
      onLogs(({ fromBlock, toBlock }) => (toBlock - fromBlock >= 99 ? { status: 502 } : undefined)),
    'caps the results': () =>
      onLogs((_, logs) => (logs.length > 1 ? refusal('more than 1 result', -32005) : undefined)),
    'answers every third call with 429': () => everyNth(3, { status: 429 }),
    'answers every second call with 429': () => everyNth(2, { status: 429 }),
    'allows ten calls a minute': () => quota(10, { status: 429 }),
    'allows ten calls a minute, in words of its own': () => quota(10, refusal('Out of credits')),
    'limits the rate in words': () => everyNth(4, refusal('Rate limit exceeded', -32005)),
    'refuses the logs of its newest blocks': () =>
      onLogs(({ toBlock }, _, head) => (toBlock > head - 100 ? refusal('beyond head') : undefined)),
    'has no logs yet for its newest blocks': () =>
      onLogs(({ toBlock }, _, head) => (toBlock > head - 50 ? { result: [] } : undefined)),
    'is five minutes behind the head that it gave':
      () =>
      ({ method, params: [first] }, { result }, head) => {
        if (method === 'eth_getLogs') return { result: result.filter((log) => log.blockNumber <= head - 300) };
        return method === 'eth_getBlockByNumber' && first > head - 300 ? { result: null } : undefined;
      },
    'answers null for no logs': () => changeLogs((logs) => (logs.length > 0 ? logs : null)),
    'limits the rate inside a 200': () => everyNth(2, refusal('credits limited to 6000/sec', -32012)),
    'sends a JSON-RPC body with a 503': () => everyNth(2, { status: 503, ...refusal('Overloaded') }),
    'gives block times as numbers': () =>
      changeLogs((logs) => logs.map((log) => ({ ...log, blockTimestamp: Number(log.blockTimestamp) }))),
    'keeps only its last 1,000 blocks': () => pruned(1000),
    'answers a pruned block with an error': () =>
      pruned(1000, refusal('height 7 is not available, lowest height is 9')),
    'adds logs that were not asked for': () =>
      changeLogs((logs) =>
        logs.flatMap((log) => [
          { ...log, topics: [randomHex(32)] },
          { ...log, address: RIVAL, data: '0x', blockTimestamp: '0x1' },
          log,
        ]),
      ),
    'repeats its logs, backwards': () => changeLogs((logs) => [...logs, ...logs].reverse()),
    'gives no block times': () => changeLogs((logs) => logs.map(({ blockTimestamp, ...log }) => log)),
    'gives block times of zero': () => changeLogs((logs) => logs.map((log) => ({ ...log, blockTimestamp: '0x0' }))),
  }),
)('a node that %s', (_, fault) => {
  test('changes no outcome', async () => {
    const { fillwatch, chain } = await withChain();
    chain.fault = fault();
    await chain.set();
    await fillwatch.wait(2 * MINUTE);
    const orders = await Promise.all(repeat(4, () => chain.open()));
    const at = fillwatch.now();
    orders[0].fill({ at: at + 10 });
    orders[1].fill({ at: at + 55 });
    chain.refund(orders[2].orderId, { at: at + 100 });
    await fillwatch.wait(23 * MINUTE);
    expect(await Promise.all(orders.map((order) => order.reason()))).toEqual([
      'on_time',
      'on_time',
      'refunded',
      'not_filled',
    ]);
    expect(Date.parse((await orders[2].read()).refund.at) / 1000).toBe(at + 100);
    expect(fillwatch.metrics.ConflictingFacts).toBeUndefined();
    expect(fillwatch.metrics.DeepReorganisations).toBeUndefined();
  });
});

test('a cap on ranges is learnt once, and outlasts an outage', async () => {
  const { fillwatch, chain } = await withChain({ blockSeconds: 2 });
  const refused = [];
  chain.fault = capped(10, refused);
  await chain.set();
  await fillwatch.wait(3 * MINUTE);
  refused.length = 0;
  chain.fault = () => ({ status: 503 });
  await fillwatch.wait(MINUTE);
  chain.fault = capped(10, refused);
  await fillwatch.wait(2 * MINUTE);
  chain.calls.length = 0;
  await fillwatch.wait(5 * MINUTE);
  expect([chain.calls.length, refused]).toEqual([5 * 9, []]);
  expect((await chain.reader()).lagSeconds).toBe(66);
});

test('a burst that meets a cap on results leaves the ranges as wide as they were', async () => {
  const { fillwatch, chain } = await withReader();
  chain.fault = onLogs((_, logs) => (logs.length > 1 ? refusal('more than 1 result') : undefined));
  for (let i = 1; i <= 20; i++) chain.refund(randomHex(32), { at: fillwatch.now() + i });
  await fillwatch.wait(4 * MINUTE);
  chain.calls.length = 0;
  await fillwatch.wait(MINUTE);
  expect(chain.calls.length).toBe(5);
});

test('a node that stops at 100 logs with no error is asked for the rest', async () => {
  const { fillwatch, chain } = await withReader();
  const [order, at] = [await chain.open(), fillwatch.now()];
  for (let i = 0; i < 250; i++) chain.refund(randomHex(32), { at: at + 1 + Math.floor(i / 7) });
  order.fill({ at: at + 50 });
  chain.fault = changeLogs((logs) => logs.slice(0, 100));
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test('a node that has pruned the blocks of a pending order says so, and another one reads them', async () => {
  const { fillwatch, chain } = await withChain();
  await fillwatch.report({ type: 'chain.indexed', chain: 42161, at: fillwatch.now() });
  const order = await chain.open();
  order.fill();
  await fillwatch.wait(30 * MINUTE);
  chain.fault = pruned(1100);
  await chain.set();
  await fillwatch.wait(2 * MINUTE);
  expect(await chain.reader()).toMatchObject({
    block: null,
    lastError: { message: expect.stringContaining('pruned') },
  });
  chain.fault = undefined;
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test.each([1, 12])('a node whose answers take 6 s catches up on blocks of %i s', async (blockSeconds) => {
  const { fillwatch, chain } = await withChain({ blockSeconds });
  let elapsed = 0;
  fillwatch.context.clock.elapsed = () => elapsed;
  const slow = () => {
    elapsed += 6000;
  };
  await chain.set();
  for (const [fault, minutes] of [
    [slow, 2],
    [() => ({ status: 503 }), 90],
    [slow, 2],
  ]) {
    chain.fault = fault;
    await fillwatch.wait(minutes * MINUTE);
    if (fault === slow) expect((await chain.reader()).lagSeconds).toBeLessThan(2 * MINUTE);
  }
});

test('a reader that cannot keep up is shown as failing', async () => {
  const { fillwatch, chain } = await withReader();
  let elapsed = 0;
  fillwatch.context.clock.elapsed = () => elapsed;
  chain.fault = (...call) => {
    elapsed += 6000;
    return capped(10)(...call);
  };
  await fillwatch.wait(10 * MINUTE);
  expect(await chain.reader()).toMatchObject({
    failing: true,
    lastError: { message: expect.stringContaining('keep up') },
  });
});

test.each([
  ['is the last that its chain makes', 3, 10],
  ['has fewer confirmations than were asked for', 5000, undefined],
])('a block that %s is read once it is ten minutes old', async (_, confirmations, haltAfter) => {
  const { fillwatch, chain } = await withChain();
  await chain.set({ confirmations });
  const [order, at] = [await chain.open(), fillwatch.now()];
  order.fill({ at: at + 10 });
  chain.haltedAt = haltAfter && at + haltAfter;
  await fillwatch.wait(10 * MINUTE);
  expect(await order.reason()).toBe('waiting');
  chain.calls.length = 0;
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
  expect(chain.calls.length).toBeLessThanOrEqual(6);
});

test('a rate limit is not met with narrower ranges', async () => {
  const { fillwatch, chain } = await withReader();
  chain.fault = onLogs(() => ({ status: 429 }));
  await fillwatch.wait(MINUTE);
  chain.fault = undefined;
  chain.calls.length = 0;
  await fillwatch.wait(MINUTE);
  expect(chain.calls.filter(({ method }) => method === 'eth_getLogs').length).toBeLessThanOrEqual(3);
  expect(await chain.reader()).toMatchObject({ failing: false });
});

test('a busy chain is read in as few calls', async () => {
  const { fillwatch, chain } = await withReader();
  for (let i = 0; i < 1200; i++) chain.refund(randomHex(32), { at: fillwatch.now() + 1 + Math.floor(i / 4) });
  chain.calls.length = 0;
  await fillwatch.wait(5 * MINUTE);
  expect(chain.calls.length).toBe(5 * 5);
});

test("a block that a stranger has filled with the settler's logs is read", async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  const bulky = chain.output({ callbackData: `0x${'00'.repeat(65_535)}` });
  for (let i = 0; i < 85; i++) chain.fill(randomHex(32), bulky, RIVAL);
  order.fill();
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test('undated refunds cost one call for each of their blocks', async () => {
  const { fillwatch, chain } = await withReader();
  chain.fault = changeLogs((logs) => logs.map(({ blockTimestamp, ...log }) => log));
  for (const after of [5, 5, 9]) chain.refund(randomHex(32), { at: fillwatch.now() + after });
  chain.calls.length = 0;
  await fillwatch.wait(3 * MINUTE);
  expect(chain.calls.length).toBe(3 * 5 + 2);
});

test.each([
  ['is down', () => ({ status: 503 }), 'answered HTTP 503'],
  ['refuses the key', () => refusal('bad key /secret-key', -32001), 'refused a call, with the error code -32001'],
  ['answers with no list of logs', onLogs(() => ({ result: 'none' })), 'gave an answer that cannot be read'],
  ['cuts a log short', changeLogs((logs) => logs.map((log) => ({ ...log, data: '0x00' }))), 'is no Open Intents'],
])('a node that %s holds orders, and says so without its URL', async (_, fault, message) => {
  const { fillwatch, chain } = await withReader();
  const [filled, unfilled, at] = [await chain.open(), await chain.open(), fillwatch.now()];
  filled.fill({ at: at + 5 });
  chain.fault = fault;
  await fillwatch.wait(20 * MINUTE);
  expect([await filled.reason(), await unfilled.reason()]).toEqual(['waiting', 'waiting']);
  expect(await indexedTo(fillwatch)).toBeLessThan(at + 5);
  expect(fillwatch.metrics.IndexerLag.at(-1)).toBeGreaterThan(19 * MINUTE);
  expect(await chain.reader()).toMatchObject({
    failing: true,
    lastError: { message: expect.stringContaining(message) },
  });
  const shown = [await chain.reader(), await fillwatch.admin('GET', '/audit'), fillwatch.logs];
  expect(JSON.stringify(shown)).not.toMatch(/secret-key|127\.0\.0\.1/);

  chain.fault = undefined;
  await fillwatch.wait(MINUTE);
  expect(await filled.reason()).toBe('on_time');
  await fillwatch.wait(MINUTE);
  expect(await unfilled.reason()).toBe('not_filled');
  expect(await chain.reader()).toMatchObject({
    failing: false,
    lastError: { message: expect.stringContaining(message) },
  });
});

test('a node that is down for 20 minutes makes no solver give way, and no blackout', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const rival = await fillwatch.solver('rival');
  chain.fault = () => ({ status: 503 });
  const orders = [];
  for (const solver of [acme, acme, acme, rival, rival, rival]) {
    const order = await openOrder(fillwatch, solver, chain.output);
    chain.fill(order.orderId, order.output, solver.address, { at: fillwatch.now() + 5 });
    orders.push(order);
  }
  await fillwatch.wait(20 * MINUTE);
  expect(await orders[0].read()).toMatchObject({ waitsFor: 'reader', overdueAt: null });
  expect(await fillwatch.venue('GET', '/restrictions')).toMatchObject({ solvers: [], blackouts: [] });
  chain.fault = undefined;
  await fillwatch.wait(MINUTE);
  expect(new Set(await reasonsOf(orders))).toEqual(new Set(['on_time']));
});

test('one answer with an old latest block excuses no miss, and takes no progress back', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open();
  await fillwatch.wait(14 * MINUTE);
  const before = await indexedTo(fillwatch);
  chain.haltedAt = fillwatch.now() - 5 * HOUR;
  await fillwatch.wait(MINUTE);
  expect(await indexedTo(fillwatch)).toBe(before);
  chain.haltedAt = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect([await order.reason(), (await chain.reader()).state]).toEqual(['not_filled', 'current']);
  expect(fillwatch.metrics.DeepReorganisations).toBeUndefined();
});

test('a chain whose blocks are three minutes behind the clock does not stand still', async () => {
  const { fillwatch, acme } = await withChain();
  const chain = await chainOf(fillwatch, acme, 42161, { now: () => fillwatch.now() - 3 * MINUTE });
  await chain.set();
  await fillwatch.wait(2 * MINUTE);
  const order = await chain.open();
  await fillwatch.wait(17 * MINUTE);
  expect([await order.reason(), (await chain.reader()).state]).toEqual(['not_filled', 'current']);
});

test("an endpoint that is changed to another chain's is not read", async () => {
  const { fillwatch, acme, chain } = await withReader();
  const order = await chain.open();
  await fillwatch.admin('PUT', '/rpc-endpoints/42161', { url: (await chainOf(fillwatch, acme, 10)).url });
  await fillwatch.wait(15 * MINUTE);
  expect(await order.reason()).toBe('waiting');
  expect((await chain.reader()).lastError.message).toContain('it serves eip155:10, not eip155:42161');
});

test('a chain that hangs holds up no other', async () => {
  const { fillwatch, acme, chain } = await withReader();
  const base = await chainOf(fillwatch, acme, 8453);
  await base.set();
  const order = await base.open();
  order.fill();
  fillwatch.context.clock.at += 60_000;
  let release;
  const hanging = new Promise((resolve) => {
    release = resolve;
  });
  chain.fault = () => hanging;
  const reading = readChains(fillwatch.context);
  await expect.poll(order.reason, { timeout: 8000 }).toBe('on_time');
  release();
  await reading;
});

test('a call that times out is an error, and a range that does is narrowed', async () => {
  const { fillwatch, chain } = await withChain();
  await chain.set();
  const order = await chain.open();
  order.fill();
  fillwatch.context.clock.at += 60_000;
  const never = new Promise(() => {});
  const withShortTimeout = (url) => rpcNode(url, { timeout: 20 });
  chain.fault = () => never;
  await readChains(fillwatch.context, { connect: withShortTimeout });
  expect((await chain.reader()).lastError.message).toBe('The RPC endpoint did not answer in time');

  const isWide = (from, to) => to - from > 2000;
  chain.fault = onLogs(({ fromBlock, toBlock }) => (isWide(fromBlock, toBlock) ? never : undefined));
  const connect = (url) => ({
    ...rpcNode(url),
    logs: (filter, from, to) => (isWide(from, to) ? withShortTimeout : rpcNode)(url).logs(filter, from, to),
  });
  await readChains(fillwatch.context, { connect });
  expect(await order.reason()).toBe('on_time');
});

test('an endpoint that is failing can be given less time', async () => {
  const { fillwatch, chain } = await withReader();
  chain.fault = () => ({ status: 503 });
  await fillwatch.wait(MINUTE);
  chain.fault = () => sleep(500);
  await readChains(fillwatch.context, { timeoutIfFailing: 20 });
  expect((await chain.reader()).lastError.message).toBe('The RPC endpoint did not answer in time');
});

test('a backlog is stored in parts, and a run that is out of time leaves the rest to the next', async () => {
  const { fillwatch, chain } = await withReader();
  const { clock } = fillwatch.context;
  const [at, last] = [fillwatch.now(), await chain.open()];
  for (let i = 0; i < 2100; i++) chain.refund(randomHex(32), { at: at + 1 + i });
  last.fill({ at: at + 2200 });
  clock.at += DAY * 1000;
  let elapsed = 0;
  clock.elapsed = () => elapsed;
  // Time is up once the first part's last block has been asked for.
  chain.fault = ({ method, params: [tag] }) => {
    if (method === 'eth_getBlockByNumber' && Number(tag) === chain.head() - DAY + 1000) elapsed += 60_000;
  };
  await readChains(fillwatch.context);
  expect(await chain.reader()).toMatchObject({ failing: false });
  expect(await indexedTo(fillwatch)).toBeGreaterThan(at);
  expect(await indexedTo(fillwatch)).toBeLessThan(at + 1100);
  await fillwatch.wait(MINUTE);
  expect(await last.reason()).toBe('filled_late');
  expect((await chain.reader()).lagSeconds).toBeLessThan(2 * MINUTE);
});

test('progress does not pass a log that could not be stored, and later fills still count', async () => {
  const { fillwatch, chain } = await withReader();
  const [order, at, { table }] = [await chain.open(), fillwatch.now(), fillwatch.context];
  order.fill({ at: at + 5 });
  const write = table.write.bind(table);
  table.write = (actions) =>
    actions.some(({ put }) => put?.pk.endsWith(order.orderId)) ? Promise.reject(new Error('Lost')) : write(actions);
  const later = await chain.open();
  later.fill({ at: at + 4 * MINUTE });
  await fillwatch.wait(5 * MINUTE);
  expect(await later.reason()).toBe('filled_late');
  expect(await indexedTo(fillwatch)).toBeLessThan(at + 5);
  expect((await chain.reader()).lastError.message).toContain('could not be stored');
  table.write = write;
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test('overlapping runs count each fill once', async () => {
  const { fillwatch, acme, chain } = await withReader();
  for (const order of await Promise.all(repeat(5, () => chain.open()))) order.fill({ at: fillwatch.now() + 5 });
  const before = fillwatch.metrics.EventsRecorded.length;
  for (let minute = 0; minute < 3; minute++) {
    fillwatch.context.clock.at += 60_000;
    await Promise.all(repeat(3, () => readChains(fillwatch.context)));
  }
  expect(fillwatch.metrics.EventsRecorded.length - before).toBe(5);
  expect(await acme.chain()).toMatchObject({ orders: 5, misses: 0 });
  expect(await chain.reader()).toMatchObject({ lagSeconds: 63, lastError: null });
  expect(fillwatch.logs).toEqual([]);
});

test('a run that is under way does not bring back a reader that is stopped', async () => {
  const { fillwatch, chain } = await withReader();
  const before = await indexedTo(fillwatch);
  chain.fault = onLogs(async () => void (await fillwatch.admin('DELETE', '/chains/42161/reader')));
  await fillwatch.wait(MINUTE);
  expect([await chain.reader(), await indexedTo(fillwatch)]).toEqual([undefined, before]);
});

test.each([
  ['blocks read once', 30],
  ['blocks read twice', 5 * MINUTE],
  ['every block that it remembers', 3 * HOUR],
])('a reorganisation of %s raises the alarm, and the new blocks are read', async (_, depth) => {
  const { fillwatch, chain } = await withReader();
  await fillwatch.wait(4 * HOUR);
  const at = fillwatch.now() - depth;
  chain.reorganise(at);
  const order = await chain.open({ at });
  order.fill({ at });
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe('on_time');
  expect(fillwatch.metrics.DeepReorganisations).toEqual([1]);
  expect(await chain.reader()).toMatchObject({
    failing: false,
    lastError: { message: expect.stringContaining('reorganisation') },
  });
});

test('after a reorganisation, progress goes back until the new blocks are read', async () => {
  const { fillwatch, chain } = await withReader();
  await fillwatch.wait(10 * MINUTE);
  const at = fillwatch.now() - 5 * MINUTE;
  chain.reorganise(at);
  chain.fault = onLogs(() => refusal('No'));
  await fillwatch.wait(2 * MINUTE);
  expect(await indexedTo(fillwatch)).toBeLessThan(at);
});

test('a reorganisation in the middle of a run skips no block', async () => {
  const { fillwatch, chain } = await withReader();
  await fillwatch.wait(10 * MINUTE);
  const at = fillwatch.now() - 5 * MINUTE;
  const order = await chain.open({ at });
  // Just after the run has been told that its place still stands.
  chain.fault = ({ method }) => {
    if (method !== 'eth_getLogs') return;
    chain.fault = undefined;
    chain.reorganise(at);
    order.fill({ at });
  };
  await fillwatch.wait(3 * MINUTE);
  expect(await order.reason()).toBe('on_time');
  expect(fillwatch.metrics.DeepReorganisations).toEqual([1]);
});

test('a reorganisation to a shorter chain raises the alarm once that has grown', async () => {
  const { fillwatch, chain } = await withReader();
  chain.reorganise(fillwatch.now() - 30);
  const shortened = chain.head() - 20;
  chain.fault = ({ params: [tag] }, { result }) =>
    tag === 'latest' ? { result: { ...result, number: `0x${shortened.toString(16)}` } } : undefined;
  await fillwatch.wait(MINUTE);
  chain.fault = undefined;
  await fillwatch.wait(2 * MINUTE);
  expect(fillwatch.metrics.DeepReorganisations).toEqual([1]);
});

test('a reorganisation within the confirmations raises no alarm', async () => {
  const { fillwatch, chain } = await withReader();
  chain.reorganise(fillwatch.now() - 2);
  await fillwatch.wait(3 * MINUTE);
  expect(fillwatch.metrics.DeepReorganisations).toBeUndefined();
});

test('blocks that lie ahead of the clock wait for it', async () => {
  const { fillwatch, acme } = await withChain();
  const later = fillwatch.now() + HOUR;
  const chain = await chainOf({ ...fillwatch, now: () => later }, acme);
  await chain.set();
  const order = await chain.open({ at: fillwatch.now() });
  order.fill({ at: fillwatch.now() + 9 * MINUTE });
  await fillwatch.wait(2 * MINUTE);
  expect(await order.reason()).toBe('waiting');
  await fillwatch.wait(9 * MINUTE);
  expect([await order.reason(), (await chain.reader()).lastError]).toEqual(['filled_late', null]);
});

test('the manual clock still jumps over idle time', async () => {
  const { fillwatch, chain } = await withReader();
  chain.calls.length = 0;
  await fillwatch.wait(20 * DAY);
  expect(chain.calls.length).toBeLessThan(200);
  expect((await chain.reader()).lagSeconds).toBe(63);
});
