import { createHash, createPublicKey, randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createService } from '../../functions/service.ts';
import { VenueClient } from '../../shared/client/index.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import { ARBITRUM, DAY, eventsOf, repeat } from '../support/events.ts';
import { ACCOUNTS, transactionOf } from '../support/transactions.ts';
import { amount, atMost, exactly, sideBySide } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

const ROUNDS = 41;
const CALLS = 200;

export async function* makers(endpoint) {
  yield* lastLook(endpoint);
  yield* departed(endpoint);
}

/** A client whose server has gone away. The time includes queueing the report. */
async function* lastLook(endpoint) {
  const fw = await instanceOn(clientOf(endpoint), await newTable(endpoint));
  const { fetch } = createService(fw.context);
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  const { key } = await createKey(fw.context, { role: 'venue' });
  const venue = new VenueClient({ url: `http://127.0.0.1:${server.address().port}`, key, onRetry() {}, onDrop() {} });
  await venue.gate.refresh();
  server.close().closeAllConnections();

  // About the size of a real swap's.
  const shape = { version: 0, data: Array(700).fill(7) };
  const [offered, transaction] = [transactionOf(shape), transactionOf({ ...shape, signedBy: [0, 1] })];
  const at = new Date();
  const rounds = repeat(ROUNDS, () => repeat(CALLS, () => randomUUID()));
  for (const swapId of rounds.flat()) {
    void venue.reporter.report({ type: 'swap.offered', swapId, solverId: 'maker', at, transaction: offered });
  }

  const bytes = Buffer.from(transaction, 'base64');
  const [signature, message] = [bytes.subarray(65, 129), bytes.subarray(129)];
  const maker = createPublicKey({
    key: { kty: 'OKP', crv: 'Ed25519', x: ACCOUNTS[1].toString('base64url') },
    format: 'jwk',
  });
  let passed = 0;
  const times = await sideBySide(ROUNDS, [
    async (round) => {
      for (const swapId of rounds[round]) {
        if ((await venue.lastLook({ swapId, at, transaction })) === 'accepted') passed++;
      }
    },
    () => {
      for (let i = 0; i < CALLS; i++) {
        createHash('sha256').update(message).digest();
        if (verify(null, message, maker, signature)) passed++;
      }
    },
  ]);
  await venue.close(1);
  const [ours, bare] = times.map((time) => amount((time * 1000) / CALLS, 'µs'));
  yield atMost(
    'last look in the client, to a bare hash and signature check',
    times[0] / times[1],
    1.5,
    '×',
    `${ours}, ${bare}`,
  );
  yield exactly('replies that either refuses', 2 * ROUNDS * CALLS - passed, 0);
}

async function* departed(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const makersNamed = (count, name) => repeat(count, (i) => eventsOf(`${name}-${i}`, undefined, fw.now));
  const quotes = repeat(50, (i) => ({ quoteId: `q${i}`, solverId: `stays-${i}`, amount: String(1000 + i) }));
  async function selection() {
    // The first request after a wait reads its key again.
    const select = () => fw.call('/select', { destinationChains: [ARBITRUM], quotes });
    await select();
    return (await measure(select)).readUnits;
  }

  await fw.send(makersNamed(50, 'stays').map((maker) => maker.stream('connected')));
  const before = await selection();
  await fw.send(
    makersNamed(500, 'leaves').map((maker, i) =>
      i % 2
        ? maker.stream('connected', 'main', { leaseSeconds: 30 })
        : [maker.stream('connected'), maker.stream('disconnected')],
    ),
  );
  const meanwhile = `${amount(await selection(), '')} until they are forgotten`;
  await fw.wait(30 * DAY);
  yield atMost(
    'selection among 50, a month after 500 makers have left',
    await selection(),
    before,
    'read units',
    meanwhile,
  );
}
