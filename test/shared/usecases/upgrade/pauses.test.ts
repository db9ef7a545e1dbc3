import { expect, test } from 'vitest';
import { listMissesBehind } from '../../../../shared/usecases/records/pause-misses.ts';
import { damage } from '../../../support/damage.ts';
import { ARBITRUM, DAY, HOUR } from '../../../support/events.ts';
import { startFillwatch } from '../../../support/fillwatch.ts';
import { upgradeAgain } from './support.ts';

async function start() {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  return {
    fw,
    acme,
    /** Leaves the scope's pauses as format 1 had them: with no reason, and with a period from the restart before. */
    async asFormat1() {
      const [item] = (await fw.context.table.get([{ pk: 'solver#acme', sk: `scope#${ARBITRUM}` }])).items;
      let periodFrom = { at: 0, number: 1 };
      for (const pause of [...item.data.ended, ...(item.data.running ? [item.data.running] : [])]) {
        Object.assign(pause, { reason: undefined, trialFrom: undefined, periodFrom });
        periodFrom = { at: pause.endsAt, number: pause.endNumber };
      }
      await fw.context.table.write([{ put: item, rev: item.rev }]);
      await upgradeAgain(fw.context);
    },
    async excuse({ orderId }) {
      await fw.admin('POST', '/excused-orders', { orderId, note: 'not its fault' });
      return (await acme.pauses('chain')).map(({ state }) => state);
    },
  };
}

test('a pause for recent misses learns its period from its evidence', async () => {
  const { fw, acme, asFormat1, excuse } = await start();
  const old = acme.missed(1);
  await fw.report(old, acme.filled(1));
  await fw.wait(5 * DAY);
  const recent = acme.missed(3);
  await fw.report(recent);
  await fw.wait(2 * HOUR);
  await asFormat1();
  expect([await excuse(old[0]), await excuse(recent[0])]).toEqual([['ended'], ['voided']]);
});

test('a running pause for a run learns it from the run', async () => {
  const { fw, acme, asFormat1, excuse } = await start();
  const [outside, run] = [acme.missed(2), acme.missed(20)];
  await fw.report(outside, acme.filled(200), run);
  await asFormat1();
  await fw.wait(2 * HOUR);
  expect([await excuse(outside[0]), await excuse(run[0])]).toEqual([['ended'], ['voided']]);
});

test('the record of a pause for a run that has no period still lists its own misses', async () => {
  const { fw, acme } = await start();
  const run = acme.missed(20);
  await fw.report(acme.missed(2), acme.filled(200), run);
  const [{ id }] = await acme.pauses('chain');
  await damage(fw.context, { pk: 'solver#acme', sk: `pause#${id}` }, (item) => {
    item.v = 1;
    delete item.data.periodFrom;
  });
  const { causes } = await listMissesBehind(fw.context, { solverId: 'acme', id }, { limit: 50 });
  expect(causes.data.map(({ orderId }) => orderId).reverse()).toEqual([...new Set(run.map(({ orderId }) => orderId))]);
});

test('pauses for failed trials learn what led to them', async () => {
  const { fw, acme, asFormat1, excuse } = await start();
  const cause = acme.missed(3);
  await fw.report(cause);
  for (const hours of [1, 2]) {
    await fw.wait(hours * HOUR);
    await fw.report(acme.missed(1));
  }
  await asFormat1();
  expect(await excuse(cause[0])).toEqual(['voided', 'voided', 'voided']);
});
