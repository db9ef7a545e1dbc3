import { repeat } from '../support/events.ts';
import { atMost, exactly, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';

/** Instances that share nothing but the table all write to one solver at once. */
export async function* contention(endpoint) {
  const tableName = await newTable(endpoint);
  const instances = await Promise.all(repeat(32, () => instanceOn(clientOf(endpoint), tableName)));
  const solver = await instances[0].solver('hot');
  const times = [];
  for (let round = 0; round < 5; round++) {
    times.push(await timed(() => Promise.all(instances.map((instance) => instance.send(solver.filled(1))))));
  }
  yield atMost('32 simultaneous requests for one solver, slowest of 5 rounds', Math.max(...times) / 1000, 10, 's');
  yield exactly(
    'orders counted after them',
    (await instances[0].call('/solvers/hot/reliability')).solver.orders,
    5 * 32,
  );
}
