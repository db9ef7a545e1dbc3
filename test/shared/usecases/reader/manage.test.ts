import { expect, test } from 'vitest';
import { damage } from '../../../support/damage.ts';
import { DAY, HOUR, MINUTE, RIVAL, randomHex } from '../../../support/events.ts';
import { chainOf, on, refusal, withChain, withReader } from './support.ts';

const PATH = '/api/v1/admin/chains/42161/reader';

test('a reader that cannot work is refused by cause, and nothing is stored', async () => {
  const { fillwatch, acme, chain } = await withChain();
  const [other, down] = [await chainOf(fillwatch, acme, 10), await chainOf(fillwatch, acme)];
  down.close();
  async function refusing(fault) {
    const node = Object.assign(await chainOf(fillwatch, acme), { fault });
    return { url: node.url, settlers: [node.settler] };
  }
  const NO = refusal('No', -32601);
  const good = { url: chain.url, settlers: [chain.settler], confirmations: 3 };
  for (const [fields, status, message, path = PATH] of [
    [{ url: undefined }, 400, 'url: is required'],
    [{ url: other.url }, 400, "url: The RPC endpoint is another chain's: it serves eip155:10, not eip155:42161"],
    [{ url: down.url }, 503, 'url: The RPC endpoint cannot be reached'],
    [{ settlers: [chain.settler, RIVAL] }, 400, `settlers: ${RIVAL} has no code on eip155:42161`],
    [await refusing(on('eth_getLogs', NO)), 400, 'url: must serve logs'],
    [await refusing(({ params }) => (params[0]?.topics?.[1] ? NO : undefined)), 400, 'url: must serve logs'],
    [await refusing(on('eth_call', NO)), 400, 'url: must serve calls'],
    [await refusing(on('eth_call', { status: 429 })), 503, 'url: must serve calls'],
    [await refusing(on('eth_getCode', NO)), 400, 'url: must serve code'],
    [
      await refusing(({ params }) => (params[0] > 0 && !params[1] ? NO : undefined)),
      400,
      'url: must serve older blocks',
    ],
    [{ settlers: [] }, 400, 'settlers: must name at least one'],
    [{ settlers: [randomHex(32)] }, 400, 'settlers[0]: must be an EVM address'],
    [{ confirmations: -1 }, 400, 'confirmations: must be a whole number'],
    [{}, 400, 'chain: only an EVM chain', PATH.replace('42161', '728126428')],
  ]) {
    const answer = await fillwatch.call(fillwatch.keys.operator, 'PUT', path, { ...good, ...fields });
    expect([answer.status, String(answer.body.message)]).toEqual([status, expect.stringContaining(message)]);
    expect(JSON.stringify([answer.body, fillwatch.logs])).not.toContain('secret-key');
  }
  for (const list of ['/readers', '/chains', '/rpc-endpoints'])
    expect((await fillwatch.admin('GET', list)).data).toEqual([]);
});

test('it takes the stored endpoint, and a settler in any spelling', async () => {
  const { fillwatch, chain } = await withChain();
  await fillwatch.admin('PUT', '/rpc-endpoints/42161', { url: chain.url });
  const settlers = [chain.output().settler, chain.settler.toUpperCase()];
  expect(await chain.set({ url: undefined, settlers })).toMatchObject({ settlers: [chain.settler], block: null });
});

test('orders wait from the moment that it is set', async () => {
  const { fillwatch, chain } = await withChain();
  const order = await chain.open();
  await fillwatch.wait(11 * MINUTE);
  await chain.set();
  chain.fault = () => ({ status: 500 });
  await fillwatch.wait(10 * MINUTE);
  expect(await order.reason()).toBe('waiting');
});

test('it starts far enough back for an order that a stalled indexer has held for days', async () => {
  const { fillwatch, chain } = await withChain();
  await fillwatch.report({ type: 'chain.indexed', chain: 42161, at: fillwatch.now() });
  const order = await chain.open();
  order.fill();
  await fillwatch.wait(4 * DAY);
  await chain.set();
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test('an order from before its start, or of a settler that it does not follow, is no miss', async () => {
  const { fillwatch, chain } = await withReader();
  const orders = [await chain.open({ at: fillwatch.now() - 5 * HOUR }), await chain.open({ settler: RIVAL })];
  await fillwatch.wait(15 * MINUTE);
  for (const order of orders) expect(await order.reason()).toBe('unsupported');
});

test('new confirmations keep its place, and a new settler has it read again', async () => {
  const { fillwatch, chain } = await withReader();
  const order = await chain.open({ settler: chain.output().oracle });
  const second = `0x${order.output.settler.slice(-40)}`;
  chain.contracts.push(second);
  order.fill({ address: second });
  await fillwatch.wait(5 * MINUTE);
  const { block } = await chain.reader();
  expect(await chain.set({ confirmations: 5 })).toMatchObject({ block, confirmations: 5 });
  expect(await chain.set({ settlers: [chain.settler, second] })).toMatchObject({ block: null });
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('on_time');
});

test('a stopped reader calls no more, and orders wait until the chain is forgotten', async () => {
  const { fillwatch, chain } = await withReader();
  const remove = async (path) =>
    (await fillwatch.call(fillwatch.keys.operator, 'DELETE', `/api/v1/admin${path}`)).status;
  const order = await chain.open();
  expect([await remove('/chains/42161'), await remove('/rpc-endpoints/42161')]).toEqual([409, 409]);
  expect([await remove('/chains/42161/reader'), await remove('/chains/42161/reader')]).toEqual([204, 404]);
  chain.calls.length = 0;
  await fillwatch.wait(HOUR);
  expect([await order.reason(), chain.calls]).toEqual(['waiting', []]);
  expect([await remove('/chains/42161'), await remove('/rpc-endpoints/42161')]).toEqual([204, 204]);
  await fillwatch.wait(MINUTE);
  expect(await order.reason()).toBe('not_filled');
  const actions = (await fillwatch.admin('GET', '/audit')).data.map(({ action }) => action);
  expect(actions).toEqual(expect.arrayContaining(['rpc.set', 'reader.set', 'reader.stop']));
});

test('a reader that 0.2.0 left at block 0 finds its start again', async () => {
  const { fillwatch, chain } = await withReader();
  await damage(fillwatch.context, { pk: 'readers', sk: 'eip155:42161' }, (item) => {
    const place = { ...item.data.place, number: 0, at: 0 };
    Object.assign(item, { v: 1, data: { ...item.data, place, trail: [place], span: 1 } });
  });
  chain.calls.length = 0;
  await fillwatch.wait(MINUTE);
  const starts = chain.calls.filter(({ method }) => method === 'eth_getLogs').map(({ params }) => params[0].fromBlock);
  expect(Math.min(...starts)).toBeGreaterThan(chain.head() - 2 * HOUR);
  expect(await chain.reader()).toMatchObject({ state: 'current', lastError: null });
});
