import { expect, test } from 'vitest';
import { incidentsInForce } from '../../../shared/store/kinds/incidents.ts';
import { getOne } from '../../../shared/store/read.ts';
import { transact } from '../../../shared/store/transact.ts';
import { declareIncident } from '../../../shared/usecases/incidents/incidents.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, eventsOf, HOUR, MINUTE, randomHex, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const policy = { breaker: { enabled: true } };

onBothTables('a preview', (storage) => {
  test('changes nothing, and says what the incident then does', async () => {
    const fw = await startFillwatch({ storage, policy });
    const [acme, zenith, mm] = [await fw.solver(), await fw.solver('zenith'), await fw.solver('mm')];
    const from = fw.now() - MINUTE;
    // Zenith's earlier misses are cause enough, so its pauses stand.
    await fw.report(zenith.missed(4, BASE, { at: from - HOUR }), zenith.missed(1, BASE));
    await fw.report(acme.missed(3), mm.unanswered(10));

    const preview = await fw.admin('POST', '/incidents/preview', { from });
    expect(preview).toMatchObject({ misses: 14, solvers: 3, pauses: 3, complete: true });
    expect(preview.affected.map(({ solverId, misses, pauses }) => [solverId, misses, pauses.length])).toEqual([
      ['acme', 3, 2],
      ['mm', 10, 1],
      ['zenith', 1, 0],
    ]);
    expect([await acme.skipped(), (await acme.chain()).misses, fw.metrics.PausesVoided]).toEqual([
      'paused',
      3,
      undefined,
    ]);

    const { id } = await fw.admin('POST', '/incidents', { from, note: 'Outage' });
    await fw.wait(10 * MINUTE);
    expect((await fw.admin('GET', `/incidents/${id}`)).progress).toEqual({ state: 'done', examined: 18, excused: 14 });
    const voided = (await fw.admin('GET', `/incidents/${id}/pauses`)).data.map((one) => [one.solverId, one.id]);
    const foreseen = preview.affected.flatMap(({ solverId, pauses }) => pauses.map((one) => [solverId, one.id]));
    expect(voided.sort()).toEqual(foreseen.sort());
  });
});

test('a preview of very many misses says that it is not complete', async () => {
  const fw = await startFillwatch();
  await fw.report((await fw.solver()).unanswered(2300));
  const preview = await fw.admin('POST', '/incidents/preview', { from: fw.now() - HOUR });
  expect(preview).toMatchObject({ misses: 2200, complete: false });
});

test('a misspelt solver is refused', async () => {
  const fw = await startFillwatch();
  for (const path of ['/api/v1/admin/incidents', '/api/v1/admin/incidents/preview']) {
    const { status, body } = await fw.call(fw.keys.operator, 'POST', path, {
      solverId: 'acne',
      from: 1e9,
      note: 'Why',
    });
    expect([status, body.message]).toEqual([404, 'solverId: no such solver has been mentioned yet']);
  }
  expect((await fw.admin('GET', '/incidents')).data).toEqual([]);
});

test('of two incidents, each is credited with its own misses', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.report(acme.missed(1, ARBITRUM), acme.missed(2, BASE));
  for (const chain of [ARBITRUM, BASE]) await fw.admin('POST', '/incidents', { chain, from: fw.now(), note: 'Halt' });
  await fw.wait(10 * MINUTE);
  const { data } = await fw.admin('GET', '/incidents');
  expect(Object.fromEntries(data.map(({ chain, progress }) => [chain, progress.excused]))).toEqual({
    [ARBITRUM]: 1,
    [BASE]: 2,
  });
});

test('sweeps that each get through one page examine every miss of many solvers once', async () => {
  const fw = await startFillwatch();
  const makers = repeat(130, (i) => eventsOf(`mm${i}`, randomHex(20), fw.now));
  const acme = await fw.solver();
  await fw.report(
    makers.map((maker, i) => maker.unanswered(i % 50 === 0 ? 200 : i % 3)),
    acme.missed(210),
    acme.unanswered(210),
  );
  const total = makers.reduce((sum, _, i) => sum + (i % 50 === 0 ? 200 : i % 3), 420);
  // It covers none of them, so one that was met twice would be counted twice.
  const { id } = await fw.admin('POST', '/incidents', { from: fw.now() + HOUR, note: 'Upgrade' });
  const progress = async () => (await fw.admin('GET', `/incidents/${id}`)).progress;

  const { table, clock } = fw.context;
  let sweeps = 0;
  for (; (await progress()).state === 'applying' && sweeps < 20; sweeps++) {
    let elapsed = 0;
    function query(range) {
      if (range.partition.startsWith('unfilled#')) elapsed = 1e9;
      return table.query(range);
    }
    await sweep({
      ...fw.context,
      table: { get: (keys) => table.get(keys), write: (actions) => table.write(actions), query },
      clock: { now: () => clock.now(), sleep: clock.sleep, elapsed: () => elapsed },
    });
  }
  expect(sweeps).toBeGreaterThan(total / 200);
  await fw.wait(10 * MINUTE);
  expect(await progress()).toEqual({ state: 'done', examined: total, excused: 0 });
});

test('no more than 500 incidents are in force', async () => {
  const { context } = await startFillwatch();
  const span = { chain: BASE, from: context.clock.now(), to: context.clock.now(), note: 'Halt' };
  const incidents = repeat(499, (i) => ({ id: String(i), from: span.from }));
  await transact(context, (tx) => tx.put(incidentsInForce, { incidents }));
  const declare = () => declareIncident(context, span, { key: { id: 'key' } });
  await declare();
  await expect(declare()).rejects.toMatchObject({ status: 409 });
  expect((await getOne(context, incidentsInForce, {})).incidents).toHaveLength(500);
});
