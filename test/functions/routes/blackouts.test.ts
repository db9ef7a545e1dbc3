import { describe, expect, test, vi } from 'vitest';
import { unavailable } from '../../../shared/errors.ts';
import { latestMisses } from '../../../shared/store/kinds/latest-misses.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { damage } from '../../support/damage.ts';
import { ARBITRUM, BASE, HOUR, iso, MINUTE, RIVAL, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

async function start({ storage, orders } = {}) {
  const fw = await startFillwatch({ storage, policy: { orders } });
  const [a, b, c] = [await fw.solver('a'), await fw.solver('b'), await fw.solver('c')];
  const read = ({ orderId }) => fw.venue('GET', `/orders/${orderId}`);
  return {
    fw,
    a,
    b,
    c,
    read,
    reasons: async (...orders) => (await Promise.all(orders.flat().map(read))).map(({ reason }) => reason),
    /** The first solver has the best price. */
    select(solvers = [a, b, c], chain = ARBITRUM) {
      const quotes = solvers.map(({ id }, i) => ({ quoteId: id, solverId: id, amount: 9 - i }));
      return fw.venue('POST', '/select', { destinationChains: [chain], quotes });
    },
    /** An order of each solver, left until it is judged. */
    async blackout(solvers = [a, b]) {
      const orders = solvers.map((solver) => solver.open());
      await fw.report(orders);
      await fw.wait(12 * MINUTE);
      return orders;
    },
  };
}

const indexed = (fw, chain = ARBITRUM, at = fw.now()) => ({ type: 'chain.indexed', chain, at });

onBothTables('a blackout', (storage) => {
  test('excuses its orders, is announced until a fill, and shows its witnesses and minutes', async () => {
    const { fw, a, c, read, select, blackout } = await start({ storage });
    await fw.admin('PUT', '/solvers/a', { name: 'Alpha' });
    const hour = iso(fw.now());
    const from = iso(fw.now() - 15 * MINUTE);
    const [order] = await blackout();
    expect(await read(order)).toMatchObject({
      reason: 'excused',
      check: 'excuse',
      excusedBy: 'blackout',
      excusedFor: { chain: ARBITRUM, from, to: null },
    });
    expect([await select(), (await select([a], BASE)).blackouts]).toEqual([
      { winner: 'a', skipped: [], blackouts: [ARBITRUM] },
      [],
    ]);
    expect([(await fw.venue('GET', '/restrictions')).blackouts.length, fw.metrics.Blackouts.at(-1)]).toEqual([1, 1]);

    const to = iso(fw.now());
    await fw.report(c.filled(1));
    expect((await select()).blackouts).toEqual([]);
    await fw.wait(MINUTE);
    expect(await read(order)).toMatchObject({
      excusedFor: { from, to },
      explanation: expect.stringMatching(/blackout on Arbitrum from .* 23:45:00 UTC to .* 00:12:00 UTC/),
    });
    const [chain] = (await fw.admin('GET', '/blackouts')).data;
    expect(chain.hours[0]).toEqual({ from: hour, filled: [12], failed: [0], blackout: [...Array(12).keys()] });
    expect(chain.blackouts).toMatchObject([{ from, to, state: 'ended', excused: 2 }]);
    expect(chain.blackouts[0].witnesses).toEqual(
      expect.arrayContaining([
        { solverId: 'a', name: 'Alpha' },
        { solverId: 'b', name: null },
      ]),
    );
    expect((await a.get('/orders?reason=excused')).data).toMatchObject([{ orderId: order.orderId }]);
    expect((await a.get('/orders?reason=not_filled')).data).toEqual([]);
  });

  test('voids a pause before it is emailed, in the sweep that finds its second witness', async () => {
    const { fw, a, b, reasons } = await start({ storage });
    const orders = repeat(3, () => a.open());
    await fw.report(orders, b.open());
    await fw.wait(30);
    await fw.report(a.open(ARBITRUM, { exclusiveUntil: fw.now() + 20 }));
    await fw.wait(MINUTE);
    await fw.report(orders.map(a.refund));
    expect(await a.skipped()).toBe('paused');
    await fw.wait(30);
    expect([await reasons(orders), await a.skipped(), await a.mail()]).toEqual([repeat(3, () => 'excused'), null, []]);
    expect((await a.pauses('chain'))[0].voidedBy.explanation).toMatch(/^A blackout excused/);
  });
});

describe('there is no blackout', () => {
  test("if the chain has had a fill, even of nobody's order and reported before its opening", async () => {
    const { fw, c, reasons, blackout } = await start();
    const nobodys = c.open(ARBITRUM, { exclusiveFor: RIVAL, quote: undefined });
    await fw.report(c.fill(nobodys, { filler: RIVAL }), nobodys);
    expect(await reasons(await blackout())).toEqual(['not_filled', 'not_filled']);
  });

  test('with holdInBlackouts off for the deployment, whatever a solver has', async () => {
    const { fw, reasons, select, blackout } = await start({ orders: { holdInBlackouts: false } });
    await fw.admin('PUT', '/solvers/a', { policy: { orders: { holdInBlackouts: true } } });
    expect([await reasons(await blackout()), (await select()).blackouts]).toEqual([['not_filled', 'not_filled'], []]);
  });
});

test('a witness that judging finds voids a pause in the same sweep, before it is emailed', async () => {
  const { fw, a, b, reasons } = await start();
  const orders = repeat(3, () => a.open());
  await fw.report(orders);
  await fw.wait(MINUTE / 2);
  await fw.venue('POST', '/events', { backfill: true, events: [b.open()] });
  await fw.report(indexed(fw));
  await fw.wait(20 * MINUTE);
  await fw.report(indexed(fw));
  await fw.wait(MINUTE);
  expect([await reasons(orders), await a.skipped(), await a.mail()]).toEqual([repeat(3, () => 'excused'), null, []]);
  expect(await a.pauses('chain')).toMatchObject([{ state: 'voided' }]);
});

test('a solver that is denied the excuse is still a witness', async () => {
  const { fw, reasons, blackout } = await start();
  await fw.admin('PUT', '/solvers/a', { policy: { orders: { holdInBlackouts: false } } });
  expect(await reasons(await blackout())).toEqual(['not_filled', 'excused']);
});

test('a witness stays one when it is withdrawn', async () => {
  const { fw, a, b, reasons } = await start();
  const orders = [a.open(), b.open()];
  await fw.report(orders);
  await fw.wait(2 * MINUTE);
  await fw.report({ type: 'order.withdrawn', orderId: orders[1].orderId, at: fw.now() });
  await fw.wait(10 * MINUTE);
  expect(await reasons(orders)).toEqual(['excused', 'withdrawn']);
});

test('a fill that is reported late undoes a blackout, and what it excused stays excused', async () => {
  const { fw, b, reasons, select, blackout } = await start();
  const orders = await blackout();
  await fw.report(b.fill(orders[1]));
  await fw.wait(MINUTE);
  expect([await reasons(orders), (await select()).blackouts]).toEqual([['excused', 'on_time'], []]);
  expect((await fw.admin('GET', '/blackouts')).data[0].blackouts).toMatchObject([{ state: 'undone', excused: 1 }]);
});

test('a sweep reads none of the orders that a blackout has excused, and the pulse stays small', async () => {
  const { fw, a, b } = await start();
  await fw.report(repeat(300, (i) => [a, b][i % 2].open(ARBITRUM, { at: fw.now() - i })));
  await fw.wait(13 * MINUTE);
  const get = vi.spyOn(fw.context.table, 'get');
  await sweep(fw.context);
  expect(get.mock.calls.flat(2).filter(({ pk }) => pk.startsWith('order#'))).toEqual([]);
  const [pulse] = (await fw.context.table.get([{ pk: `pulse#${ARBITRUM}`, sk: '-' }])).items;
  expect([pulse.data.witnesses.length, (await fw.admin('GET', '/blackouts')).data[0].blackouts[0].excused]).toEqual([
    200, 300,
  ]);
});

test("no wait is declared over while a busy table keeps another solver's order from being found overdue", async () => {
  const { fw, a, b, reasons } = await start();
  const orders = [a.open(), b.open()];
  await fw.report(orders);
  const write = fw.context.table.write.bind(fw.context.table);
  const busy = vi
    .spyOn(fw.context.table, 'write')
    .mockImplementation((actions) =>
      actions.some(({ put }) => put?.pk === 'solver#b') ? Promise.reject(unavailable()) : write(actions),
    );
  await fw.wait(20 * MINUTE);
  busy.mockRestore();
  await fw.wait(5 * MINUTE);
  expect(await reasons(orders)).toEqual(['excused', 'excused']);
});

describe('a refunded order with an unfilled output', () => {
  test("waits until its chain has been read to its window's end, and says so", async () => {
    const { fw, a, read, reasons } = await start();
    const orders = [a.open(), a.open()];
    await fw.report(indexed(fw));
    await fw.report(orders, orders.map(a.refund));
    await fw.wait(5 * MINUTE);
    expect(await read(orders[0])).toMatchObject({
      outcome: 'pending',
      heldBy: ARBITRUM,
      explanation: expect.stringMatching(/refunded.*indexer.*00:01:00/),
    });
    await fw.report(a.fill(orders[1]), indexed(fw, ARBITRUM, orders[0].exclusiveUntil));
    await fw.wait(MINUTE);
    expect(await reasons(orders)).toEqual(['refunded', 'on_time']);
  });

  test('is a miss at once if that much has been read', async () => {
    const { fw, a } = await start();
    const order = a.open();
    await fw.report(order, indexed(fw, ARBITRUM, order.exclusiveUntil));
    await fw.wait(20 * MINUTE);
    expect(await fw.report(a.refund(order))).toMatchObject([{ reason: 'refunded' }]);
  });
});

describe('giving way', () => {
  async function givingWay(options) {
    const started = await start(options);
    const orders = repeat(3, () => started.a.open());
    await started.fw.report(orders);
    await started.fw.wait(2 * MINUTE);
    return { ...started, orders, winner: async () => (await started.select()).winner };
  }

  test('shows in the report with the time of the next try, and leaves no restriction behind', async () => {
    const { fw, a, orders, winner } = await givingWay();
    expect([await winner(), await a.chain()]).toMatchObject([
      'b',
      { overdue: 3, givesWay: true, nextTriedAt: iso(fw.now() + 3 * MINUTE) },
    ]);
    await fw.report(orders.map(({ orderId }) => ({ type: 'order.withdrawn', orderId, at: fw.now() })));
    await fw.wait(HOUR);
    expect([await winner(), await a.chain()]).toMatchObject(['a', { overdue: 3, givesWay: false, nextTriedAt: null }]);
    expect((await fw.venue('GET', '/restrictions')).solvers).toEqual([]);
    await fw.report(a.open());
    expect(await winner()).toBe('b');
  });

  test('is lifted by shadow mode', async () => {
    const { fw, a, winner } = await givingWay();
    await fw.admin('PUT', '/shadow', { enabled: true, note: 'Watching' });
    expect([await winner(), (await a.chain()).givesWay]).toEqual(['a', false]);
  });

  test("follows a change of the solver's limit at once", async () => {
    const { fw, winner } = await givingWay();
    const winnerWith = (maxOverdue) =>
      fw.admin('PUT', '/solvers/a', { policy: { orders: { maxOverdue } } }).then(winner);
    expect([await winnerWith(4), await winnerWith(2), await winnerWith(false)]).toEqual(['a', 'b', 'a']);
  });

  test('prefers a solver that fills late, also where that is a miss', async () => {
    const { fw, a, b, select } = await givingWay({ orders: { lateIsMiss: true } });
    const orders = repeat(3, () => b.open());
    await fw.report(orders);
    await fw.wait(2 * MINUTE);
    await fw.report(b.fill(orders[0], { at: fw.now() }));
    expect((await select([a, b])).winner).toBe('b');
  });
});

test('a last resort is never a solver that an operator has paused', async () => {
  const { fw, a, b } = await start();
  await fw.admin('POST', '/solvers/a/pauses', { seconds: HOUR, note: 'Under review' });
  await fw.report(b.missed(3));
  const quotes = [a, b].map(({ id }, i) => ({ quoteId: id, solverId: id, amount: 9 - i }));
  expect((await fw.venue('POST', '/select', { destinationChains: [ARBITRUM], quotes, lastResort: true })).winner).toBe(
    'b',
  );
});

test('fills of a busy chain write its pulse about once a minute', async () => {
  const { fw, a, b } = await start();
  const write = vi.spyOn(fw.context.table, 'write');
  for (let seconds = 0; seconds < 3 * MINUTE; seconds += 5) {
    await Promise.all([a, b].map((solver) => fw.report(solver.filled(1))));
    await fw.wait(5);
  }
  const committed = write.mock.calls.filter((_, i) => write.mock.settledResults[i].type === 'fulfilled');
  expect(committed.flat(2).filter((action) => (action.put ?? action.check)?.pk.startsWith('pulse#'))).toHaveLength(3);
});

test('a blackout reaches the misses of a solver whose note of its latest miss was damaged', async () => {
  const { fw, a, b, reasons } = await start();
  await fw.report(a.missed(1));
  await damage(fw.context, latestMisses.key({ solverId: 'a' }));
  await fw.wait(26 * HOUR);
  const orders = [a.open(), b.open()];
  await fw.report(orders[0]);
  await fw.wait(12 * MINUTE);
  expect(await reasons(orders[0])).toEqual(['not_filled']);
  await fw.report(orders[1]);
  await fw.wait(2 * MINUTE);
  expect(await reasons(orders)).toEqual(['excused', 'excused']);
});
