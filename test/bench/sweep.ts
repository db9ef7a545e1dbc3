import { SWEEP_BUDGET, sweep } from '../../shared/usecases/sweep/sweep.ts';
import { repeat } from '../support/events.ts';
import { atMost, exactly, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';

/** The worst minute there is: 50 solvers fall silent at once, and every one of them is paused. */
export async function* oneSweep(endpoint) {
  const fw = await instanceOn(clientOf(endpoint), await newTable(endpoint));
  const solvers = await Promise.all(repeat(50, (i) => fw.solver(`solver-${i}`)));
  for (let half = 0; half < 2; half++) {
    for (const solver of solvers) await fw.send(repeat(100, () => solver.open()));
  }
  fw.context.clock.at += 12 * 60_000;
  yield atMost(
    'one sweep with 10,000 orders due',
    (await timed(() => sweep(fw.context))) / 1000,
    SWEEP_BUDGET / 1000,
    's',
  );
  const { data } = await fw.call('/solvers');
  yield exactly(
    'orders that it judged',
    data.reduce((sum, { solver }) => sum + solver.misses, 0),
    10_000,
  );
}
