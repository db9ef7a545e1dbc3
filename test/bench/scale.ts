import {
  BatchGetCommand,
  BatchWriteCommand,
  DynamoDBDocumentClient,
  paginateQuery,
  TransactWriteCommand,
} from '@aws-sdk/lib-dynamodb';
import { ARBITRUM, randomHex, repeat } from '../support/events.ts';
import { amount, atMost, exactly, figure, sideBySide } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

const CHAINS = [ARBITRUM, ...repeat(19, (i) => `eip155:${i + 1}`)];

/** One solver's window grows to 100,000 orders, and an event should cost what it did at 1,000. */
export async function* scale(endpoint) {
  const tableName = await newTable(endpoint);
  const fw = await instanceOn(clientOf(endpoint), tableName);
  const solver = await fw.solver('big');
  // Metering has a cost of its own, so it is done on a second instance and not on the one that is timed.
  const meteredClient = clientOf(endpoint);
  const measure = meter(meteredClient);
  const metered = await instanceOn(meteredClient, tableName);
  const { bare, recount } = baselines(DynamoDBDocumentClient.from(clientOf(endpoint)), tableName);

  let [orders, firstTrips] = [0, undefined];
  for (const size of [1000, 10_000, 100_000]) {
    for (; orders < size; orders += 50) await fw.send(solver.filled(50, CHAINS[(orders / 50) % CHAINS.length]));
    const at = `at ${size.toLocaleString('en')} orders`;

    const events = solver.filled(200);
    const sample = events.at(-1).orderId;
    await fw.send(events.splice(-100));
    const model = await bare.copy(sample);
    const [ours, floor] = await sideBySide(300, [(i) => fw.send(events[i]), (i) => bare.report(model, i)]);
    await recount.growTo(size);
    const [recounting] = await sideBySide(5, [(i) => recount.report(model, i)]);
    yield atMost(
      `one event against the bare calls, ${at}`,
      ours / floor,
      1.5,
      '×',
      `${amount(ours, 'ms')} against ${amount(floor, 'ms')}`,
    );
    yield figure(
      `a recount by query instead, ${at}`,
      `${amount(recounting, 'ms')}, ${amount(recounting / ours, '×')} ours`,
    );

    const { roundTrips } = await measure(() => metered.send(solver.open()));
    firstTrips ??= roundTrips;
    yield atMost(`one event, ${at}`, roundTrips, Math.min(4, firstTrips), 'round trips');
    await fw.send(solver.filled(49));
    orders += 250;
  }

  await fw.send(solver.missed(20, CHAINS[1]));
  let report;
  const { roundTrips } = await measure(async () => {
    report = await metered.call('/solvers/big/reliability');
  });
  yield atMost(`the reliability report, ${report.chains.length} chains, one paused`, roundTrips, 2, 'round trips');
  yield exactly('orders in that report', report.longTermMisses.orders, orders + 20);
}

/** What any implementation would send with the document client alone, on items as large as ours. */
function baselines(documents, TableName) {
  const key = (pk, sk = '-') => ({ pk, sk });
  const get = async (...Keys) =>
    (await documents.send(new BatchGetCommand({ RequestItems: { [TableName]: { Keys, ConsistentRead: true } } })))
      .Responses[TableName];
  const put = (...items) =>
    documents.send(
      new TransactWriteCommand({
        TransactItems: items.map((Item) => ({
          Put: {
            TableName,
            Item,
            ConditionExpression: 'attribute_not_exists(pk) OR rev = :rev',
            ExpressionAttributeValues: { ':rev': Item.rev },
          },
        })),
      }),
    );
  const scopeKeys = (pk) => [key(pk, 'scope#solver'), key(pk, `scope#${ARBITRUM}`)];

  /** Even rounds open an order and odd ones fill it. */
  function orderOf(model, round) {
    if (round % 2 === 0) model.id = randomHex(32);
    const due = round % 2 === 0 && { sparseKey: 'bare', sparseSort: model.id };
    return { ...model.order, pk: `bare#${model.id}`, listKey: 'bare', listSort: model.id, ...due };
  }
  let rows = 0;
  const row = () => ({ pk: 'window', sk: String(rows++).padStart(9, '0'), outcome: 'filled' });

  return {
    bare: {
      async copy(orderId) {
        await put(...(await get(...scopeKeys('solver#big'))).map((scope) => ({ ...scope, pk: 'bare', rev: 1 })));
        return { order: (await get(key(`order#${orderId}`)))[0] };
      },
      /** The order and its address, then the scopes that those name, then one guarded write. */
      async report(model, round) {
        const order = orderOf(model, round);
        await get(key(order.pk), key('address#bare'));
        await put(order, ...(await get(...scopeKeys('bare'))));
      },
    },
    /** Keeps no counters, but a tiny row for each order, and counts the rows and the misses among them in one query. */
    recount: {
      async growTo(size) {
        while (rows < size) {
          const writes = repeat(25, () => ({ PutRequest: { Item: row() } }));
          await documents.send(new BatchWriteCommand({ RequestItems: { [TableName]: writes } }));
        }
      },
      async report(model, round) {
        const order = orderOf(model, round);
        await get(key(order.pk), key('address#bare'));
        const query = {
          TableName,
          ConsistentRead: true,
          Select: 'COUNT',
          KeyConditionExpression: 'pk = :window',
          FilterExpression: 'outcome = :missed',
          ExpressionAttributeValues: { ':window': 'window', ':missed': 'missed' },
        };
        let counted = 0;
        for await (const page of paginateQuery({ client: documents }, query)) counted += page.ScannedCount;
        if (counted !== rows) throw new Error(`The baseline counted ${counted} of ${rows} rows`);
        await put(order, { ...row(), rev: 1 });
      },
    },
  };
}
