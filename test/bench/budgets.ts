import { setPolicy } from '../../shared/usecases/policy.ts';
import { ARBITRUM, BASE, DAY, HOUR, MINUTE, repeat } from '../support/events.ts';
import { amount, atMost, exactly, figure } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';
import { overflow } from './overflow.ts';

const OPTIMISM = 'eip155:10';
const LARGE = { segment: 'large' };

/** Round trips and write units, counted at the SDK. */
export async function* budgets(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const mostTrips = async (...requests) => {
    const trips = [];
    for (const events of requests) trips.push((await measure(() => fw.send(events))).roundTrips);
    return Math.max(...trips);
  };

  // A scope is at its largest once every step of both of its windows has orders.
  const busy = await fw.solver('busy');
  for (const wait of [...Array(27).fill(DAY), ...Array(49).fill(HOUR)]) {
    await fw.wait(wait);
    const large = { ...busy.open(), ...LARGE };
    await fw.send(busy.filled(1), large, busy.fill(large));
  }
  async function costPerOrder(batch, fields = {}) {
    const orders = repeat(100, () => ({ ...busy.open(), ...fields }));
    const { writeUnits, readUnits } = await measure(async () => {
      for (const events of [orders, orders.map(busy.fill)]) {
        for (let i = 0; i < events.length; i += batch) await fw.send(events.slice(i, i + batch));
      }
    });
    return [writeUnits / 100, `${amount(readUnits / 100, 'read units')}`];
  }
  const [singly, batched] = [await costPerOrder(1), await costPerOrder(100)];
  yield atMost('an order, opening and fill sent singly', singly[0], 24, 'write units', singly[1]);
  yield atMost('an order, in batches of 100', batched[0], 12, 'write units', batched[1]);
  yield atMost('a segment adds, singly', (await costPerOrder(1, LARGE))[0] - singly[0], 6, 'write units');
  const { restrictionsWritten } = await measure(async () => {
    const order = busy.open();
    await fw.send(order, busy.missed(1));
    await fw.wait(MINUTE);
    await fw.send(busy.fill(order));
    await fw.wait(15 * MINUTE);
  });
  yield exactly('restrictions written for an active solver with no streak', restrictionsWritten, 0);

  // Every decision from here on reads the operator's layer too.
  await setPolicy(fw.context, { chains: { [BASE]: { pauses: { missPercent: 10 } } } }, { key: { id: 'bench' } });
  const stalled = [await fw.solver('stalled-a'), await fw.solver('stalled-b')];
  const unfilled = stalled.flatMap((solver) => repeat(3, () => solver.open(OPTIMISM)));
  await fw.send(unfilled);
  await fw.wait(11 * MINUTE);
  const { blackouts } = await fw.call('/select', {
    destinationChains: [OPTIMISM],
    quotes: [{ quoteId: 'q', solverId: 'busy', amount: '1' }],
  });
  const ending = [stalled[0].refund(unfilled[0]), ...stalled[0].filled(1, OPTIMISM)];
  yield exactly('blackouts announced after two solvers have failed', blackouts.length, 1);
  yield atMost('one event in it: an excuse, and the fill that ends it', await mostTrips(...ending), 4, 'round trips');

  const shaky = await fw.solver('shaky');
  const orders = repeat(3, () => shaky.open());
  const singles = [...orders, ...orders.map(shaky.refund), shaky.fill(orders[0])];
  yield atMost(
    'one order event: openings, misses, a pause, its voiding',
    await mostTrips(...singles),
    4,
    'round trips',
  );
  const swaps = shaky.unanswered(10);
  const makerEvents = [shaky.stream('connected'), ...swaps, shaky.answer(swaps[0], 'submitted', 1, { tampered: true })];
  yield atMost(
    'one maker event: a stream, swaps, a suspension, its voiding',
    await mostTrips(...makerEvents),
    4,
    'round trips',
  );

  const wide = await fw.solver('wide');
  const hundred = repeat(100, (i) => wide.open(i < 80 ? BASE : i));
  const batches = [
    hundred,
    hundred.map(wide.refund),
    hundred.map(wide.fill),
    repeat(100, () => wide.offer()),
    wide.unanswered(50),
  ];
  yield atMost('100 events of one solver, to 21 chains, with pauses', await mostTrips(...batches), 6, 'round trips');

  const [quotes, fifty] = [[], []];
  for (let i = 0; i < 50; i++) {
    const solver = await fw.solver(`solver-${i}`);
    await fw.send(i % 2 ? solver.missed(3) : solver.stream('connected'));
    fifty.push(solver);
    quotes.push({ quoteId: `q${i}`, solverId: `solver-${i}`, amount: String(1000 + i) });
  }
  const selection = await measure(() => fw.call('/select', { destinationChains: [ARBITRUM], quotes }));
  yield atMost('selection among 50 solvers, half of them paused', selection.roundTrips, 1, 'round trips');
  yield figure('the same selection', amount(selection.readUnits, 'read units'));

  const { mostWritten } = await measure(async () => {
    for (let second = 0; second < 60; second += 5) {
      await Promise.all(fifty.map((solver) => fw.send(solver.filled(1, BASE))));
      await fw.wait(5);
    }
  });
  yield atMost('50 solvers filling on one chain: the busiest shared item', mostWritten, 3, 'writes a minute');

  yield await overflow(fw);
}
