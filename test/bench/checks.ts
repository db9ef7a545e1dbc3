import { setReader } from '../../shared/usecases/reader/manage.ts';
import { readChains } from '../../shared/usecases/reader/read.ts';
import { report } from '../../shared/usecases/report.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import { startChain } from '../support/chain.ts';
import { ARBITRUM, BASE, HOUR, MINUTE, RIVAL, randomHex, repeat } from '../support/events.ts';
import { amount, atMost, exactly } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { countItemsRead, meter } from './meter.ts';

/** What the checks before a miss cost, and what the orders that they hold cost a sweep. */
export async function* checks(endpoint) {
  for (const part of [deposits, questions, refusals, waitingForAnswers]) {
    const market = await withReader(endpoint);
    try {
      yield* part(market);
    } finally {
      market.chain.close();
    }
  }
  yield* growingBlackout(endpoint);
}

/** Arbitrum has a reader that is up to date. `followed` makes an order one whose output that reader follows. */
async function withReader(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const chain = await startChain({ now: fw.now });
  const settings = { url: chain.url, settlers: [chain.settler], confirmations: 3 };
  await setReader(fw.context, ARBITRUM, settings, { key: { id: 'bench' } });
  await fw.wait(2 * MINUTE);
  const followed = (order) => ({ ...order, outputs: [{ ...order.outputs[0], settler: chain.settler }] });
  /** One minute's work, and the node's calls in it. */
  async function minute() {
    fw.context.clock.at += MINUTE * 1000;
    chain.calls.length = 0;
    await readChains(fw.context);
    await sweep(fw.context, Number.POSITIVE_INFINITY);
    return chain.calls.map(({ method }) => method);
  }
  return { fw, chain, measure, followed, minute };
}

async function* deposits({ fw, chain, measure, followed }) {
  const acme = await fw.solver('acme');
  const open = () => ({ ...followed(acme.open()), originChain: ARBITRUM, inputSettler: chain.settler });
  const deposit = ({ orderId, at }) =>
    report(fw.context, [
      {
        type: 'order.deposited',
        orderId,
        at: at * 1000,
        chain: ARBITRUM,
        escrow: chain.settler,
        txHash: randomHex(32),
      },
    ]);
  async function unitsOfOrder(between) {
    const order = open();
    const { writeUnits } = await measure(async () => {
      await fw.send(order);
      await between?.(order);
      await fw.send(acme.fill(order));
    });
    return writeUnits;
  }
  await fw.send(acme.filled(1));
  const added = (await unitsOfOrder(deposit)) - (await unitsOfOrder());
  yield atMost('what a deposit adds to an order, singly', added, 6, 'write units');

  const [taken, refunded, late] = repeat(3, open);
  const trips = [];
  const count = async (work) => trips.push((await measure(work)).roundTrips);
  for (const order of [taken, refunded, late]) await count(() => fw.send(order));
  for (const order of [taken, refunded]) await count(() => deposit(order));
  fw.context.clock.at += 2 * MINUTE * 1000;
  for (const order of [taken, late]) {
    await count(() => fw.send({ ...acme.fill(order), filler: RIVAL, at: fw.now() }));
  }
  await count(() => fw.send(acme.refund(refunded)));
  await count(() => deposit({ ...late, at: fw.now() }));
  yield atMost('one event with a reader: deposits, rivals, a refund', Math.max(...trips), 4, 'round trips');
}

async function* questions({ fw, followed, minute }) {
  const [ORDERS, MINUTES] = [100, 14];
  const acme = await fw.solver('acme');
  const usual = (await minute()).length;
  await fw.send(repeat(ORDERS, () => followed(acme.open())));
  let further = 0;
  for (let i = 0; i < MINUTES; i++) further += (await minute()).length - usual;
  yield atMost('each output of a would-be miss', further / ORDERS, 2, 'RPC calls');
  yield exactly('misses that those made', (await fw.call('/solvers/acme/reliability')).longTermMisses.misses, ORDERS);
}

const refusing =
  (refused) =>
  ({ method }) =>
    method === refused ? { error: { code: -32601, message: 'Method not found' } } : undefined;

async function* refusals({ fw, chain, followed, minute }) {
  const acme = await fw.solver('acme');
  await fw.send(repeat(100, () => followed(acme.open())));
  for (const refused of ['eth_call', 'eth_getLogs']) {
    chain.fault = refusing(refused);
    const counts = [];
    for (let i = 0; i < 30; i++) counts.push((await minute()).filter((method) => method === refused).length);
    yield atMost(`a node that refuses ${refused}, the worst of 30 minutes`, Math.max(...counts), 10, 'such calls');
  }
}

async function* waitingForAnswers({ fw, chain, followed, minute }) {
  const solvers = await Promise.all(repeat(50, (i) => fw.solver(`solver-${i}`)));
  const orders = solvers.flatMap((solver) => repeat(400, () => followed(solver.open())));
  await fw.send(orders);
  chain.fault = refusing('eth_call');
  // The blackout that they witness is over by then.
  for (let i = 0; i < 20; i++) await minute();
  let waiting = 0;
  for (const { orderId } of orders.filter((_, i) => i % 100 === 0)) {
    waiting += Number((await fw.call(`/orders/${orderId}`)).waitsFor === 'settler');
  }
  yield exactly('of every hundredth of 20,000 orders, those awaiting an answer', waiting, 200);

  const itemsRead = countItemsRead(fw.context.table);
  const reads = [];
  for (let i = 0; i < 5; i++) reads.push(await itemsRead(minute));
  yield atMost("a sweep and the reader's run meanwhile, the worst of 5", Math.max(...reads), 500, 'items read');
}

async function* growingBlackout(endpoint) {
  const [none, many] = [await sweepsInBlackout(endpoint, 0), await sweepsInBlackout(endpoint, 100)];
  yield exactly('blackouts that are announced after growing for half an hour', many.blackouts.length, 1);
  yield exactly('misses before it, or on another chain', many.misses, 4000);
  const [ratio, i] = many.reads.map((read, i) => [read / none.reads[i], i]).sort(([a], [b]) => b - a)[0];
  const detail = `${many.reads[i]} against ${amount(none.reads[i], 'items')}`;
  yield atMost('a sweep in it, against one with no misses, the worst of 20', ratio, 2, '×', detail);
}

/** Two solvers fail on Arbitrum each minute. They have 20 lots of misses there before it, and 20 on Base during it. */
async function sweepsInBlackout(endpoint, lot) {
  const fw = await instanceOn(clientOf(endpoint), await newTable(endpoint), 'operator');
  const solvers = [await fw.solver('a'), await fw.solver('b')];
  const miss = (chain) => fw.send(solvers.map((solver) => solver.missed(lot / 2, chain)));
  for (let i = 0; i < 20; i++) {
    await miss(ARBITRUM);
    await fw.wait(HOUR);
  }
  await fw.send(solvers.map((solver) => solver.filled(1)));

  const itemsRead = countItemsRead(fw.context.table);
  async function minute() {
    await fw.send(solvers.map((solver) => solver.open()));
    fw.context.clock.at += MINUTE * 1000;
    return itemsRead(() => sweep(fw.context));
  }
  for (let i = 0; i < 12; i++) await minute();
  const reads = [];
  for (let i = 0; i < 20; i++) {
    await miss(BASE);
    reads.push(await minute());
  }
  const reports = await Promise.all(['a', 'b'].map((solverId) => fw.call(`/solvers/${solverId}/reliability`)));
  const misses = reports.reduce((sum, { longTermMisses }) => sum + longTermMisses.misses, 0);
  return { reads, misses, blackouts: (await fw.call('/restrictions')).blackouts };
}
