import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { MemoryLevel } from 'memory-level';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { CorruptItem, decode } from '../../../shared/store/kind.ts';
import { accounts } from '../../../shared/store/kinds/accounts.ts';
import { LevelTable } from '../../../shared/store/level-table.ts';
import { getOne } from '../../../shared/store/read.ts';
import { transact } from '../../../shared/store/transact.ts';
import { contextOn } from '../../support/context.ts';

// One kind of item as three releases in a row know it.
const KEY = { pk: 'shelf', sk: '-' };
const book = z.object({ title: z.string() });
const first = { key: () => KEY, schema: z.object({ books: z.array(book), lent: book.optional() }) };
const second = {
  ...first,
  schema: first.schema.extend({ room: z.number() }),
  upgrades: [(data) => ({ room: 10 - data.books.length, ...data })],
};
const shelved = book.extend({ pages: z.number().optional() });
const third = {
  ...first,
  schema: second.schema.extend({ books: z.array(shelved), lent: shelved.optional(), isFull: z.boolean() }),
  upgrades: [...second.upgrades, (data) => ({ isFull: data.room === 0, ...data })],
  list: () => ({ partition: 'shelves', sort: 'a' }),
};

function newTable() {
  const { context } = contextOn(new LevelTable(new MemoryLevel()));
  return {
    read: (kind) => getOne(context, kind, {}),
    write: (kind, change) => transact(context, (tx) => tx.put(kind, change(tx.get(kind, {})))),
    item: async () => (await context.table.get([KEY])).items[0],
  };
}

test('an item is upgraded through two versions as it is read, and stored so by its next write', async () => {
  const { read, write, item } = newTable();
  await write(first, () => ({ books: [{ title: 'a' }] }));
  expect(await read(second)).toEqual({ books: [{ title: 'a' }], room: 9 });
  expect(await read(third)).toEqual({ books: [{ title: 'a' }], room: 9, isFull: false });
  expect(await item()).toMatchObject({ v: 1 });
  await write(third, (shelf) => ({ ...shelf }));
  expect(await item()).toMatchObject({ v: 3, data: { room: 9, isFull: false } });
});

test('older code that rewrites a newer item keeps every field that it does not know, with its own object', async () => {
  const { read, write, item } = newTable();
  const books = [1, 2, 3].map((pages) => ({ title: `book ${pages}`, pages }));
  await write(third, () => ({ books, room: 0, isFull: true }));
  expect(JSON.stringify(await read(first))).not.toMatch(/pages|room|isFull/);

  await write(first, ({ books: [one, two, three] }) => ({
    books: [{ title: 'new' }, { ...three, title: 'renamed' }, two],
    lent: one,
  }));
  expect(await read(third)).toEqual({
    books: [{ title: 'new' }, { title: 'renamed', pages: 3 }, books[1]],
    lent: books[0],
    room: 0,
    isFull: true,
  });
  expect(await item()).toMatchObject({ listKey: 'shelves' });
});

test('an item that an upgrade cannot take is corrupt', () => {
  expect(() => decode(third, { ...KEY, v: 1, rev: 1, data: {} }, 0)).toThrow(CorruptItem);
});

test("a stored override is not judged by the API's present ranges", () => {
  const data = { solverId: 'a', createdAt: 0, policy: { pauses: { missesInARow: 500 } } };
  expect(decode(accounts, { ...accounts.key(data), v: 1, rev: 1, data }, 0)).toEqual(data);
});

test('the compiler refuses a schema that differs from its type', () => {
  const folder = mkdtempSync(join(tmpdir(), 'fillwatch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const schema = `stored(z.object({ list: z.array(z.object({ a: z.enum(['x']), b: z.int().optional() })) }))`;
  const types = [
    `{ a: 'x'; b?: number }`,
    `{ a: 'x'; b?: number; c?: number }`,
    `{ a: 'x' }`,
    `{ a: 'x' | 'y'; b?: number }`,
  ];
  const lines = [
    `import * as z from 'zod';`,
    `import { type Stored, stored } from '${resolve('shared/store/stored.ts')}';`,
    ...types.map((type, i) => `export const kind${i}: Stored<{ list: readonly ${type}[] }> = ${schema};`),
  ];
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(join(folder, 'drift.mts'), lines.join('\n'));
  const compilerOptions = { rewriteRelativeImportExtensions: false, allowImportingTsExtensions: true };
  const config = { extends: resolve('tsconfig.json'), compilerOptions, include: ['drift.mts'] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  let output = '';
  try {
    execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder], { encoding: 'utf8' });
  } catch (error) {
    output = error.stdout;
  }
  expect([...output.matchAll(/\((\d+),\d+\): error/g)].map(([, line]) => types[line - 3])).toEqual(types.slice(1));
});
