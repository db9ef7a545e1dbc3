import { expect, test, vi } from 'vitest';
import { unavailable } from '../../../shared/errors.ts';
import { WriteConflict } from '../../../shared/store/table.ts';
import { SWEEP_BUDGET, sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

onBothTables('outages', (storage) => {
  async function start() {
    const fw = await startFillwatch({ storage, policy: { breaker: { enabled: true } } });
    const indexed = (chain, at = fw.now()) => ({ type: 'chain.indexed', chain, at });
    return { fw, indexed, acme: await fw.solver() };
  }

  test('an order waits until every destination is read to the end of its wait, however long that takes', async () => {
    const { fw, acme, indexed } = await start();
    const order = acme.open(BASE, { outputs: [{ chain: ARBITRUM }, { chain: BASE }] });
    const read = () => acme.get(`/orders/${order.orderId}`);
    const waitEnd = fw.now() + 11 * MINUTE;
    await fw.report(indexed(ARBITRUM), indexed(BASE), order);
    await fw.wait(HOUR);
    expect(await read()).toMatchObject({ outcome: 'pending', heldBy: ARBITRUM });
    await fw.report(indexed(ARBITRUM, waitEnd), indexed(BASE, waitEnd - 1));
    await fw.wait(40 * DAY);
    expect(await read()).toMatchObject({ outcome: 'pending', heldBy: BASE });

    await fw.report(indexed(BASE));
    await fw.wait(MINUTE);
    expect(await acme.chain(BASE)).toMatchObject({ missesInARow: 1 });
    expect(await read()).toMatchObject({ outcome: 'missed' });
  });

  test("released orders count in the sweep's lag, and waiting ones do not", async () => {
    const { fw, acme, indexed } = await start();
    await fw.report(indexed(ARBITRUM), acme.open());
    await fw.wait(HOUR);
    await sweep(fw.context);
    await fw.report(indexed(ARBITRUM));
    await sweep(fw.context);
    expect(fw.metrics.SweepLag.slice(-2)).toEqual([0, HOUR - 11 * MINUTE]);
  });

  test('a conflict as time runs out leaves the work due, and is no failure', async () => {
    const { fw, acme } = await start();
    await sweep(fw.context);
    await fw.report(acme.open(ARBITRUM, { at: fw.now() - HOUR }));
    const { clock, table } = fw.context;
    vi.spyOn(clock, 'now').mockReturnValue((fw.now() + MINUTE) * 1000);
    const elapsed = vi.spyOn(clock, 'elapsed').mockReturnValue(0);
    vi.spyOn(table, 'write').mockImplementationOnce(async () => {
      elapsed.mockReturnValue(SWEEP_BUDGET);
      throw new WriteConflict();
    });
    await sweep(fw.context);
    expect([fw.metrics.WriteConflicts, fw.metrics.SweepFailures, fw.logs]).toEqual([[1], undefined, []]);
    await sweep(fw.context);
    expect((await acme.chain()).misses).toBe(1);
  });

  test('progress is not stored ahead of the fills in its own request', async () => {
    const { fw, acme, indexed } = await start();
    vi.spyOn(fw.context.table, 'write').mockRejectedValueOnce(unavailable(new Error('throttled')));
    const events = [...acme.filled(1), indexed(ARBITRUM)];
    expect((await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events })).status).toBe(503);
    expect((await fw.admin('GET', '/chains')).data).toEqual([]);
  });

  test('orders that wait for an indexer cost later sweeps nothing, and the operator can stop waiting for the chain', async () => {
    const { fw, acme, indexed } = await start();
    await fw.report(
      indexed(ARBITRUM),
      repeat(30, () => acme.open()),
    );
    await fw.wait(HOUR);
    const get = vi.spyOn(fw.context.table, 'get');
    await sweep(fw.context);
    expect(get.mock.calls.flat(2).filter(({ pk }) => pk.startsWith('order#'))).toEqual([]);
    expect([fw.metrics.IndexerLag.at(-1), (await fw.admin('GET', '/chains')).data]).toMatchObject([
      HOUR,
      [{ chain: ARBITRUM, lagSeconds: HOUR }],
    ]);

    await fw.admin('DELETE', '/chains/42161');
    await fw.wait(MINUTE);
    expect([(await acme.chain()).misses, (await fw.admin('GET', '/chains')).data]).toEqual([30, []]);
  });

  test('an incident excuses the misses that it touches, by origin or destination, and no others', async () => {
    const { fw, acme } = await start();
    const from = fw.now() - 1000;
    const cases = [
      ['excluded', acme.missed(1, ARBITRUM, { at: from - 60 })],
      ['missed', acme.missed(1, ARBITRUM, { at: from - 61 })],
      ['excluded', acme.missed(1, BASE, { at: from + 100, originChain: ARBITRUM })],
      ['missed', acme.missed(1, ARBITRUM, { at: from + 101 })],
      ['missed', acme.missed(1, BASE, { at: from })],
      ['filled', acme.filled(1, ARBITRUM, { at: from })],
    ];
    await fw.report(
      cases.map(([, events]) => events),
      acme.unanswered(1),
    );
    await fw.admin('POST', '/incidents', { chain: ARBITRUM, from, to: from + 100, note: 'sequencer down' });
    await fw.wait(MINUTE);
    for (const [outcome, [{ orderId }]] of cases)
      expect(await acme.get(`/orders/${orderId}`)).toMatchObject({ outcome });
    expect(await acme.reliability()).toMatchObject({
      longTermMisses: { orders: 4, misses: 3 },
      maker: { unfilled: 1 },
    });
  });

  test('an incident for everything voids pauses and suspensions before they are emailed', async () => {
    const { fw, acme } = await start();
    const mm = await fw.solver('mm');
    await fw.report(acme.missed(3), mm.unanswered(10));
    const { id } = await fw.admin('POST', '/incidents', { from: fw.now() - HOUR, note: 'venue outage' });
    await fw.wait(MINUTE);
    expect([await acme.skipped(), await mm.skipped(), await fw.mail()]).toEqual([null, null, []]);
    expect((await fw.report(acme.missed(1))).at(-1).reason).toBe('excused');

    expect(await fw.admin('POST', `/incidents/${id}/end`)).toMatchObject({ to: iso(fw.now()) });
    await fw.wait(1);
    expect((await fw.report(acme.missed(1))).at(-1).reason).toBe('refunded');
    await fw.admin('DELETE', `/incidents/${id}`);
    expect([(await fw.admin('GET', '/incidents')).data, (await acme.chain()).misses]).toEqual([[], 1]);
  });

  test('an incident goes on where a sweep ran out of time, and shows its progress', async () => {
    const { fw, acme } = await start();
    await sweep(fw.context);
    await fw.report(acme.missed(250));
    const { id } = await fw.admin('POST', '/incidents', { solverId: 'acme', from: fw.now(), note: 'our fault' });
    const progress = async () => (await fw.admin('GET', `/incidents/${id}`)).progress;

    // Time runs out with the first write of an excused order.
    let elapsed = 0;
    const { table, clock } = fw.context;
    const write = (actions) => {
      elapsed = 1e9;
      return table.write(actions);
    };
    const slow = { get: (keys) => table.get(keys), query: (query) => table.query(query), write };
    await sweep({
      ...fw.context,
      table: slow,
      clock: { now: () => clock.now(), sleep: clock.sleep, elapsed: () => elapsed },
    });
    expect(await progress()).toEqual({ state: 'applying', examined: 200, excused: 200 });
    await fw.wait(MINUTE);
    expect(await progress()).toEqual({ state: 'rechecking', examined: 250, excused: 250 });
    await fw.wait(5 * MINUTE);
    expect([(await progress()).state, (await acme.reliability()).longTermMisses.orders]).toEqual(['done', 0]);
  });

  test('imported history pauses nobody, even when swept, and counts towards the next live miss', async () => {
    const { fw, acme } = await start();
    const at = fw.now() - HOUR;
    const events = [acme.missed(3, BASE, { at }), acme.open(BASE, { at }), repeat(10, () => acme.offer())].flat();
    await fw.venue('POST', '/events', { backfill: true, events });
    await fw.wait(5 * MINUTE);
    expect([await acme.pauses(), await acme.reliability()]).toMatchObject([
      [],
      { solver: { misses: 4 }, maker: { unfilled: 10 } },
    ]);
    await fw.report(acme.missed(1, BASE));
    expect(await acme.skipped()).toBe('paused');
  });

  test("the sweep measures how much of a chain's market is paused", async () => {
    const { fw, acme } = await start();
    const others = await Promise.all(['b', 'c', 'd'].map((id) => fw.solver(id)));
    await fw.report(
      acme.missed(3),
      others.map((solver) => solver.filled(1)),
    );
    await fw.wait(MINUTE);
    await fw.report(others[0].missed(3), others[1].missed(3));
    await fw.wait(MINUTE);
    expect(fw.metrics.PausedShare).toEqual([0, 75]);
  });
});
