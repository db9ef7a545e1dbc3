import pLimit from 'p-limit';
import { SECOND, sortable } from '../rules/time.ts';
import { checkActions, checkKeys } from './limits.ts';
import {
  type Action,
  INDEXES,
  type IndexName,
  type Item,
  type Key,
  keyOf,
  keyText,
  type Position,
  type Query,
  revisionOf,
  type Table,
  WriteConflict,
} from './table.ts';

/** What is used of `classic-level`, or of `memory-level` in its place. */
interface Level {
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  values(range: { gt?: string; gte?: string; lt: string; reverse?: boolean; limit: number }): {
    all(): Promise<string[]>;
  };
  batch(operations: Operation[], options: { sync: boolean }): Promise<void>;
}
type Operation = { type: 'put'; key: string; value: string } | { type: 'del'; key: string };

const join = (...parts: (string | undefined)[]) => parts.join('\u0000');
const itemKey = (key: Key) => join('item', keyText(key));
const indexKey = (index: IndexName, at: Position) =>
  join(index, at[INDEXES[index].partition], at[INDEXES[index].sort], keyText(at));

/** The embedded table, on LevelDB. Its indexes are further keys, written in the same batch as their item. */
export class LevelTable implements Table {
  readonly #level: Level;
  /** Checking guards and writing is one step, so writers take turns. */
  readonly #inTurn = pLimit(1);

  constructor(level: Level) {
    this.#level = level;
  }

  async get(keys: readonly Key[]) {
    checkKeys(keys);
    return { items: (await this.#read(keys)).filter((item) => item !== undefined), unprocessed: [] };
  }

  async query({ index, partition, from, to, descending = false, limit, after }: Query) {
    const prefix = join(index ?? 'item', partition, '');
    const resume = after && (index ? indexKey(index, after) : itemKey(after));
    // In an index key a zero byte follows the sort key, so a bound that ends in byte 1 includes every entry at `to`.
    const lower = resume && !descending ? { gt: resume } : { gte: prefix + from };
    const upper = { lt: resume && descending ? resume : `${prefix}${to}\u0001` };
    const values = await this.#level.values({ ...lower, ...upper, reverse: descending, limit }).all();
    const items: Position[] = values.map((value) => JSON.parse(value));
    return { items, next: items.length === limit ? items.at(-1) : undefined };
  }

  async write(actions: readonly Action[]) {
    checkActions(actions);
    await this.#inTurn(async () => {
      const stored = await this.#read(actions.map(keyOf));
      if (actions.some((action, i) => action.rev !== revisionOf(stored[i]))) throw new WriteConflict('A guard failed');
      const operations = actions.flatMap((action, i) =>
        'check' in action ? [] : [...removals(stored[i]), ...('put' in action ? puts(action.put) : [])],
      );
      await this.#level.batch(operations, { sync: true });
    });
  }

  /** Does what DynamoDB's TTL does, for up to 10,000 items. */
  async deleteExpired(now: number) {
    await this.#inTurn(async () => {
      const range = { gt: join('ttl', ''), lt: join('ttl', sortable(Math.floor(now / SECOND))), limit: 10_000 };
      const keys: Key[] = (await this.#level.values(range).all()).map((value) => JSON.parse(value));
      if (keys.length > 0) await this.#level.batch((await this.#read(keys)).flatMap(removals), { sync: false });
    });
  }

  async #read(keys: readonly Key[]): Promise<(Item | undefined)[]> {
    const values = await this.#level.getMany(keys.map(itemKey));
    return values.map((value) => (value === undefined ? undefined : JSON.parse(value)));
  }
}

/** Every LevelDB key that an item occupies, with what is kept under it. */
function entriesOf(item: Item): [key: string, value: object][] {
  const { pk, sk, ttl } = item;
  const entries: [string, object][] = [[itemKey(item), item]];
  if (ttl !== undefined) entries.push([join('ttl', sortable(ttl), keyText(item)), { pk, sk }]);
  for (const index of Object.keys(INDEXES) as IndexName[]) {
    const { partition, sort } = INDEXES[index];
    if (item[partition] === undefined) continue;
    entries.push([indexKey(index, item), { pk, sk, [partition]: item[partition], [sort]: item[sort] }]);
  }
  return entries;
}

const puts = (item: Item): Operation[] =>
  entriesOf(item).map(([key, value]) => ({ type: 'put', key, value: JSON.stringify(value) }));

const removals = (item: Item | undefined): Operation[] =>
  item ? entriesOf(item).map(([key]) => ({ type: 'del', key })) : [];
