import { describe, expect, test, vi } from 'vitest';
import { unavailable } from '../../../shared/errors.ts';
import { sortable } from '../../../shared/rules/time.ts';
import { SUSPECTS_KEPT } from '../../../shared/rules/unfilled/blackout.ts';
import { uniqueSort } from '../../../shared/store/kind.ts';
import { orders as storedOrders } from '../../../shared/store/kinds/orders.ts';
import { judgeQueueOf } from '../../../shared/store/queues.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE, RIVAL, repeat } from '../../support/events.ts';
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
    incidents: async () => (await fw.admin('GET', '/incidents')).data,
    /** An order of each solver, left until it is held. */
    async blackout(solvers = [a, b]) {
      const orders = solvers.map((solver) => solver.open());
      await fw.report(orders);
      await fw.wait(20 * MINUTE);
      return orders;
    },
  };
}

onBothTables('a blackout', (storage) => {
  test('holds orders and says so everywhere, until ten minutes after a fill', async () => {
    const { fw, a, b, c, read, reasons, select, blackout, incidents } = await start({ storage });
    const orders = await blackout();
    expect(await read(orders[0])).toMatchObject({
      outcome: 'pending',
      blackout: { chain: ARBITRUM, releaseAt: null },
      explanation: expect.stringMatching(/held.*Arbitrum/),
    });
    expect(await a.chain()).toMatchObject({ status: 'active', misses: 0, overdue: 1, held: 1, givesWay: true });
    expect(await select()).toEqual({
      winner: 'c',
      skipped: [a, b].map(({ id }) => ({ quoteId: id, reason: 'overdue' })),
      blackouts: [ARBITRUM],
    });
    expect(await select([c])).toMatchObject({ blackouts: [ARBITRUM] });
    expect(await select([a, c], BASE)).toEqual({ winner: 'a', skipped: [], blackouts: [] });
    expect((await fw.admin('GET', '/blackouts')).data).toMatchObject([
      { chain: ARBITRUM, heldOrders: 2, solverCount: 2, since: iso(fw.now() - 8 * MINUTE) },
    ]);
    await sweep(fw.context);
    expect(fw.metrics.BlackoutAge.at(-1)).toBe(8 * MINUTE);

    await fw.report(c.filled(1));
    await fw.wait(9 * MINUTE);
    expect(await read(orders[0])).toMatchObject({ blackout: { releaseAt: iso(fw.now() + MINUTE) } });
    await fw.wait(MINUTE);
    expect([await reasons(orders), await incidents()]).toEqual([['not_filled', 'not_filled'], []]);
    expect(await select()).toEqual({ winner: 'a', skipped: [], blackouts: [] });
    expect((await fw.venue('GET', '/restrictions')).solvers).toEqual([]);
  });

  test("that was a halt is excused by an incident of Fillwatch's own, and pauses nobody meanwhile", async () => {
    const { fw, a, b, reasons, incidents } = await start({ storage });
    await fw.report(a.filled(1), b.filled(1));
    const from = fw.now();
    await fw.wait(MINUTE);
    const orders = [...repeat(20, () => a.open()), b.open()];
    await fw.report(orders);
    await fw.wait(HOUR);
    const to = fw.now();
    await fw.report(orders.slice(0, 15).map((order) => a.fill(order, { at: to, filler: RIVAL })));
    await fw.wait(15 * MINUTE);
    expect([new Set(await reasons(orders)), await a.pauses()]).toEqual([new Set(['excused']), []]);
    expect(await incidents()).toMatchObject([
      { chain: ARBITRUM, from: iso(from), to: iso(to), declaredBy: 'fillwatch' },
    ]);
    expect((await fw.admin('GET', '/audit')).data[0]).toMatchObject({ action: 'incident.declare', keyId: 'fillwatch' });
  });
});

describe('orders are not held', () => {
  test('if one solver alone is silent', async () => {
    const { a, reasons, blackout } = await start();
    expect(await reasons(await blackout([a, a]))).toEqual(['not_filled', 'not_filled']);
  });

  test("if the chain has had a fill since, even of nobody's order and reported before its opening", async () => {
    const { fw, a, b, reasons } = await start();
    const orders = [a.open(), b.open()];
    const stray = a.open(ARBITRUM, { exclusiveFor: RIVAL });
    await fw.report(orders, a.fill(stray, { filler: RIVAL }), stray);
    await fw.wait(12 * MINUTE);
    expect(await reasons(orders)).toEqual(['not_filled', 'not_filled']);
  });

  test.each(['order.withdrawn', 'order.refunded'])("after %s of the other solver's", async (type) => {
    const { fw, a, b, reasons } = await start();
    const [mine, theirs] = [a.open(), b.open()];
    await fw.report(mine, theirs);
    await fw.wait(5 * MINUTE);
    await fw.report({ type, orderId: theirs.orderId, at: fw.now() });
    await fw.wait(7 * MINUTE);
    expect(await reasons(mine)).toEqual(['not_filled']);
  });

  test("if the other solver's is imported history", async () => {
    const { fw, a, b, reasons, blackout } = await start();
    await fw.venue('POST', '/events', { backfill: true, events: [b.open()] });
    expect(await reasons(await blackout([a]))).toEqual(['not_filled']);
  });

  test('with holdInBlackouts off, which declares no halt either', async () => {
    const { fw, a, reasons, blackout, incidents } = await start({ orders: { holdInBlackouts: false } });
    const orders = await blackout();
    await fw.report(a.filled(1));
    await fw.wait(5 * MINUTE);
    expect([await reasons(orders), await incidents()]).toEqual([['not_filled', 'not_filled'], []]);
  });
});

describe('a held order', () => {
  test("may be held because of another solver's that is already not_filled, by any of its chains", async () => {
    const { fw, a, b, read, reasons, blackout } = await start();
    const first = await blackout([a]);
    const wide = b.open(BASE, { outputs: [{ chain: BASE }, { chain: ARBITRUM }] });
    await fw.report(wide);
    await fw.wait(HOUR);
    expect([await reasons(first), (await read(wide)).blackout.chain]).toEqual([['not_filled'], ARBITRUM]);
  });

  test('is found when many other solvers were silent earlier in the hour', async () => {
    const { fw, a, b, c, reasons, blackout } = await start();
    const others = await Promise.all(repeat(SUSPECTS_KEPT, (i) => fw.solver(`other-${i}`)));
    await fw.wait(MINUTE);
    await fw.report(others.map((solver) => solver.open()));
    await fw.wait(3 * MINUTE);
    await fw.report(c.filled(1));
    await fw.wait(MINUTE);
    expect(await reasons(await blackout([a, b]))).toEqual(['waiting', 'waiting']);
  });

  test('is excused after 48 hours, and is still decided by a fill on time', async () => {
    const { fw, a, read, reasons, blackout } = await start();
    const orders = await blackout();
    await fw.wait(2 * DAY - 21 * MINUTE);
    expect(await reasons(orders)).toEqual(['waiting', 'waiting']);
    await fw.wait(MINUTE);
    expect(await read(orders[0])).toMatchObject({ reason: 'excused', excusedBy: 'blackout', blackout: null });
    expect(await fw.report(a.fill(orders[0]))).toMatchObject([{ outcome: 'filled' }]);
  });

  test('is judged once an operator releases its chain', async () => {
    const { fw, reasons, blackout } = await start();
    const orders = await blackout();
    const release = () =>
      fw.call(fw.keys.operator, 'POST', '/api/v1/admin/blackouts/42161/release', { note: 'both are down' });
    expect((await release()).body).toEqual({ heldOrders: 2 });
    await fw.wait(MINUTE);
    expect([await reasons(orders), (await release()).status]).toEqual([['not_filled', 'not_filled'], 404]);
    expect((await fw.admin('GET', '/audit')).data[0]).toMatchObject({
      action: 'blackout.release',
      note: 'both are down',
    });
  });

  test('is not read by a sweep, and a thousand of them keep their scope small and their count exact', async () => {
    const { fw, a, b } = await start();
    const orders = repeat(1000, (i) => a.open(ARBITRUM, { at: fw.now() - i / 100 }));
    await fw.report(orders, b.open());
    await fw.wait(HOUR);
    const get = vi.spyOn(fw.context.table, 'get');
    await sweep(fw.context);
    expect(get.mock.calls.flat(2).filter(({ pk }) => pk.startsWith('order#'))).toEqual([]);
    const { items } = await fw.context.table.get([{ pk: 'solver#a', sk: `scope#${ARBITRUM}` }]);
    expect(JSON.stringify(items).length).toBeLessThan(2500);
    await fw.report(orders.filter((_, i) => i % 10 === 0).map(a.refund));
    expect(await a.chain()).toMatchObject({ held: 900 });
  });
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
  expect(await reasons(orders)).toEqual(['waiting', 'waiting']);
});

test('an order that format 1 queued for judgement alone is found overdue and judged by the same sweep', async () => {
  const { fw, a, b, read, reasons } = await start();
  const orders = [a.open(BASE), a.open(), b.open()];
  await fw.report(orders);
  for (const { orderId, quote } of orders) {
    const [item] = (await fw.context.table.get([storedOrders.key({ orderId })])).items;
    const sparseSort = uniqueSort(sortable(item.data.terms.dueAt), item);
    const put = { ...item, sparseKey: judgeQueueOf(quote.solverId), sparseSort };
    await fw.context.table.write([{ put, rev: item.rev }]);
  }
  await fw.wait(12 * MINUTE);
  expect(await reasons(orders)).toEqual(['not_filled', 'waiting', 'waiting']);
  expect((await read(orders[1])).blackout).toMatchObject({ chain: ARBITRUM });
});

describe('giving way', () => {
  test('is by price among the silent, until one of them has not been tried for an hour', async () => {
    const { fw, a, b, select, blackout } = await start();
    await blackout();
    expect(await select([a, b])).toMatchObject({ winner: 'a', skipped: [] });
    await blackout([a]);
    await fw.wait(20 * MINUTE);
    expect(await select([a, b])).toMatchObject({ winner: 'b', skipped: [{ quoteId: 'a', reason: 'overdue' }] });
  });

  test('does not happen while the chain is not read, and begins when it is', async () => {
    const { fw, select, blackout } = await start();
    const indexed = () => fw.report({ type: 'chain.indexed', chain: ARBITRUM, at: fw.now() });
    await indexed();
    await blackout();
    expect(await select()).toEqual({ winner: 'a', skipped: [], blackouts: [ARBITRUM] });
    await indexed();
    expect(await select()).toMatchObject({ winner: 'c' });
  });

  test('ends when a fill is reported over ten minutes late', async () => {
    const { fw, c, select, blackout } = await start();
    const before = fw.now() - MINUTE;
    await blackout();
    await fw.report(c.filled(1, ARBITRUM, { at: before }));
    expect(await select()).toEqual({ winner: 'a', skipped: [], blackouts: [ARBITRUM] });
  });

  test('is lifted by shadow mode, which still holds the orders', async () => {
    const { fw, select, blackout } = await start();
    await blackout();
    await fw.admin('PUT', '/shadow', { enabled: true, note: 'trying' });
    expect(await select()).toEqual({ winner: 'a', skipped: [], blackouts: [ARBITRUM] });
  });
});

describe('orders.maxOverdue', () => {
  async function withOverdue(count, before = () => []) {
    const started = await start({ orders: { maxOverdue: 3 } });
    const { fw, a, select } = started;
    const orders = repeat(count, () => a.open());
    await fw.report(a.filled(50), before(started), orders);
    await fw.wait(2 * MINUTE);
    return { ...started, orders, winner: async () => (await select()).winner };
  }

  test.each([
    [2, 0, 'a'],
    [3, 0, 'b'],
    [1, 2, 'b'],
    [0, 3, 'a'],
    [40, 0, 'b'],
  ])('with %i overdue and %i missed, %s wins', async (overdue, missed, expected) => {
    const { winner } = await withOverdue(overdue, ({ a }) => a.missed(missed));
    expect(await winner()).toBe(expected);
  });

  test('counts no miss from before a fill that the scope does not see', async () => {
    const { fw, a, winner } = await withOverdue(0);
    const { id } = await fw.admin('POST', '/solvers/a/pauses', { chain: ARBITRUM, seconds: 60, note: 'trying' });
    await fw.wait(MINUTE);
    await fw.admin('POST', `/solvers/a/pauses/${id}/void`, { note: 'tried' });
    await fw.report(a.missed(2), a.filled(1, ARBITRUM, { at: fw.now() - 30 }), a.open());
    await fw.wait(2 * MINUTE);
    expect(await winner()).toBe('a');
  });

  test('ends with the next fill, or when the setting is removed', async () => {
    const first = await withOverdue(5);
    await first.fw.report(first.a.filled(1));
    const second = await withOverdue(5);
    await second.fw.admin('PUT', '/solvers/a', { policy: { orders: { maxOverdue: 6 } } });
    expect([await first.winner(), await second.winner()]).toEqual(['a', 'a']);
  });

  test("waits for the chain to be read to the window's end", async () => {
    const indexed = (at) => ({ type: 'chain.indexed', chain: ARBITRUM, at });
    const { fw, orders, winner } = await withOverdue(3, ({ fw }) => indexed(fw.now() + MINUTE - 1));
    expect(await winner()).toBe('a');
    await fw.report(indexed(orders[0].exclusiveUntil));
    expect(await winner()).toBe('b');
  });

  test('reaches a busy solver whose chain is always read three minutes behind', async () => {
    const { fw, a, winner } = await withOverdue(0);
    const winners = [];
    for (let minute = 0; minute < 7; minute++) {
      const orders = repeat(20, (i) => a.open(ARBITRUM, { at: fw.now() - 20 + i }));
      await fw.report(orders, { type: 'chain.indexed', chain: ARBITRUM, at: fw.now() - 3 * MINUTE });
      winners.push(await winner());
      await fw.wait(MINUTE);
    }
    expect([winners.slice(0, 4), winners.slice(5)]).toEqual([repeat(4, () => 'a'), ['b', 'b']]);
  });

  test.each([ARBITRUM, undefined])('needs only one on a trial of the scope %s', async (chain) => {
    const { fw, a, winner } = await withOverdue(0);
    await fw.admin('POST', '/solvers/a/pauses', { chain, seconds: 60, note: 'trying' });
    await fw.wait(MINUTE);
    await fw.report(a.open());
    await fw.wait(2 * MINUTE);
    expect(await winner()).toBe('b');
  });
});

describe('no halt is declared', () => {
  test.each([
    ['oldest', (fills) => fills],
    ['newest', (fills) => fills.toReversed()],
  ])('when fills were only reported late, %s first', async (_, inOrder) => {
    const { fw, a, b, reasons, incidents } = await start();
    const fills = [];
    const lost = a.open();
    await fw.report(lost);
    for (let i = 0; i < 20; i++) {
      const solver = i % 2 ? a : b;
      const order = solver.open();
      await fw.report(order);
      fills.push(solver.fill(order, { at: order.at + 5 }));
      await fw.wait(3 * MINUTE);
    }
    for (const fill of inOrder(fills)) await fw.report(fill);
    await fw.wait(15 * MINUTE);
    expect([await reasons(lost), await incidents()]).toEqual([['not_filled'], []]);
  });

  test('when one of the two had not been filling', async () => {
    const { fw, a, b, blackout, incidents } = await start();
    await fw.report(b.filled(50), b.missed(3));
    await fw.wait(MINUTE);
    await blackout();
    await fw.report(a.filled(1));
    await fw.wait(5 * MINUTE);
    expect(await incidents()).toEqual([]);
  });

  test('for the fourth time in a day, which raises the alarm', async () => {
    const { fw, a, b, blackout, incidents } = await start();
    async function halt() {
      await fw.wait(15 * MINUTE);
      await blackout();
      await fw.report(a.filled(1), b.filled(1));
      await fw.wait(MINUTE);
      return [(await incidents()).length, fw.metrics.HaltsNotDeclared?.length ?? 0];
    }
    expect([await halt(), await halt(), await halt(), await halt()]).toEqual([
      [1, 0],
      [2, 0],
      [3, 0],
      [3, 1],
    ]);
    await fw.wait(DAY);
    expect(await halt()).toEqual([4, 1]);
  });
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
