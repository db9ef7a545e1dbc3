import { MINUTE } from '../../shared/rules/time.ts';
import { SWEEP_BUDGET, sweep } from '../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, repeat } from '../support/events.ts';
import { atMost, exactly, timed } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

/** 50 solvers with 200 orders each, and the time of the sweeps that find them overdue and that end their wait. */
async function silentMarket(endpoint, chainOf) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint), 'operator');
  const solvers = await Promise.all(repeat(50, (i) => fw.solver(`solver-${i}`)));
  const openedAt = fw.context.clock.at / 1000;
  for (let half = 0; half < 2; half++) {
    for (const [i, solver] of solvers.entries())
      await fw.send(repeat(100, (n) => solver.open(chainOf(i), { at: openedAt - (100 * half + n) / 4 })));
  }
  const sweepAfter = (minutes, budget) => {
    fw.context.clock.at += minutes * MINUTE;
    return sweep(fw.context, budget);
  };
  const seconds = [(await timed(() => sweepAfter(2))) / 1000, (await timed(() => sweepAfter(10))) / 1000];
  return { call: fw.call, seconds, sweepAfter, measure };
}

/** The worst minutes there are: every solver falls silent at once, on a chain each or all on one. */
export async function* oneSweep(endpoint) {
  const limit = [SWEEP_BUDGET / 1000, 's'];
  const apart = await silentMarket(endpoint, (i) => i + 1);
  const { data: solvers } = await apart.call('/solvers');
  yield atMost('one sweep that finds 10,000 orders overdue', apart.seconds[0], ...limit);
  yield atMost('one sweep that ends their wait, and pauses 50 solvers', apart.seconds[1], ...limit);
  yield exactly(
    'orders that it judged',
    solvers.reduce((sum, { chains }) => sum + chains[0].misses, 0),
    10_000,
  );

  const { call, seconds, sweepAfter, measure } = await silentMarket(endpoint, () => ARBITRUM);
  const blackout = async () => (await call('/admin/blackouts')).data[0].blackouts[0];
  yield atMost('one sweep that finds 10,000 witnesses of a blackout', seconds[0], ...limit);
  yield atMost('one sweep that excuses them', seconds[1], ...limit);
  yield exactly('orders that it excused', (await blackout()).excused, 10_000);

  // The counts below must not depend on the machine, so nothing is left over. The blackout ends at minute 16.
  await sweepAfter(0, Number.POSITIVE_INFINITY);
  await sweepAfter(3);
  const during = await measure(() => sweepAfter(0.5));
  yield exactly('blackouts that are still announced', Number((await blackout()).state === 'announced'), 1);
  await sweepAfter(1.5);
  const after = await measure(() => sweepAfter(0.5));
  for (const [cost, unit] of [
    ['readUnits', 'read units'],
    ['writeUnits', 'write units'],
    ['roundTrips', 'round trips'],
  ]) {
    yield atMost('a later sweep in that blackout, against one after its end', during[cost], after[cost], unit);
  }
}
