import { unavailable } from '../errors.ts';
import { FOREVER, sortable } from '../rules/time.ts';
import { readStored, readValue, unlessDamaged } from './damage.ts';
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

/** The values of many items. One whose read fails is left out, so that it does not hide the others. */
export function readValues<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  items: readonly (Item | undefined)[],
): Value[] {
  return items.flatMap((item) => {
    const read = () => readValue(store, kind, item);
    return (kind.whenDamaged?.failsTheRest ? read() : unlessDamaged(read)) ?? [];
  });
}

/** Those of these items that exist, in any order. */
export async function getAll<Value extends Id, Id>(
  store: Store,
  kind: Kind<Value, Id>,
  ids: readonly NoInfer<Id>[],
): Promise<Value[]> {
  const items = await getItems(store, ids.map(kind.key));
  return readValues(store, kind, [...items.values()]);
}

export async function getOne<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, id: Id) {
  return readValue(store, kind, await getItem(store, kind.key(id)));
}

/** Throws on a damaged item, whatever its kind reads as: for a sweep, which postpones it, and the check, which names it. */
export const getStored = async <Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, key: Key) =>
  readStored(store, kind, await getItem(store, key));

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

/** Everything in a range that is small by its nature, such as one solver's scopes. */
export async function getRange<Value extends Id, Id>(store: Store, kind: Kind<Value, Id>, range: Scan) {
  const positions = await scan(store, range, Number.POSITIVE_INFINITY);
  return readValues(store, kind, await itemsAt(store, range.index, positions));
}
