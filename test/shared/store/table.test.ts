import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { embeddedStorage } from '../../../cli/local/storage.ts';
import { WriteConflict } from '../../../shared/store/table.ts';
import { repeat } from '../../support/events.ts';
import { memoryStorage, onBothTables } from '../../support/tables.ts';

const key = (sk, pk = 'p') => ({ pk, sk });
const item = (sk, fields) => ({ ...key(sk), v: 1, rev: 1, data: {}, ...fields });
const create = (...items) => items.map((put) => ({ put, rev: undefined }));

async function onDisk() {
  const directory = mkdtempSync(join(tmpdir(), 'fillwatch-table-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return embeddedStorage(directory);
}

function contract(open) {
  async function tableWith(...items) {
    const { table, close } = await open();
    onTestFinished(close);
    if (items.length > 0) await table.write(create(...items));
    return table;
  }
  async function all(table, query) {
    const found = [];
    let after;
    do {
      const page = await table.query({ partition: 'p', from: ' ', to: '~', limit: 2, ...query, after });
      found.push(...page.items);
      after = page.next;
    } while (after);
    return found;
  }
  const sortKeys = async (table, query) => (await all(table, query)).map(({ sk }) => sk);

  test('gives back what was written, less what was undefined', async () => {
    const data = { text: 'żółć 🦊', empty: '', list: [1, -2.5, [true]], big: 2 ** 48, none: null };
    const table = await tableWith(item('a', { data: { ...data, nested: { gone: undefined } } }));
    expect(await table.get([key('a'), key('absent')])).toStrictEqual({
      items: [item('a', { data: { ...data, nested: {} } })],
      unprocessed: [],
    });
  });

  test.each([
    ['creating what exists', { put: item('a'), rev: undefined }],
    ['replacing another revision', { put: item('a'), rev: 2 }],
    ['replacing what is absent', { put: item('b'), rev: 1 }],
    ['deleting another revision', { delete: key('a'), rev: 2 }],
    ['checking another revision', { check: key('a'), rev: 2 }],
    ['checking the absence of what exists', { check: key('a'), rev: undefined }],
  ])('%s is a conflict, and stores nothing', async (_, action) => {
    const table = await tableWith(item('a'));
    await expect(table.write([...create(item('new')), action])).rejects.toThrow(WriteConflict);
    expect(await all(table)).toEqual([item('a')]);
  });

  test('applies puts, deletes and checks together', async () => {
    const table = await tableWith(item('a'), item('b'), item('c'));
    await table.write([
      { put: item('a', { rev: 2 }), rev: 1 },
      { delete: key('b'), rev: 1 },
      { check: key('c'), rev: 1 },
      { check: key('d'), rev: undefined },
    ]);
    expect(await all(table)).toEqual([item('a', { rev: 2 }), item('c')]);
  });

  test('of simultaneous writers one wins', async () => {
    const table = await tableWith(item('a'));
    const results = await Promise.allSettled(
      repeat(8, (i) => table.write([{ put: item('a', { rev: 10 + i }), rev: 1 }])),
    );
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  });

  test('queries one partition between inclusive bounds, either way, across pages', async () => {
    const table = await tableWith(...['a', 'b', 'b#', 'c', 'd', 'd#'].map((sk) => item(sk)), item('c', { pk: 'p2' }));
    expect(await sortKeys(table, { from: 'b', to: 'd' })).toEqual(['b', 'b#', 'c', 'd']);
    expect(await sortKeys(table, { from: 'b', to: 'd', descending: true })).toEqual(['d', 'c', 'b#', 'b']);
  });

  test('an index holds only keys, and follows its items', async () => {
    const indexed = (sk, sparseSort) => item(sk, { sparseKey: 'due', sparseSort });
    const table = await tableWith(
      indexed('a', '3'),
      indexed('b', '1'),
      indexed('c', '2'),
      indexed('d', '4'),
      item('e'),
    );
    const query = { index: 'sparse', partition: 'due', from: '1', to: '3' };
    expect(await sortKeys(table, { ...query, descending: true })).toEqual(['a', 'c', 'b']);
    await table.write([
      { put: indexed('a', '9'), rev: 1 },
      { put: item('b'), rev: 1 },
      { delete: key('d'), rev: 1 },
    ]);
    expect(await all(table, query)).toEqual([{ ...key('c'), sparseKey: 'due', sparseSort: '2' }]);
  });

  test.each([
    ['101 actions', (table) => table.write(create(...repeat(101, (i) => item(`k${i}`))))],
    ['two actions on an item', (table) => table.write(repeat(2, () => ({ check: key('a'), rev: undefined })))],
    ['an item over 400 KB', (table) => table.write(create(item('a', { data: 'x'.repeat(410_000) })))],
    [
      'a transaction over 4 MB',
      (table) => table.write(create(...repeat(11, (i) => item(`k${i}`, { data: 'x'.repeat(400_000) })))),
    ],
    ['an empty key', (table) => table.write(create(item('')))],
    ['a sort key over 1 KB', (table) => table.write(create(item('x'.repeat(1025))))],
    ['101 keys', (table) => table.get(repeat(101, (i) => key(`k${i}`)))],
    ['a key twice', (table) => table.get([key('a'), key('a')])],
  ])('refuses %s as a fault, not as a conflict to retry', async (_, call) => {
    const table = await tableWith();
    await expect(call(table)).rejects.toSatisfy(
      (error) => error instanceof Error && !(error instanceof WriteConflict) && error.status !== 503,
    );
    expect(await all(table)).toEqual([]);
  });

  test('takes exactly 100 actions and 100 keys', async () => {
    const items = repeat(100, (i) => item(`k${i}`));
    const table = await tableWith(...items);
    expect((await table.get(items.map(({ sk }) => key(sk)))).items).toHaveLength(100);
  });
}

onBothTables('the table contract', contract);
describe('the table contract, on disk', () => contract(onDisk));

test('the embedded table deletes expired items, with their index entries', async () => {
  const { table, tidy } = await memoryStorage();
  const expiring = (sk, ttl) => item(sk, { ttl, listKey: 'l', listSort: sk });
  await table.write(create(expiring('old', 50), expiring('fresh', 150), expiring('renewed', 50)));
  await table.write([{ put: expiring('renewed', 200), rev: 1 }]);
  await tidy(100_000);
  for (const query of [{ partition: 'p' }, { index: 'list', partition: 'l' }]) {
    expect((await table.query({ ...query, from: ' ', to: '~', limit: 9 })).items.map(({ sk }) => sk)).toEqual([
      'fresh',
      'renewed',
    ]);
  }
});
