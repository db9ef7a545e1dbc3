import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { orderServer } from '../../examples/order-server.ts';
import { outputOf, standardOrderOf, venueOf } from '../shared/client/support.ts';
import { chainOf, withReader } from '../shared/usecases/reader/support.ts';
import { HOUR, MINUTE, RIVAL, randomHex } from '../support/events.ts';
import { startFillwatch } from '../support/fillwatch.ts';

// The examples import the package by name, which would be the last build.
vi.mock('fillwatch/client', () => import('../../shared/client/index.ts'));

async function start() {
  const { fillwatch, acme, chain } = await withReader();
  const venue = venueOf(fillwatch);
  await venue.gate.start();
  const origin = await chainOf(fillwatch, acme, 1);
  await origin.set();
  const app = orderServer(venue, new Map(Object.entries({ acme: 10n, dear: 30n })), new Map([['1', origin.settler]]));
  const post = (path, body) => app.request(path, { method: 'POST', body: JSON.stringify(body) });
  async function quote(fields) {
    await venue.gate.refresh();
    return (await post('/quotes', standardOrderOf([chain.output(fields)]))).json();
  }
  async function open({ isFunded = true } = {}) {
    const submitted = { ...(await quote()), orderId: randomHex(32) };
    expect((await post('/orders', submitted)).status).toBe(202);
    await venue.reporter.flush();
    if (isFunded) origin.deposit(submitted.orderId, { at: fillwatch.now() + 5 });
    return submitted;
  }
  return { fillwatch, acme, chain, venue, post, quote, open };
}

test('the cheapest solver wins, and its fill is read from the chain', async () => {
  const { fillwatch, acme, chain, venue, open } = await start();
  const { orderId, order, solverId } = await open();
  expect([solverId, order.outputs[0].amount]).toEqual(['acme', '999']);
  chain.fill(orderId, order.outputs[0], acme.address);
  await fillwatch.wait(MINUTE);
  expect(await venue.order(orderId)).toMatchObject({ solverId: 'acme', reason: 'on_time' });
});

test('a solver that stops filling loses the auction for an hour', async () => {
  const { fillwatch, quote, open } = await start();
  for (let i = 0; i < 3; i++) await open();
  expect((await quote()).solverId).toBe('acme');
  await fillwatch.wait(15 * MINUTE);
  expect((await quote()).solverId).toBe('dear');
  await fillwatch.wait(HOUR);
  expect((await quote()).solverId).toBe('acme');
});

test('an order that its user never funds counts against nobody', async () => {
  const { fillwatch, venue, open } = await start();
  const { orderId } = await open({ isFunded: false });
  await fillwatch.wait(15 * MINUTE);
  expect(await venue.order(orderId)).toMatchObject({ outcome: 'excluded', reason: 'withdrawn' });
});

test('it takes only the order that was quoted, once, and none that nobody can fill', async () => {
  const { fillwatch, post, quote, open } = await start();
  const { quoteId, order } = await quote();
  const changed = (fields) => ({ quoteId, order: { ...order, outputs: [{ ...order.outputs[0], ...fields }] } });
  const wrong = [
    changed({ amount: '2000' }),
    changed({ oracle: RIVAL }),
    { order },
    await quote({ context: '0x00ff' }),
    await open(),
  ];
  for (const body of wrong) expect((await post('/orders', { ...body, orderId: randomHex(32) })).status).toBe(400);
  expect((await fillwatch.venue('GET', '/solvers/acme/orders')).data).toHaveLength(1);
});

test('it refuses a draft that it cannot quote', async () => {
  const { post } = await start();
  const drafts = [
    {},
    standardOrderOf([outputOf({ chainId: 'arbitrum' })]),
    standardOrderOf([outputOf()], { inputs: [[1, 'x']] }),
  ];
  for (const draft of drafts) expect((await post('/quotes', draft)).status).toBe(400);
});

test('serve.ts runs it, and ends cleanly', async () => {
  const fillwatch = await startFillwatch();
  const settings = { FILLWATCH_URL: fillwatch.url, VENUE_API_KEY: fillwatch.keys.venue, PORT: '0' };
  const child = spawn(process.execPath, ['--import', 'tsx', 'examples/serve.ts'], {
    env: { ...process.env, ...settings, TSX_TSCONFIG_PATH: 'examples/tsconfig.json' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill());
  const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));

  const body = JSON.stringify(standardOrderOf([outputOf()]));
  expect(await (await fetch(`${url}/quotes`, { method: 'POST', body })).json()).toMatchObject({ solverId: 'acme' });
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
