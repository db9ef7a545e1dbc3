import { MemoryLevel } from 'memory-level';
import { expect, test, vi } from 'vitest';
import { sortable } from '../../../../shared/rules/time.ts';
import { uniqueSort } from '../../../../shared/store/kind.ts';
import { tableFormats } from '../../../../shared/store/kinds/format.ts';
import { orderIdOf, orders } from '../../../../shared/store/kinds/orders.ts';
import { LevelTable } from '../../../../shared/store/level-table.ts';
import { judgeQueueOf } from '../../../../shared/store/queues.ts';
import { getAll, getOne } from '../../../../shared/store/read.ts';
import { transact } from '../../../../shared/store/transact.ts';
import { readStandings } from '../../../../shared/usecases/restrictions.ts';
import { sweep } from '../../../../shared/usecases/sweep/sweep.ts';
import { nextUpgradeAt, upgradeTable } from '../../../../shared/usecases/upgrade/upgrade.ts';
import { contextOn } from '../../../support/context.ts';
import { ARBITRUM, BASE, DAY, MINUTE, repeat } from '../../../support/events.ts';

const NOW = Date.UTC(2027, 0, 4, 12);
const OPENED = NOW - 20 * MINUTE * 1000;
const SOLANA = 'solana:1151111081099710';
const ACROSS = 'eip155:34268394551451';

/** Where an earlier release left a pending order, and what it had noted on it. */
const OVERDUE = { chain: ARBITRUM, queue: judgeQueueOf, fields: { overdueAt: OPENED + 180_000 } };
const AWAITS_INDEXER = { chain: ACROSS, queue: () => `held#${ACROSS}`, fields: { ...OVERDUE.fields, heldBy: ACROSS } };
const heldOn = (chain) => ({
  chain,
  queue: () => `held#blackout#${chain}`,
  fields: { ...OVERDUE.fields, blackout: { chain } },
});
const of010 = (wait) => ({ ...wait, fields: { ...wait.fields, overdueAt: undefined } });

const item = (pk, sk, data, places) => ({ pk, sk, v: 1, rev: 1, data, ...places });

/** The items of solvers that have `count` orders in each of these waits, as 0.1.0 and 0.2.0 wrote them. */
function itemsOf(solverIds, count, waits) {
  return solverIds.flatMap((solverId) => {
    const pk = `solver#${solverId}`;
    const scope = (key, nextNumber) =>
      item(pk, `scope#${key}`, {
        ...{ solverId, key, nextNumber, lastCountedAt: OPENED, restart: { at: 0, number: 1 } },
        recent: { keptFrom: 0, steps: [OPENED, 60_000, nextNumber - 1, 0, 0] },
        ...{ runs: [{ first: 1, misses: [] }], pauseCount: 0, ended: [] },
      });
    const order = ({ chain, queue, fields }, number, inChain) => {
      const terms = { solverId, windowEndsAt: OPENED + 90_000, waitEndsAt: OPENED + 690_000, dueAt: OPENED + 750_000 };
      const key = orders.key({ orderId: `${solverId}-${number}` });
      const data = {
        opening: { at: OPENED, recordedAt: OPENED, originChain: 'eip155:1', fillDeadline: NOW, outputs: [{ chain }] },
        entries: [number, inChain].map((number) => ({ number, step: OPENED })),
        ...{ fills: [], terms, verdict: { outcome: 'pending', reason: 'waiting' }, ...fields },
      };
      return item(key.pk, key.sk, data, {
        sparseKey: queue(solverId),
        sparseSort: uniqueSort(sortable(terms.dueAt), key),
      });
    };
    return [
      item(pk, 'account', { solverId, createdAt: 0 }, { listKey: 'solvers', listSort: `${sortable(0)}#${solverId}` }),
      scope('solver', waits.length * count + 1),
      ...waits.map(({ chain }) => scope(chain, count + 1)),
      ...waits.flatMap((wait, w) => repeat(count, (i) => order(wait, w * count + i + 1, i + 1))),
    ];
  });
}

const PROGRESS = item('chains', ACROSS, { chain: ACROSS, indexedTo: NOW, reportedAt: NOW });
const MARKERS = {
  '0.1.0': [],
  '0.2.0': [item('last-looks-copied', '-', { copiedAt: 0 })],
  // Its upgrade said that it was done, whatever it had stranded.
  '0.3.0': [{ ...item('last-looks-copied', '-', { format: 3 }), v: 2 }],
};
const WAITS = {
  '0.1.0': [OVERDUE, AWAITS_INDEXER].map(of010),
  '0.2.0': [OVERDUE, AWAITS_INDEXER, heldOn(BASE)],
  '0.3.0': [AWAITS_INDEXER, heldOn(BASE)],
};

/** A table on which time passes only by `latency` with each call, as deadlines see it. */
async function open(items, latency = 0) {
  const stored = new LevelTable(new MemoryLevel());
  const state = { elapsed: 0, writes: 0, failsFrom: Number.POSITIVE_INFINITY, orderIds: [] };
  const slowly = (name) => async (argument) => {
    state.elapsed += latency;
    if (name === 'write' && state.writes++ >= state.failsFrom) throw new Error('The process has crashed');
    return stored[name](argument);
  };
  const run = contextOn({ get: slowly('get'), query: slowly('query'), write: slowly('write') }, { at: NOW });
  const { context } = run;
  Object.assign(context.clock, { elapsed: () => state.elapsed, sleep: async () => {} });
  async function store(more) {
    for (let i = 0; i < more.length; i += 100)
      await stored.write(more.slice(i, i + 100).map((put) => ({ put, rev: undefined })));
    state.orderIds.push(
      ...more.filter(({ pk }) => pk.startsWith('order#')).map((key) => ({ orderId: orderIdOf(key) })),
    );
  }
  await store(items);
  async function pending() {
    const all = await getAll({ ...context, table: stored }, orders, state.orderIds);
    return all.filter(({ verdict }) => verdict.outcome === 'pending').length;
  }
  async function sweepOnce() {
    context.clock.at += MINUTE * 1000;
    await sweep(context);
  }
  return { ...run, state, store, pending, sweepOnce, marker: () => getOne(context, tableFormats, {}) };
}

const solversNamed = (name, count) => repeat(count, (i) => `${name}${i}`);

test.for([
  ['0.1.0', 80, 10],
  ['0.2.0', 60, 45],
  ['0.3.0', 60, 10],
])('from %s, sweeps that run out of time save their place, and go on judging', async ([release, solvers, count]) => {
  const items = [...MARKERS[release], PROGRESS, ...itemsOf(solversNamed('s', solvers), count, WAITS[release])];
  const { context, state, pending, sweepOnce, marker } = await open(items, 25);
  const left = [await pending()];
  const places = new Set();
  do {
    const startedAt = state.elapsed;
    await sweepOnce();
    expect(state.elapsed - startedAt).toBeLessThan(60_000);
    const { steps } = await marker();
    if (steps) expect(places).not.toContain(JSON.stringify(steps));
    if (steps) places.add(JSON.stringify(steps));
    if (left.length === 1 || !steps) left.push(await pending());
  } while (left.at(-1) > 0 && context.clock.now() < NOW + 30 * MINUTE * 1000);

  expect([places.size > 0, left.at(-1)]).toEqual([true, 0]);
  // The overdue orders need nothing from the upgrade, so the first sweep judges some while it is unfinished.
  if (WAITS[release].some(({ chain }) => chain === ARBITRUM)) expect(left[1]).toBeLessThan(left[0]);
});

test.for(Object.keys(MARKERS))('from %s, a crash at any write strands no order', async (release) => {
  const items = [
    ...MARKERS[release],
    PROGRESS,
    ...itemsOf(['a', 'b'], 2, [...WAITS[release], heldOn('solana:devnet')]),
  ];
  const whole = await open(items);
  await upgradeTable(whole.context);
  expect(whole.state.writes).toBeGreaterThan(5);

  for (let failsFrom = 0; failsFrom < whole.state.writes; failsFrom++) {
    const { context, state, pending, sweepOnce } = await open(items);
    state.failsFrom = failsFrom;
    await expect(upgradeTable(context)).rejects.toThrow('crashed');
    state.failsFrom = Number.POSITIVE_INFINITY;
    await sweepOnce();
    expect([failsFrom, await pending()]).toEqual([failsFrom, 0]);
  }
});

test.for([
  ['0.1.0', 'just after the upgrade', 0],
  ['0.2.0', 'just after the upgrade', 0],
  ['0.2.0', 'in a rollback of three days', 3 * DAY],
])('what %s holds %s is judged', async ([release, , absence]) => {
  const { context, store, pending, wait } = await open([
    ...MARKERS[release],
    PROGRESS,
    ...itemsOf(['a'], 1, WAITS[release]),
  ]);
  await wait(2 * MINUTE);
  expect(await pending()).toBe(0);

  await store([PROGRESS, ...itemsOf(['b', 'c'], 3, WAITS[release].slice(1))]);
  context.clock.at += absence * 1000;
  await wait(5 * MINUTE);
  const { items } = await context.table.get([PROGRESS, { pk: 'chains', sk: SOLANA }].map(({ pk, sk }) => ({ pk, sk })));
  expect([await pending(), items.map(({ sk }) => sk)]).toEqual([0, [SOLANA]]);
});

test.for(['before the upgrade', 'during a rollback'])('a halt that began %s pauses nobody', async (when) => {
  const { context, store, pending, wait } = await open([...MARKERS['0.2.0'], ...itemsOf(['idle'], 0, [])]);
  if (when === 'during a rollback') await upgradeTable(context);
  await store([PROGRESS, ...itemsOf(['a', 'b'], 5, WAITS['0.2.0'])]);
  context.clock.at += 10 * MINUTE * 1000;
  await wait(2 * MINUTE);
  expect([await pending(), (await readStandings(context)).restrictions.size]).toEqual([0, 0]);
});

test('the rechecks end within a day, and a new table has none', async () => {
  const [old, fresh] = [await open(itemsOf(['a'], 1, [])), await open([])];
  for (const { context } of [old, fresh]) await upgradeTable(context);
  expect([await nextUpgradeAt(old.context), await nextUpgradeAt(fresh.context)]).toEqual([NOW + 300_000, undefined]);
  await old.wait(DAY);
  expect(await nextUpgradeAt(old.context)).toBeUndefined();
});

test("a later release's unfinished upgrade is left to it", async () => {
  const { context } = await open([]);
  await transact(context, (tx) => tx.put(tableFormats, { format: 99, steps: [{ of: 'chains' }] }));
  const write = vi.spyOn(context.table, 'write');
  await upgradeTable(context);
  expect(write).not.toHaveBeenCalled();
});
