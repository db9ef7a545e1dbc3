import { unavailable } from '../errors.ts';
import { FOREVER, sortable } from '../rules/time.ts';
import { readable, readValue } from './damage.ts';
import type { Kind } from './kind.ts';
import { backOff, type Store } from './store.ts';
import {
  INDEXES,
  type IndexName,
  type Item,
  type Key,
  type KeyRange,
  keyText,
  MAX_KEYS,
  type Position,
} from './table.ts';

const UNPROCESSED_ATTEMPTS = 8;
const LARGEST_LIMIT = 2 ** 31 - 1;

/** Reads any number of keys consistently, in one round trip unless the table holds some back. */
export async function getItems(store: Store, keys: readonly Key[]): Promise<Map<string, Item>> {
  const distinct = [...new Map(keys.map(({ pk, sk }) => [keyText({ pk, sk }), { pk, sk }])).values()];
  const found = new Map<string, Item>();
  const getBatch = async (batch: readonly Key[], attempt: number): Promise<void> => {
    const { items, unprocessed } = await store.table.get(batch);
    for (const item of items) found.set(keyText(item), item);
    if (unprocessed.length === 0) return;
    if (attempt >= UNPROCESSED_ATTEMPTS) throw unavailable(new Error('The table keeps leaving keys unprocessed'));
    await backOff(store, attempt);
    return getBatch(unprocessed, attempt + 1);
  };
  const batches = Array.from({ length: Math.ceil(distinct.length / MAX_KEYS) }, (_, i) =>
    distinct.slice(i * MAX_KEYS, (i + 1) * MAX_KEYS),
  );
  await Promise.all(batches.map((batch) => getBatch(batch, 0)));
  return found;
}

export const getItem = async (store: Store, key: Key) => (await getItems(store, [key])).get(keyText(key));

/** The values at these keys, in their order; undefined where there is none. */
export async function getAll<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  keys: readonly Key[],
): Promise<(Value | undefined)[]> {
  const items = await getItems(store, keys);
  return keys.map((key) => readValue(store, kind, items.get(keyText(key))));
}

export async function getOne<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, id: Id) {
  return readValue(store, kind, await getItem(store, kind.key(id)));
}

/** Sort keys are printable ASCII, so these two enclose them all. */
const FIRST = ' ';
const LAST = '\u007f';

export const within = (partition: string, prefix = ''): KeyRange => ({
  partition,
  from: prefix || FIRST,
  to: prefix + LAST,
});

/** The entries of an index whose sort keys begin with an instant from `from` to `to`, both included. */
export const during = (index: IndexName, partition: string, from: number, to = FOREVER): Scan => ({
  index,
  partition,
  from: sortable(from),
  to: sortable(to) + LAST,
});

export const inIndex = (index: IndexName, partition: string): Scan => ({ ...within(partition), index });

export interface Scan extends KeyRange {
  index?: IndexName;
  /** The sort key of the last entry already seen. */
  cursor?: string;
}

export const sortKeyOf = (position: Position, index: IndexName | undefined): string =>
  (index ? position[INDEXES[index].sort] : position.sk) ?? '';

/** Up to `limit` entries of a range. Fewer means that there are no more. */
export async function scan(store: Store, { cursor, ...range }: Scan, limit: number): Promise<Position[]> {
  if (cursor !== undefined && range.descending && cursor < range.to) range.to = cursor;
  if (cursor !== undefined && !range.descending && cursor > range.from) range.from = cursor;
  if (range.from > range.to) return [];

  const found: Position[] = [];
  let after: Position | undefined;
  do {
    // Bounds are inclusive, so the entry at the cursor comes back and is dropped.
    const wanted = Math.min(limit - found.length + Number(cursor !== undefined), LARGEST_LIMIT);
    const page = await store.table.query({ ...range, limit: wanted, after });
    for (const position of page.items) if (sortKeyOf(position, range.index) !== cursor) found.push(position);
    after = page.next;
  } while (after && found.length < limit);
  return found.slice(0, limit);
}

/** The items that a scan's entries stand for. An index holds only keys, so its entries cost a second read. */
export async function itemsAt(
  store: Store,
  index: IndexName | undefined,
  positions: readonly Position[],
): Promise<(Item | undefined)[]> {
  if (!index) return positions as Item[];
  const items = await getItems(store, positions);
  return positions.map((position) => items.get(keyText(position)));
}

const itemsIn = async (store: Store, range: Scan) =>
  itemsAt(store, range.index, await scan(store, range, Number.POSITIVE_INFINITY));

/** Everything in a range that is small by its nature, such as one solver's scopes. One damaged item fails it. */
export async function getRange<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, range: Scan) {
  const values = (await itemsIn(store, range)).map((item) => readValue(store, kind, item));
  return values.filter((value) => value !== undefined);
}

/** The same for a range of things that are independent, such as chains. It leaves out the damaged ones. */
export async function getReadable<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, range: Scan) {
  const values = (await itemsIn(store, range)).map((item) => readable(store, kind, item));
  return values.filter((value) => value !== undefined);
}

/** Those of these items that exist and can be read, in any order. */
export async function getUndamaged<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  ids: readonly NoInfer<Id>[],
): Promise<Value[]> {
  const items = await getItems(store, ids.map(kind.key));
  return [...items.values()].map((item) => readable(store, kind, item)).filter((value) => value !== undefined);
}
