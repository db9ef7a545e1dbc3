import { MINUTE } from '../../shared/rules/time.ts';
import { SWEEP_BUDGET, sweep } from '../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, repeat } from '../support/events.ts';
import { amount, atMost, exactly, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

/** 50 solvers with 200 orders each, and the time of the sweeps that find them overdue and that end their wait. */
async function silentMarket(endpoint, chainOf) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const solvers = await Promise.all(repeat(50, (i) => fw.solver(`solver-${i}`)));
  for (let half = 0; half < 2; half++) {
    for (const [i, solver] of solvers.entries()) await fw.send(repeat(100, () => solver.open(chainOf(i))));
  }
  const sweepAfter = (minutes) => {
    fw.context.clock.at += minutes * MINUTE;
    return sweep(fw.context);
  };
  const seconds = [(await timed(() => sweepAfter(2))) / 1000, (await timed(() => sweepAfter(10))) / 1000];
  const { data } = await fw.call('/solvers');
  const sum = (field) => data.reduce((total, { chains }) => total + chains[0][field], 0);
  await sweepAfter(1);
  return { seconds, sum, nextSweep: await measure(() => sweepAfter(1)) };
}

/** The worst minutes there are: every solver falls silent at once, on a chain each or all on one. */
export async function* oneSweep(endpoint) {
  const limit = [SWEEP_BUDGET / 1000, 's'];
  const apart = await silentMarket(endpoint, (i) => i + 1);
  yield atMost('one sweep that finds 10,000 orders overdue', apart.seconds[0], ...limit);
  yield atMost('one sweep that ends their wait, and pauses 50 solvers', apart.seconds[1], ...limit);
  yield exactly('orders that it judged', apart.sum('misses'), 10_000);

  const together = await silentMarket(endpoint, () => ARBITRUM);
  yield atMost('one sweep that holds 10,000 orders in a blackout', together.seconds[1], ...limit);
  yield exactly('orders that it held', together.sum('held'), 10_000);
  // The chain's progress, its pulse and its empty queue are all that a blackout adds.
  const [held, none] = [together.nextSweep, apart.nextSweep];
  yield atMost(
    'a later sweep',
    held.readUnits,
    none.readUnits + 5,
    'read units',
    `${amount(none.readUnits, '')} with none held`,
  );
  yield exactly('its write units', held.writeUnits, none.writeUnits);
}
