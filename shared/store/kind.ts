import { createHash } from 'node:crypto';
import * as z from 'zod';
import { SECOND } from '../rules/time.ts';
import { type Item, type Key, keyText } from './table.ts';

export const FORMAT_VERSION = 1;

/** A place in an index. Sort keys are printable ASCII. */
export interface Place {
  partition: string;
  sort: string;
}

/** One kind of stored thing: where it lives, what it must look like, and where the indexes show it. */
export interface Kind<Value extends Id, Id> {
  key(id: Id): Key;
  schema: z.ZodType<Value>;
  /** Fields that are not stored a second time, since the key spells them. */
  fromKey?(key: Key): Partial<Value>;
  expiresAt?(value: Value): number | undefined;
  list?(value: Value): Place | undefined;
  sparse?(value: Value): Place | undefined;
}

/** A stored item that is not what this version of Fillwatch writes. It is never taken for an absent one. */
export class CorruptItem extends Error {
  constructor(key: Key, cause: string) {
    super(`The stored item ${key.pk} / ${key.sk} cannot be read: ${cause}`);
  }
}

/** An expired item is absent, whether or not TTL has got round to deleting it. */
export function decode<Value extends Id, Id>(kind: Kind<Value, Id>, item: Item, now: number): Value | undefined {
  if (item.v !== FORMAT_VERSION) throw new CorruptItem(item, `its format is ${item.v}, not ${FORMAT_VERSION}`);
  if (typeof item.rev !== 'number') throw new CorruptItem(item, 'it has no revision');
  if (item.ttl !== undefined && item.ttl * SECOND <= now) return undefined;
  const parsed = kind.schema.safeParse(kind.fromKey ? Object.assign(kind.fromKey(item), item.data) : item.data);
  if (!parsed.success) throw new CorruptItem(item, z.prettifyError(parsed.error));
  return parsed.data;
}

export function encode<Value extends Id, Id>(kind: Kind<Value, Id>, value: Value, rev: number): Item {
  const key = kind.key(value);
  const data = z.encode(kind.schema, value) as Record<string, unknown>;
  for (const field of Object.keys(kind.fromKey?.(key) ?? {})) data[field] = undefined;
  const [expiresAt, list, sparse] = [kind.expiresAt?.(value), kind.list?.(value), kind.sparse?.(value)];
  return {
    ...key,
    v: FORMAT_VERSION,
    rev,
    data,
    ...(expiresAt !== undefined && { ttl: Math.ceil(expiresAt / SECOND) }),
    ...(list && { listKey: list.partition, listSort: uniqueSort(list.sort, key) }),
    ...(sparse && { sparseKey: sparse.partition, sparseSort: uniqueSort(sparse.sort, key) }),
  };
}

/** No two items share a sort key in an index, so the sort key alone serves as a cursor. */
export const uniqueSort = (sort: string, key: Key): string =>
  `${sort}#${createHash('sha256').update(keyText(key)).digest('base64url').slice(0, 8)}`;
