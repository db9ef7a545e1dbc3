import { orderOpened } from '../../shared/client/index.ts';
import { listReaders, setReader } from '../../shared/usecases/reader/manage.ts';
import { readChains } from '../../shared/usecases/reader/read.ts';
import { startChain } from '../support/chain.ts';
import { ARBITRUM, DAY, MINUTE, randomHex, repeat } from '../support/events.ts';
import { amount, atMost, exactly, figure, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

const [SOLVERS, FILLS] = [50, 10_000];

/** A chain's reader against a simulated node with a block each second: up to date, and then a day behind. */
export async function* reader(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const { context } = fw;
  const chain = await startChain({ now: fw.now });
  const run = () => {
    context.clock.at += MINUTE * 1000;
    chain.calls.length = 0;
    return readChains(context);
  };
  try {
    const settings = { url: chain.url, settlers: [chain.settler], confirmations: 20 };
    await setReader(context, ARBITRUM, settings, { key: { id: 'bench' } });
    // Long enough for its trail, and so its item, to reach full size.
    for (let minute = 0; minute < 90; minute++) await run();
    const { writeUnits, readUnits } = await measure(run);
    yield atMost('reading a chain that is up to date', chain.calls.length, 6, 'RPC calls');
    yield figure('the same, with no fills', `${amount(writeUnits, 'write units')}, ${amount(readUnits, 'read units')}`);

    const addresses = repeat(SOLVERS, () => randomHex(20));
    const solvers = await Promise.all(repeat(SOLVERS, (i) => fw.solver(`solver-${i}`)));
    const since = fw.now();
    context.clock.at += DAY * 1000;
    const openings = repeat(FILLS, (i) => {
      const [orderId, at, address] = [
        randomHex(32),
        since + Math.floor((i * (DAY - 5 * MINUTE)) / FILLS),
        addresses[i % SOLVERS],
      ];
      const output = chain.output({ context: `0xe0${address.slice(2).padStart(64, '0')}${(at + 60).toString(16)}` });
      const order = { originChainId: 1, fillDeadline: at + 2 * DAY, inputs: [[1, 5000]], outputs: [output] };
      const { quote } = solvers[i % SOLVERS].open();
      chain.fill(orderId, output, address, { at: at + 10 });
      const outputs = [{ chain: output.chainId, token: output.token, amount: output.amount }];
      const quoted = { ...quote, outputs, issuedAt: at, expiresAt: at + 60, inputAmount: 5000, exclusiveFor: address };
      return orderOpened(order, { orderId, at, quote: quoted, inputSettler: chain.settler });
    });
    await fw.send(openings);

    let runs = 0;
    const took = await timed(async () => {
      for (; runs <= 10 && (await listReaders(context))[0].lagSeconds > 3 * MINUTE; runs++) await run();
    });
    yield atMost('reading a chain that is a day and 10,000 fills behind', runs, 10, 'runs', amount(took / 1000, 's'));
    let filled = 0;
    for (const { orderId } of openings.filter((_, i) => i % 20 === 19)) {
      filled += Number((await fw.call(`/orders/${orderId}`)).reason === 'on_time');
    }
    yield exactly('of every twentieth order, those that it found filled', filled, FILLS / 20);
  } finally {
    chain.close();
  }
  yield* cappedReader(await instanceOn(client, await newTable(endpoint)));
}

/** A block every two seconds, from a node that refuses a range of over ten, as free plans do. */
async function* cappedReader({ context, now }) {
  const chain = await startChain({ now, blockSeconds: 2 });
  let refused = 0;
  chain.fault = ({ method, params: [filter] }) => {
    if (method !== 'eth_getLogs' || filter.toBlock - filter.fromBlock < 10) return undefined;
    refused++;
    return { error: { code: -32600, message: 'eth_getLogs is limited to a 10 block range' } };
  };
  async function callsOf(minutes) {
    [chain.calls.length, refused] = [0, 0];
    for (let minute = 0; minute < minutes; minute++) {
      context.clock.at += MINUTE * 1000;
      await readChains(context);
    }
    return chain.calls.length / minutes;
  }
  try {
    const settings = { url: chain.url, settlers: [chain.settler], confirmations: 3 };
    await setReader(context, ARBITRUM, settings, { key: { id: 'bench' } });
    await callsOf(5);
    yield atMost('up to date, with ranges capped at 10 blocks of 2 s', await callsOf(30), 10, 'RPC calls');
    yield exactly('calls that were refused once the cap was learnt', refused, 0);
  } finally {
    chain.close();
  }
}
