import { createHash } from 'node:crypto';
import * as z from 'zod';
import { SECOND } from '../rules/time.ts';
import type { KeyOf } from './key-pattern.ts';
import type { Stored } from './stored.ts';
import { type Item, type Key, keyText } from './table.ts';
import { rememberUnknown, restoreUnknown } from './unknown-fields.ts';

/**
 * Turns an item's data of one version into that of the next. It must leave newer data as they are: older code, which
 * may rewrite the item, keeps the new fields and writes its own version, so the same upgrade can meet the item again.
 */
export type Upgrade = (data: Record<string, unknown>) => Record<string, unknown>;

/** A place in an index. Sort keys are printable ASCII. */
export interface IndexPlace {
  partition: string;
  sort: string;
}

/**
 * What follows when an item of a kind cannot be read. The alarm always rings. Unless the kind says otherwise, reading or
 * writing the item fails, and a read of many items leaves it out.
 */
export interface WhenDamaged<Value> {
  /** What reads get in its place. Undefined reads as absent. */
  readsAs?(key: Key, now: number): Value | undefined;
  /** A write does nothing, and leaves the item to be mended; or it takes the item's place, and no mending is needed. */
  writes?: 'skip' | 'replace';
  /** A read of many fails too, since the other items would be taken for all that there are. */
  failsTheRest?: true;
}

/** For a kind that it is safe to do without, so that its damage stops nothing else. */
export const DISPENSABLE: WhenDamaged<never> = { readsAs: () => undefined, writes: 'skip' };

/** One kind of stored thing: where it lives, what it must look like, and where the indexes show it. */
export interface Kind<Value extends Id, Id> {
  key: KeyOf<Id>;
  schema: Stored<Value>;
  /** From version 1 onwards, applied as an item is read. A new optional field needs none. */
  upgrades?: readonly Upgrade[];
  /** Fields that are not stored a second time, since the key spells them. */
  fromKey?(key: Key): Partial<Value>;
  whenDamaged?: WhenDamaged<Value>;
  expiresAt?(value: Value): number | undefined;
  list?(value: Value): IndexPlace | undefined;
  sparse?(value: Value): IndexPlace | undefined;
}

export const versionOf = ({ upgrades = [] }: { upgrades?: readonly Upgrade[] }): number => upgrades.length + 1;

/** An item's name in messages. */
export const nameOf = ({ pk, sk }: Key): string => `${pk} / ${sk}`;

/** A stored item that this version of Fillwatch cannot read. */
export class CorruptItem extends Error {
  readonly key: Key;
  readonly item: string;

  constructor({ pk, sk }: Key, cause: string) {
    super(`The stored item ${pk} / ${sk} cannot be read: ${cause}`);
    this.key = { pk, sk };
    this.item = nameOf(this.key);
  }
}

/** An expired item is absent, whether or not TTL has got round to deleting it. */
export function decode<Value extends Id, Id>(kind: Kind<Value, Id>, item: Item, now: number): Value | undefined {
  if (!Number.isInteger(item.v) || item.v < 1) throw new CorruptItem(item, 'it has no version');
  if (typeof item.rev !== 'number') throw new CorruptItem(item, 'it has no revision');
  if (item.ttl !== undefined && typeof item.ttl !== 'number') throw new CorruptItem(item, 'its expiry is no number');
  if (item.ttl !== undefined && item.ttl * SECOND <= now) return undefined;
  if (Object(item.data) !== item.data || Array.isArray(item.data)) throw new CorruptItem(item, 'its data are no map');
  const data = upgraded(kind, item);
  const parsed = kind.schema.safeParse(data);
  if (!parsed.success) {
    const later = item.v > versionOf(kind) ? `a later Fillwatch wrote it, as version ${item.v}\n` : '';
    throw new CorruptItem(item, later + z.prettifyError(parsed.error));
  }
  if (keyText(kind.key(parsed.data)) !== keyText(item))
    throw new CorruptItem(item, 'its data belong under another key');
  rememberUnknown(data, parsed.data);
  return parsed.data;
}

function upgraded<Value extends Id, Id>({ fromKey, upgrades = [] }: Kind<Value, Id>, item: Item): unknown {
  const data = (fromKey ? Object.assign(fromKey(item), item.data) : item.data) as Record<string, unknown>;
  try {
    return upgrades.slice(item.v - 1).reduce((older, upgrade) => upgrade(older), data);
  } catch (error) {
    throw new CorruptItem(item, `it is not what version ${item.v} stored: ${error}`);
  }
}

/** What a write takes the place of. */
export interface Replaced {
  item: Item;
  value: unknown;
}

export function encode<Value extends Id, Id>(
  kind: Kind<Value, Id>,
  value: Value,
  rev: number,
  replaced?: Replaced,
): Item {
  const key = kind.key(value);
  const data = z.encode(kind.schema, value) as Record<string, unknown>;
  restoreUnknown(value, data, replaced?.value);
  for (const field of Object.keys(kind.fromKey?.(key) ?? {})) data[field] = undefined;
  const [expiresAt, list, sparse] = [kind.expiresAt?.(value), kind.list?.(value), kind.sparse?.(value)];
  return {
    ...(replaced && attributesOfLaterVersions(kind, replaced.item)),
    ...key,
    v: versionOf(kind),
    rev,
    data,
    ...(expiresAt !== undefined && { ttl: Math.ceil(expiresAt / SECOND) }),
    ...(list && { listKey: list.partition, listSort: uniqueSort(list.sort, key) }),
    ...(sparse && { sparseKey: sparse.partition, sparseSort: uniqueSort(sparse.sort, key) }),
  };
}

/** The attributes that only a later version writes, such as a place in an index that this kind does not use yet. */
function attributesOfLaterVersions<Value extends Id, Id>(kind: Kind<Value, Id>, item: Item): Partial<Item> {
  const { ttl, listKey, listSort, sparseKey, sparseSort, ...others } = item;
  return {
    ...others,
    ...(!kind.expiresAt && ttl !== undefined && { ttl }),
    ...(!kind.list && listKey !== undefined && { listKey, listSort }),
    ...(!kind.sparse && sparseKey !== undefined && { sparseKey, sparseSort }),
  };
}

/** No two items share a sort key in an index, so the sort key alone serves as a cursor. */
export const uniqueSort = (sort: string, key: Key): string =>
  `${sort}#${createHash('sha256').update(keyText(key)).digest('base64url').slice(0, 8)}`;
