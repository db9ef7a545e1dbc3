import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect, test } from 'vitest';
import { everyItem, SolverClient } from '../../../shared/client/index.ts';
import { ARBITRUM, BASE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { venueOf } from './support.ts';

async function start() {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  return {
    fillwatch,
    acme,
    venue: venueOf(fillwatch),
    solver: new SolverClient({ url: fillwatch.url, key: acme.key }),
  };
}

test('the venue and the solver read the same records', async () => {
  const { fillwatch, acme, venue, solver } = await start();
  const [order, offer] = [acme.open(BASE, { orderId: 'a/b?c#d %' }), acme.offer()];
  await fillwatch.report(acme.missed(3), order, offer);

  const from = new Date(fillwatch.now() * 1000);
  const pairs = [
    [venue.order(order.orderId), solver.order(order.orderId), { orderId: order.orderId }],
    [venue.swap(offer.swapId), solver.swap(offer.swapId), { reason: 'waiting' }],
    [venue.reliability('acme'), solver.reliability(), { solver: { status: 'paused' } }],
    [venue.pauses('acme', { limit: 1 }), solver.pauses({ limit: 1 }), { data: [{ state: 'running' }] }],
    [
      venue.orders('acme', { chain: 8453n, from }),
      solver.orders({ outcome: 'pending' }),
      { data: [{ chains: [BASE] }] },
    ],
    [venue.swaps('acme'), solver.swaps(), { data: [{ swapId: offer.swapId }] }],
  ];
  for (const [ofVenue, ofSolver, expected] of pairs) {
    expect(await ofVenue).toMatchObject(expected);
    expect(await ofSolver).toEqual(await ofVenue);
  }
  expect((await venue.solvers()).data).toMatchObject([{ solverId: 'acme', status: 'paused' }]);
  expect(await venue.maker('acme')).toEqual(await acme.maker());
  await expect(venue.order('unknown')).rejects.toMatchObject({ status: 404 });
  await expect(solver.order('')).rejects.toThrow('cannot be empty');
});

test('whatever id the API accepts can be fetched', async () => {
  const { fillwatch, acme, venue, solver } = await start();
  const ids = ['.', '..', '-', 'a/../b', '/', 'a/', 'a?id=b', '%41', 'A', 'a%3Ab', 'a:b', ' ', 'a+b'];
  await fillwatch.report(ids.map((orderId) => acme.open(BASE, { orderId })));
  await fillwatch.report(['.', '..', '-'].map((solverId) => acme.offer({ solverId, swapId: solverId })));
  for (const orderId of ids) {
    expect([await venue.order(orderId), await solver.order(orderId)]).toMatchObject([{ orderId }, { orderId }]);
  }
  for (const id of ['.', '..', '-']) {
    expect((await venue.swaps(id, { limit: 5 })).data).toMatchObject([{ swapId: id, solverId: id }]);
  }
  expect(await fillwatch.venue('GET', '/orders/-')).toMatchObject({ orderId: '-' });
});

test('everyItem follows the cursor to the end', async () => {
  const { fillwatch, acme, solver } = await start();
  await fillwatch.report(acme.filled(205, ARBITRUM));
  const ids = [];
  for await (const { orderId } of everyItem((page) => solver.orders(page))) ids.push(orderId);
  expect([ids.length, new Set(ids).size]).toEqual([205, 205]);
});

test("verifyKey tells a key that is no solver's from a wrong URL", async () => {
  const { fillwatch, acme, venue } = await start();
  expect(await venue.verifyKey(acme.key)).toBe('acme');
  expect(await venue.verifyKey(fillwatch.keys.venue)).toBeUndefined();
  await expect(venueOf(fillwatch, { url: `${fillwatch.url}/typo` }).verifyKey(acme.key)).rejects.toThrow('no route');
});

test('a solver registers an address with its signer, and gives it up', async () => {
  const { solver } = await start();
  const signer = privateKeyToAccount(generatePrivateKey());
  const account = { account: signer.address, chain: 1 };
  const addresses = async () => (await solver.identities()).map(({ address }) => address.toLowerCase());

  await solver.register(account, (message) => signer.signMessage({ message }));
  expect(await addresses()).toContain(signer.address.toLowerCase());
  await solver.unregister(account);
  expect(await addresses()).not.toContain(signer.address.toLowerCase());
});

test('a solver sets, reads and removes its webhook', async () => {
  const { fillwatch, acme, solver } = await start();
  // No sweep runs in this test, so nothing is sent.
  const url = `${fillwatch.url}/hook`;
  expect(await solver.setWebhook(url)).toEqual({ url, secret: expect.stringMatching(/^whsec_/) });
  expect(await solver.webhook()).toMatchObject({ url, state: 'untried' });
  await fillwatch.report(acme.missed(3));
  expect((await solver.deliveries()).data).toContainEqual(expect.objectContaining({ type: 'paused' }));
  await solver.removeWebhook();
  expect(await solver.webhook()).toEqual({ url: null });
});
