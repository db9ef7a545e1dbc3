import { randomUUID } from 'node:crypto';
import { createService } from '../../functions/service.ts';
import { timeouts } from '../../shared/aws/client-config.ts';
import { createTable } from '../../shared/aws/create-table.ts';
import { DynamoTable, dynamoClient } from '../../shared/aws/dynamo-table.ts';
import { createKey } from '../../shared/usecases/access/keys.ts';
import { addAddress } from '../../shared/usecases/accounts/addresses.ts';
import { upgradeTable } from '../../shared/usecases/upgrade/upgrade.ts';
import { contextOn } from '../support/context.ts';
import { ARBITRUM, eventsOf, randomHex } from '../support/events.ts';

/** It waits longer than the service's own, which a baseline's large queries need. */
export const clientOf = (endpoint) =>
  dynamoClient({
    ...timeouts(120_000),
    endpoint,
    region: 'us-east-1',
    credentials: { accessKeyId: 'bench', secretAccessKey: 'bench' },
  });

export async function newTable(endpoint) {
  const name = randomUUID();
  await createTable(clientOf(endpoint), name);
  return name;
}

/** One instance of the service on DynamoDB Local, with its own client and caches. Requests skip only the socket. */
export async function instanceOn(client, tableName, role = 'venue') {
  const local = contextOn(new DynamoTable(client, tableName), { policy: { breaker: { enabled: true } } });
  const { context, now } = local;
  // A table that has solvers before its first sweep would be taken for an earlier release's, and gone through again.
  await upgradeTable(context);
  const app = createService(context);
  const { key } = await createKey(context, { role });

  async function call(path, body) {
    const text = JSON.stringify(body);
    const headers = { 'x-api-key': key, 'content-length': String(text?.length ?? 0) };
    const response = await app.request(`/api/v1${path}`, { method: body ? 'POST' : 'GET', headers, body: text });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  /** Its orders carry all that the client's converter sends, with a quote id and 18-decimal amounts. */
  async function solver(solverId) {
    const address = randomHex(20);
    await addAddress(context, solverId, { account: address, chain: ARBITRUM }, { key: { id: 'bench' } });
    const events = eventsOf(solverId, address, now);
    function open(chain = ARBITRUM) {
      const inputAmount = '1234567890123456789012';
      const quoted = { chain, token: randomHex(20), amount: inputAmount };
      const outputs = [
        {
          ...quoted,
          hasCall: false,
          recipient: randomHex(20),
          settler: randomHex(20),
          hash: randomHex(32),
          settlerHash: randomHex(32),
        },
      ];
      const order = events.open(chain, { txHash: randomHex(32), inputAmount, inputSettler: randomHex(20), outputs });
      const quote = { inputAmount, quoteId: randomUUID(), exclusiveFor: address, outputs: [quoted] };
      return { ...order, quote: { ...order.quote, ...quote } };
    }
    const fill = (order) => events.fill(order, { txHash: randomHex(32), outputHash: order.outputs[0].hash });
    const filled = (count, chain) =>
      Array.from({ length: count }, () => open(chain)).flatMap((order) => [order, fill(order)]);
    return { ...events, open, fill, filled };
  }

  async function send(...nested) {
    const events = nested.flat(9);
    while (events.length > 0) await call('/events', { events: events.splice(0, 100) });
  }
  await call('/restrictions');
  return { ...local, call, send, solver };
}
