import { incidents } from '../../shared/store/kinds/incidents.ts';
import { transactAll, valuesOf } from '../../shared/store/transact.ts';
import { declareIncident, readIncident } from '../../shared/usecases/incidents/incidents.ts';
import { reviewIncident } from '../../shared/usecases/sweep/incidents.ts';
import { track } from '../../shared/usecases/tracking.ts';
import { repeat } from '../support/events.ts';
import { atMost, exactly } from './figures.ts';
import { clientOf, instanceOn, newTable } from './instance.ts';
import { meter } from './meter.ts';

/** An incident for everything. The solvers that have a miss in it are spread evenly among the rest, which costs most. */
export async function* incident(endpoint) {
  const client = clientOf(endpoint);
  const measure = meter(client);
  const fw = await instanceOn(client, await newTable(endpoint));
  const { context } = fw;
  const from = context.clock.now();
  for (let group = 0; group < 100; group++) {
    const idle = repeat(24, (i) => (tx) => track(tx, `idle-${group}-${i}`));
    valuesOf(await transactAll(context, idle));
    await fw.send((await fw.solver(`solver-${group}`)).missed(1));
    context.clock.at += 1000;
  }

  const { id } = await declareIncident(context, { from, note: 'Outage' }, { key: { id: 'bench' } });
  for (const pass of ['first', 'second']) {
    const { roundTrips } = await measure(() => reviewIncident(context, incidents.key({ id }), Infinity));
    yield atMost(`an incident over 2,500 solvers, 100 with a miss: ${pass} pass`, roundTrips, 500, 'round trips');
    context.clock.at += 5 * 60_000;
  }
  const { state, excused } = (await readIncident(context, id)).progress;
  yield exactly('misses that it had excused when it was done', state === 'done' ? excused : 0, 100);
}
