import assert from 'node:assert/strict';
import { HOUR, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { setReader } from '../../../shared/usecases/reader/manage.ts';
import { readChains } from '../../../shared/usecases/reader/read.ts';
import { CONFIRMATIONS, ESCROW, SETTLER } from '../world/node.ts';
import { OPERATOR } from './operator.ts';
import { BURST } from './traffic.ts';

export async function enrolReader(world) {
  const request = { url: 'https://node.example', settlers: [SETTLER, ESCROW], confirmations: CONFIRMATIONS };
  const { refusal } = await world.invoke('enrol', (context) =>
    setReader(context, world.node.chain, request, OPERATOR, context.connect),
  );
  assert.ifError(refusal);
}

async function run(world) {
  if (world.node.readers++ > 0) world.note('readers overlapped');
  await world.invoke('reader', (context) => readChains(context, { connect: context.connect }));
  world.node.readers--;
}

/** A run each minute, for as long as a burst's orders last. Between bursts there is none, so it has to catch up. */
export function planReader(world, start) {
  const { scheduler, plot, chance, faults, node } = world;
  // Deeper than the newest place that the reader keeps to go back to.
  if (plot.odds(0.4)) scheduler.at(start + 20 * MINUTE, () => node.reorganise(20 * MINUTE));
  if (plot.odds(0.2)) {
    const from = start + plot.between(0, BURST);
    node.downtimes.push({ from, to: from + plot.between(2 * MINUTE, 10 * MINUTE) });
  }
  const first = Math.ceil(start / MINUTE) * MINUTE;
  for (let minute = first; minute <= first + BURST + 3 * MINUTE; minute += MINUTE) {
    scheduler.at(minute + chance.between(0, SECOND), () => {
      // Half of them come in the middle of the run.
      const sometime = () => chance.between(0, chance.pick([SECOND, MINUTE]));
      if (faults.strikes('deep reorganisation'))
        scheduler.after(sometime(), () => node.reorganise(chance.between(MINUTE, 7 * MINUTE)));
      if (faults.strikes('reader skipped')) return undefined;
      if (faults.strikes('reader doubled'))
        scheduler.after(chance.between(0, chance.pick([50, 40 * SECOND])), () => run(world));
      return run(world);
    });
  }
}

/** Runs the reader until its chain has been read up to the present, and no order waits for it. */
export async function letReaderCatchUp(world) {
  const { scheduler, records, node } = world;
  const goal = scheduler.now;
  const pending = () => [...records.orders.values()].filter(({ verdict }) => verdict?.outcome === 'pending');
  const isBehind = () => records.chains.get(node.chain).indexedTo < goal;
  for (let runs = 0; runs < 2 || isBehind() || pending().length > 0; runs++) {
    assert.ok(runs < (isBehind() ? 10 : 30), 'The reader does not catch up');
    await run(world);
    await scheduler.sleep(MINUTE);
    // A log that is omitted for good is looked for for a day.
    const waits = pending().map(({ waiting }) => waiting.state);
    if (runs > 1 && waits.length > 0 && waits.every((state) => state === 'log')) await scheduler.sleep(12 * HOUR);
  }
}
