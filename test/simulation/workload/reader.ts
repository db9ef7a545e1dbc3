import assert from 'node:assert/strict';
import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { setReader } from '../../../shared/usecases/reader/manage.ts';
import { readChains } from '../../../shared/usecases/reader/read.ts';
import { CONFIRMATIONS } from '../world/node.ts';
import { SETTLER } from './market.ts';
import { OPERATOR } from './operator.ts';
import { BURST } from './traffic.ts';

export async function enrolReader(world) {
  const request = { url: 'https://node.example', settlers: [SETTLER], confirmations: CONFIRMATIONS };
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
  const { scheduler, chance, faults, node } = world;
  // Deeper than what every run reads again, so that only going back finds its logs.
  if (chance.odds(0.4)) scheduler.at(start + 20 * MINUTE, () => node.reorganise(20 * MINUTE));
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

/** Runs the reader each minute until its chain has been read up to the present. */
export async function letReaderCatchUp(world) {
  const { scheduler, records, node } = world;
  const goal = scheduler.now;
  for (let runs = 0; runs < 2 || records.chains.get(node.chain).indexedTo < goal; runs++) {
    assert.ok(runs < 10, 'The reader does not catch up');
    await run(world);
    await scheduler.sleep(MINUTE);
  }
}
