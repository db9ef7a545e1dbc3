import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { orderServer } from '../../examples/order-server.ts';
import { bytes32, exclusiveContext, outputOf, standardOrderOf, venueOf } from '../shared/client/support.ts';
import { HOUR, MINUTE, randomHex } from '../support/events.ts';
import { startFillwatch } from '../support/fillwatch.ts';

// The examples import the package by name, which would be the last build.
vi.mock('fillwatch/client', () => import('../../shared/client/index.ts'));

async function start() {
  const fillwatch = await startFillwatch();
  const solvers = { cheap: await fillwatch.solver('cheap'), dear: await fillwatch.solver('dear') };
  const venue = venueOf(fillwatch);
  await venue.gate.start();
  const app = orderServer(venue);
  const setFee = (key, bps) => app.request(`/fee/${bps}`, { method: 'PUT', headers: { 'x-api-key': key } });
  await setFee(solvers.cheap.key, 10);
  await setFee(solvers.dear.key, 30);

  const post = (path, body) => app.request(path, { method: 'POST', body: JSON.stringify(body) });
  const block = (chain, logs) => post('/blocks', { chain, timestamp: fillwatch.now(), ...logs });
  async function quote() {
    await venue.gate.refresh();
    return (await post('/quotes/42161/1000')).json();
  }
  /** A user takes the best quote, and opens an order that is exclusive to its solver. */
  async function open() {
    const { quoteId, solverId } = await quote();
    const { address } = solvers[solverId];
    const [orderId, output] = [randomHex(32), outputOf({ context: exclusiveContext(address, fillwatch.now() + 60) })];
    await block(1, { opened: [{ orderId, quoteId, order: standardOrderOf([output]) }] });
    return { orderId, output, solver: bytes32(address), timestamp: fillwatch.now() };
  }
  return { fillwatch, venue, setFee, post, block, quote, open };
}

test('the cheapest solver wins, and its fill is on time', async () => {
  const { venue, block, quote, open } = await start();
  expect(await quote()).toMatchObject({ solverId: 'cheap', outputAmount: '999' });
  const log = await open();
  await block(42161, { filled: [log] });
  const opening = { quote: { solverId: 'cheap' } };
  expect(await venue.order(log.orderId)).toMatchObject({ solverId: 'cheap', reason: 'on_time', opening });
});

test('a solver that stops filling loses the auction for an hour, once the indexer has caught up', async () => {
  const { fillwatch, block, quote, open } = await start();
  await block(42161);
  for (let i = 0; i < 3; i++) await open();
  await fillwatch.wait(15 * MINUTE);
  expect((await quote()).solverId).toBe('cheap');
  await block(42161);
  await fillwatch.wait(MINUTE);
  expect((await quote()).solverId).toBe('dear');
  await fillwatch.wait(HOUR);
  expect((await quote()).solverId).toBe('cheap');
});

test('an unreadable order does not stop its block', async () => {
  const { venue, block, open } = await start();
  const { orderId } = await open();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const opened = [{ orderId: 'odd', order: standardOrderOf([outputOf({ context: '0xe0' })]) }];
  expect(await (await block(1, { opened, refunded: [{ orderId }] })).json()).toEqual({ reported: 1 });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('must be 37 bytes'));
  expect((await venue.order(orderId)).reason).toBe('refunded');
});

test('refuses an unknown key, an unknown chain, and a block that was not stored', async () => {
  const { venue, setFee, post, block } = await start();
  expect((await setFee('wrong', 0)).status).toBe(401);
  expect((await post('/quotes/arbitrum/1000')).status).toBe(400);
  await venue.close();
  expect((await block(1)).status).toBe(503);
});

test('serve.ts runs it, and ends cleanly', async () => {
  const fillwatch = await startFillwatch();
  const { key } = await fillwatch.solver();
  const settings = { FILLWATCH_URL: fillwatch.url, VENUE_API_KEY: fillwatch.keys.venue, PORT: '0' };
  const child = spawn(process.execPath, ['--import', 'tsx', 'examples/serve.ts'], {
    env: { ...process.env, ...settings, TSX_TSCONFIG_PATH: 'examples/tsconfig.json' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill());
  const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));

  await fetch(`${url}/fee/10`, { method: 'PUT', headers: { 'x-api-key': key } });
  expect(await (await fetch(`${url}/quotes/42161/1000`, { method: 'POST' })).json()).toMatchObject({
    solverId: 'acme',
  });
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});
