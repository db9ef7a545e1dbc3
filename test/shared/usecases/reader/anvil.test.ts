import { pad } from 'viem';
import { expect, onTestFinished, test } from 'vitest';
import { SETTLER, startAnvil } from '../../../support/anvil.ts';
import { MINUTE, RIVAL } from '../../../support/events.ts';
import { START, startFillwatch } from '../../../support/fillwatch.ts';
import { memoryStorage } from '../../../support/tables.ts';
import { answer, outputOf, startStub } from '../../client/support.ts';
import { openOrder } from './support.ts';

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
    settler,
    settings,
    open: (details) => openOrder(fillwatch, acme, output, details),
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

test('a contract is asked for its record of a fill whose log the node leaves out, and of a deposit', async () => {
  const { fillwatch, settler, settings, open, fill, pass } = await start();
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
  const details = { originChainId: 31337, inputSettler: settler.address };
  const [filled, unfilled, unfunded] = [await open(details), await open(details), await open(details)];
  await fill(filled);
  await settler.send('open', unfilled.orderId);
  await pass(15);
  expect(await filled.read()).toMatchObject({ reason: 'waiting', waitsFor: 'log' });
  expect([await unfilled.reason(), await unfunded.reason()]).toEqual(['not_filled', 'withdrawn']);
  omitsLogs = false;
  await pass(2);
  expect(await filled.reason()).toBe('on_time');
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
