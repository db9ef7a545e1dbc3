import { setShadow } from '../../shared/usecases/shadow.ts';
import { sweep } from '../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, eventsOf, HOUR, MINUTE, randomHex, repeat } from '../support/events.ts';
import { atMost, exactly, figure, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { countItemsRead, meter } from './meter.ts';

const OPERATOR = { key: { id: 'bench' }, note: 'A benchmark' };
const toChains = (first) => ({ outputs: repeat(32, (i) => ({ chain: first + i })) });

/** What must stay small however large the market, or the order. */
export async function* bounds(endpoint) {
  yield* widestEvents(endpoint);
  yield* idleSweep(endpoint);
}

async function* widestEvents(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const acme = await fw.solver('acme');
  const trips = [];
  const singly = async (events) => {
    for (const event of events) trips.push((await measure(() => fw.send(event))).roundTrips);
  };
  const misses = (count) => acme.missed(count, BASE, { ...toChains(1000), segment: 'large' });

  await setShadow(fw.context, { enabled: true }, OPERATOR);
  await singly(misses(3));
  await setShadow(fw.context, { enabled: false }, OPERATOR);
  await singly(misses(1));
  const other = await fw.solver('other');
  const [first, ...rest] = other.missed(3, BASE, toChains(2000));
  await singly([first, ...rest]);
  for (const hours of [1, 2, 4]) {
    await fw.wait(hours * HOUR);
    await singly(other.missed(1, BASE, toChains(2000)));
  }
  await singly(repeat(32, (outputIndex) => ({ ...other.fill(first), outputIndex })));
  yield atMost('one event to 32 chains: 34 pauses replaced, 132 voided', Math.max(...trips), 4, 'round trips');

  const empty = { ...acme.open(), outputs: repeat(340_000, () => ({})) };
  let refusal = '';
  const ms = await timed(() => fw.send(empty).catch(({ message }) => (refusal = message)));
  yield exactly(
    'the status of an opening with 340,000 empty outputs',
    Number(/"statusCode":(\d+)/.exec(refusal)?.[1]),
    400,
  );
  yield figure('the same, with writing and reading its JSON', `${Math.round(ms)} ms`);
}

async function* idleSweep(endpoint) {
  const fw = await instanceOn(clientOf(endpoint), await newTable(endpoint));
  const solvers = repeat(2000, (i) => {
    const [solverId, address] = [`solver-${i}`, randomHex(20)];
    const events = eventsOf(solverId, address, fw.now);
    const { quote } = events.open();
    const fields = { quote: { ...quote, exclusiveFor: address } };
    const outputs = [ARBITRUM, BASE, 10].map((chain) => ({ chain }));
    const order = events.open(BASE, { ...fields, outputs });
    const fills = outputs.map((_, outputIndex) => events.fill(order, { outputIndex }));
    return [order, fills, i % 10 === 0 ? events.missed(3, ARBITRUM, fields) : []];
  });
  await fw.send(solvers);
  await fw.wait(3 * MINUTE);
  const { solvers: restricted } = await fw.call('/restrictions');
  yield exactly('solvers paused, of 2,000 on three chains', restricted.length, 200);

  const itemsRead = countItemsRead(fw.context.table);
  // Most of an hour: some work is done once in one, and the count of active solvers goes round.
  const reads = [];
  for (let minute = 0; minute < 50; minute++) {
    fw.context.clock.at += 60_000;
    reads.push(await itemsRead(() => sweep(fw.context)));
  }
  yield atMost('a sweep with nothing due among them, the worst of 50', Math.max(...reads), 500, 'items read');
}
