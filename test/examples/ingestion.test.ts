import { expect, test } from 'vitest';
import { connectMaker } from '../../examples/ingestion.ts';
import { transactionOf, venueOf } from '../shared/client/support.ts';
import { startFillwatch } from '../support/fillwatch.ts';

const OFFERED = transactionOf();
const SIGNED = transactionOf({ signature: 9 });

async function start({ sign = async () => SIGNED, failure } = {}) {
  const fillwatch = await startFillwatch({ policy: { breaker: { enabled: true } } });
  const venue = venueOf(fillwatch);
  await venue.gate.start();
  const landed = [];
  const land = async (transaction) => (failure ? Promise.reject(failure) : void landed.push(transaction));
  const connect = () => connectMaker({ fillwatch: venue, land, lastLookMs: 20 }, 'acme', { sign });
  const settle = () => venue.reporter.flush().then(() => venue.gate.refresh());
  return { fillwatch, venue, landed, connect, settle, maker: connect() };
}

test('connect, quote, offer, submit, confirm, disconnect', async () => {
  const { venue, landed, settle, maker } = await start();
  expect(maker.quote()).toEqual({ updateType: 'UPDATE_TYPE_UPDATED' });
  const { httpStatus, swapId } = await maker.swap(OFFERED);
  await settle();
  expect([httpStatus, landed, (await venue.swap(swapId)).outcome]).toEqual([200, [SIGNED], 'filled']);

  await maker.disconnect();
  await settle();
  expect(maker.quote().statusMessage).toMatch(/^Rejected: swap streaming is offline/);
});

test('a failure on chain does not count', async () => {
  const { venue, settle, maker } = await start({ failure: new Error('Slippage') });
  const { swapId } = await maker.swap(OFFERED);
  await settle();
  expect(await venue.swap(swapId)).toMatchObject({ outcome: 'excluded', failed: { detail: 'Error: Slippage' } });
});

test('a changed transaction never lands, and its maker is offline until it reconnects', async () => {
  const { fillwatch, landed, connect, settle, maker } = await start({
    sign: async () => transactionOf({ blockhash: 2 }),
  });
  expect([(await maker.swap(OFFERED)).result, landed]).toEqual(['tampered', []]);
  await settle();
  expect(await maker.swap(OFFERED)).toEqual({ httpStatus: 500, result: 'offline' });
  await fillwatch.wait(1);
  const again = connect();
  await settle();
  expect(again.quote().updateType).toBe('UPDATE_TYPE_UPDATED');
});

test.each([
  ['stays silent', () => new Promise(() => {})],
  ['breaks its stream', () => Promise.reject(new Error('Reset'))],
])('a maker that %s ten times is suspended for ten minutes', async (_, sign) => {
  const { fillwatch, settle, maker } = await start({ sign });
  for (let i = 0; i < 10; i++) expect((await maker.swap(OFFERED)).result).toBe('no_response');
  await settle();
  expect(maker.quote()).toMatchObject({
    updateType: 'UPDATE_TYPE_REJECTED',
    statusMessage: expect.stringMatching(/^Suspended/),
  });
  expect(await maker.swap(OFFERED)).toEqual({ httpStatus: 503, result: 'suspended' });
  await fillwatch.wait(600);
  expect(maker.quote().updateType).toBe('UPDATE_TYPE_UPDATED');
});
