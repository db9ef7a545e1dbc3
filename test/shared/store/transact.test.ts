import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { CorruptItem } from '../../../shared/store/kind.ts';
import { getOne } from '../../../shared/store/read.ts';
import { WriteConflict } from '../../../shared/store/table.ts';
import { transact, transactAll } from '../../../shared/store/transact.ts';
import { repeat } from '../../support/events.ts';
import { memoryStorage } from '../../support/tables.ts';

const counters = {
  key: ({ name }) => ({ pk: name, sk: '-' }),
  schema: z.object({ name: z.string(), value: z.int(), until: z.int().optional() }),
  expiresAt: ({ until }) => until,
};
const bump = (tx, name) => tx.put(counters, { name, value: (tx.get(counters, { name })?.value ?? 0) + 1 });

/** Sleeping takes no real time. */
async function newStore() {
  const { table } = await memoryStorage();
  let at = 0;
  const clock = {
    now: () => at,
    elapsed: () => at,
    async sleep(ms) {
      at += ms;
    },
  };
  const store = { table, clock, random: Math.random, metrics: { add() {} }, log: { error() {} } };
  return {
    store,
    table,
    write: table.write.bind(table),
    count: async (name) => (await getOne(store, counters, { name }))?.value,
  };
}

test('simultaneous transactions lose no update, and each effect runs once', async () => {
  const { store, count } = await newStore();
  const effect = vi.fn();
  await Promise.all(repeat(12, () => transact(store, (tx) => [bump(tx, 'a'), tx.afterCommit(effect)])));
  expect([await count('a'), effect.mock.calls.length]).toEqual([12, 12]);
});

test.each([
  ['get', 1],
  ['peek', 0],
])('when what a task read by %s changes under it, it copies %i', async (read, copied) => {
  const { store, table, count } = await newStore();
  const write = table.write.bind(table);
  vi.spyOn(table, 'write').mockImplementationOnce(async (actions) => {
    await transact(store, (tx) => bump(tx, 'source'));
    return write(actions);
  });
  await transact(store, (tx) =>
    tx.put(counters, { name: 'copy', value: tx[read](counters, { name: 'source' })?.value ?? 0 }),
  );
  expect(await count('copy')).toBe(copied);
});

test('tasks that share an item go in order, in as few transactions as fit', async () => {
  const { store, table, count } = await newStore();
  const write = vi.spyOn(table, 'write');
  const task = (i) => (tx) =>
    [bump(tx, `own${i}`), bump(tx, 'shared'), tx.get(counters, { name: 'shared' }).value].at(-1);
  const results = await transactAll(store, repeat(150, task));
  expect(results.map(({ value }) => value)).toEqual(repeat(150, (i) => i + 1));
  expect(write.mock.calls.map(([actions]) => actions.length)).toEqual([100, 52]);
  expect(await count('shared')).toBe(150);
});

test('endless conflict over one item ends in a 503, and holds up no other lane', async () => {
  const { store, table, write, count } = await newStore();
  table.write = (actions) =>
    actions.some(({ put }) => put.pk === 'hot') ? Promise.reject(new WriteConflict()) : write(actions);
  const results = await transactAll(
    store,
    ['hot', 'calm'].map((name) => (tx) => [bump(tx, name), bump(tx, `${name} order`)]),
  );
  expect(results).toMatchObject([{ reason: { status: 503 } }, { status: 'fulfilled' }]);
  expect([await count('hot order'), await count('calm order')]).toEqual([undefined, 1]);
  expect(store.clock.elapsed()).toBeGreaterThanOrEqual(20_000);
});

test('an invalid value is a fault, unless it came of reading on both sides of a rival commit', async () => {
  const { store, table, count } = await newStore();
  const halfTheGap = (tx) => {
    const first = tx.get(counters, { name: 'a' });
    const gap = first ? tx.get(counters, { name: 'b' })?.value - first.value : 0;
    tx.put(counters, { name: 'gap', value: gap / 2 });
  };
  const bumpBoth = () => transact(store, (tx) => [bump(tx, 'a'), bump(tx, 'b')]);
  await bumpBoth();
  const get = table.get.bind(table);
  vi.spyOn(table, 'get').mockImplementationOnce((keys) => get(keys).finally(bumpBoth));
  await transact(store, halfTheGap);
  expect(await count('gap')).toBe(0);

  await transact(store, (tx) => bump(tx, 'b'));
  await expect(transact(store, halfTheGap)).rejects.toThrow('expected int');
});

test('a task that throws writes nothing, and the others go on', async () => {
  const { store, count } = await newStore();
  const failing = (tx) => {
    bump(tx, 'a');
    throw new Error('no');
  };
  const results = await transactAll(store, [(tx) => bump(tx, 'a'), failing, (tx) => bump(tx, 'a')]);
  expect([results.map(({ status }) => status), await count('a')]).toEqual([['fulfilled', 'rejected', 'fulfilled'], 2]);
});

test('an expired item is absent before TTL deletes it, and can be replaced', async () => {
  const { store, count } = await newStore();
  await transact(store, (tx) => tx.put(counters, { name: 'a', value: 7, until: 5000 }));
  await store.clock.sleep(5000);
  expect(await count('a')).toBeUndefined();
  await transact(store, (tx) => bump(tx, 'a'));
  expect(await count('a')).toBe(1);
});

test.each([
  ['a later version that does not fit', { v: 2, data: { name: 'a', total: 1 } }],
  ['no version', { data: { name: 'a', value: 1 } }],
  ['the wrong shape', { v: 1, data: { name: 'a', value: 'one' } }],
  ['no contents', { v: 1 }],
])('an item of %s is a loud error, and is not overwritten', async (_, fields) => {
  const { store, table } = await newStore();
  const item = { pk: 'a', sk: '-', rev: 1, ...fields };
  await table.write([{ put: item, rev: undefined }]);
  await expect(transact(store, (tx) => bump(tx, 'a'))).rejects.toThrow(CorruptItem);
  expect((await table.get([{ pk: 'a', sk: '-' }])).items).toEqual([item]);
});
