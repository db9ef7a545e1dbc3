import { pad } from 'viem';
import { expect, onTestFinished, test } from 'vitest';
import { SETTLER, startAnvil, tokenThat } from '../../../support/anvil.ts';
import { MINUTE, RIVAL, randomHex } from '../../../support/events.ts';
import { START, startFillwatch } from '../../../support/fillwatch.ts';
import { memoryStorage } from '../../../support/tables.ts';
import { answer, outputOf, startStub } from '../../client/support.ts';
import { openOrder, reasonsOf } from './support.ts';

async function start(storage) {
  const { url, node, deploy, stop } = await startAnvil('--timestamp', String(START - 10 * MINUTE));
  onTestFinished(stop);
  await node.setBlockTimestampInterval({ interval: 10 });
  const settler = await deploy(SETTLER);
  const fillwatch = await startFillwatch({ storage });
  const acme = await fillwatch.solver();
  const mineUntil = async (at) => {
    while ((await node.getBlock()).timestamp < at) await node.mine({ blocks: 1 });
  };
  await mineUntil(START);
  const settings = { url, settlers: [settler.address], confirmations: 2 };
  await fillwatch.admin('PUT', '/chains/31337/reader', settings);
  const output = (fields) => outputOf({ chainId: 31337, settler: pad(settler.address), ...fields });
  return {
    fillwatch,
    node,
    deploy,
    settler,
    settings,
    open: (details, fields) => openOrder(fillwatch, acme, (own) => output({ ...own, ...fields }), details),
    fill: ({ orderId, output }, solver = acme.address) => settler.send('fill', orderId, output, pad(solver)),
    async pass(minutes, service = fillwatch) {
      for (let i = 0; i < minutes; i++) {
        await mineUntil(service.now() + MINUTE);
        await service.wait(MINUTE);
      }
    },
  };
}

test("orders are judged from a real node's logs", async () => {
  const { fillwatch, settler, settings, open, fill, pass } = await start();
  const refusal = (chain, fields) =>
    fillwatch.call(fillwatch.keys.operator, 'PUT', `/api/v1/admin/chains/${chain}/reader`, { ...settings, ...fields });
  expect(String((await refusal(1)).body.message)).toContain("another chain's");
  expect(String((await refusal(31337, { settlers: [RIVAL] })).body.message)).toContain('has no code');

  const orders = [await open(), await open(), await open(), await open()];
  const txHash = await fill(orders[0]);
  await fill(orders[1], RIVAL);
  await settler.send('refund', orders[2].orderId);
  await pass(14);
  const reasons = await Promise.all(orders.map((order) => order.reason()));
  expect(reasons).toEqual(['on_time', 'filled_by_other', 'refunded', 'not_filled']);
  expect((await orders[0].read()).fills).toMatchObject([{ txHash }]);
});

test('a contract is asked for its record of a fill whose log the node leaves out', async () => {
  const { fillwatch, settings, open, fill, pass } = await start();
  let omitsLogs = true;
  const proxy = await startStub(async ({ raw, body }, response) => {
    if (omitsLogs && body.method === 'eth_getLogs') return answer(response, 200, { id: body.id, result: [] });
    const upstream = await fetch(settings.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: raw,
    });
    answer(response, 200, await upstream.json());
  });
  await fillwatch.admin('PUT', '/chains/31337/reader', { ...settings, url: proxy.url });
  const [filled, unfilled] = [await open(), await open()];
  await fill(filled);
  await pass(15);
  expect(await filled.read()).toMatchObject({ reason: 'waiting', waitsFor: 'log' });
  expect(await unfilled.reason()).toBe('not_filled');
  omitsLogs = false;
  await pass(2);
  expect(await filled.reason()).toBe('on_time');
});

test("both kinds of an escrow's Open log are read as deposits", async () => {
  const { settler, open, pass } = await start();
  const details = { originChainId: 31337, inputSettler: settler.address };
  const orders = [await open(details), await open(details), await open(details), await open(details)];
  const txHash = await settler.send('open', orders[0].orderId);
  await settler.send('openMultichain', orders[1].orderId);
  await pass(1);
  await settler.send('open', orders[2].orderId);
  await pass(14);
  expect(await reasonsOf(orders)).toEqual(['not_filled', 'not_filled', 'window_too_short', 'withdrawn']);
  expect((await orders[0].read()).deposits).toMatchObject([{ chain: 'eip155:31337', txHash }]);
});

test('an order that pays a blocked recipient, or a contract in the coin, is no miss', async () => {
  const { deploy, settler, open, pass } = await start();
  const [blocked, person] = [randomHex(20), randomHex(20)];
  const pay = (token, recipient) => open({}, { token: pad(token), recipient: pad(recipient) });
  const [unpayable, payable] = [[], []];
  for (const source of [
    tokenThat('revert("Too many requests");'),
    tokenThat('assembly { invalid() }'),
    tokenThat('return false;'),
    tokenThat('revert();', { returnsNothing: true }),
  ]) {
    const { address } = await deploy(source, [blocked]);
    unpayable.push(await pay(address, blocked));
    payable.push(await pay(address, person));
  }
  const toContract = await pay('0x00', settler.address);
  payable.push(await pay('0x00', person));
  await pass(14);
  expect(await reasonsOf(unpayable)).toEqual(unpayable.map(() => 'unfillable'));
  expect(await toContract.reason()).toBe('destination_call');
  expect(await reasonsOf(payable)).toEqual(payable.map(() => 'not_filled'));
});

test('a fill that only the new side of a deep reorganisation has is found', async () => {
  const { fillwatch, node, open, fill, pass } = await start();
  const order = await open();
  const fork = await node.snapshot();
  await pass(4);
  await node.revert({ id: fork });
  await fill(order);
  await pass(1);
  expect(await order.reason()).toBe('on_time');
  expect(fillwatch.metrics.DeepReorganisations).toEqual([1]);
});

test('another process goes on from the place in the table', async () => {
  const kept = await memoryStorage();
  onTestFinished(() => kept.close());
  const storage = async () => ({ table: kept.table, async tidy() {}, async close() {} });
  const { fillwatch, open, fill, pass } = await start(storage);
  const [first, second] = [await open(), await open()];
  await fill(first);
  await pass(3);
  await fill(second);

  const restarted = await startFillwatch({ storage });
  restarted.context.clock.at = fillwatch.context.clock.at;
  const [{ block }] = (await restarted.admin('GET', '/readers')).data;
  await pass(3, restarted);
  expect([await first.reason(), await second.reason()]).toEqual(['on_time', 'filled_late']);
  expect(restarted.metrics.EventsRecorded).toEqual([1]);
  expect((await restarted.admin('GET', '/readers')).data).toMatchObject([{ block: block + 18, lastError: null }]);
});
