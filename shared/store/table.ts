export interface Key {
  pk: string;
  sk: string;
}

/** `list` holds things by owner and time. `sparse` holds the few that are in some state: due, missed, excused. */
export const INDEXES = {
  list: { partition: 'listKey', sort: 'listSort' },
  sparse: { partition: 'sparseKey', sort: 'sparseSort' },
} as const;
export type IndexName = keyof typeof INDEXES;

export const TTL_ATTRIBUTE = 'ttl';

/** A key and its places in the indexes, which is all that an index holds. */
export interface Position extends Key {
  listKey?: string;
  listSort?: string;
  sparseKey?: string;
  sparseSort?: string;
}

export interface Item extends Position {
  /** The format version. */
  v: number;
  /** Drawn anew on every write. A counter would repeat itself once an item was deleted and made again. */
  rev: number;
  /** Unix seconds. */
  ttl?: number;
  data: unknown;
}

/** Undefined for an item that is absent, and null for a damaged one whose revision is no number. */
export type Revision = number | null | undefined;

export const revisionOf = (item: Item | undefined): Revision =>
  item && (typeof item.rev === 'number' ? item.rev : null);

/** Every action is guarded by the revision that was read. */
export type Action = { rev: Revision } & ({ put: Item } | { delete: Key } | { check: Key });

export interface KeyRange {
  partition: string;
  /** Bounds on the sort key, both included. `from` must not be after `to`. */
  from: string;
  to: string;
  descending?: boolean;
}

export interface Query extends KeyRange {
  /** Absent: the table itself, read consistently. An index may lag. */
  index?: IndexName;
  limit: number;
  after?: Position;
}

export const MAX_KEYS = 100;
export const MAX_ACTIONS = 100;

/** The part of DynamoDB that Fillwatch uses. A call that cannot be served just now rejects with a 503 refusal. */
export interface Table {
  /** Reads up to MAX_KEYS distinct keys consistently, in any order. It may see a transaction half applied. */
  get(keys: readonly Key[]): Promise<{ items: Item[]; unprocessed: Key[] }>;
  /** A page may be short, or empty, and still have a `next`. The table gives whole items, an index positions. */
  query(query: Query): Promise<{ items: (Item | Position)[]; next?: Position }>;
  /** Applies up to MAX_ACTIONS, one to an item, or none of them. */
  write(actions: readonly Action[]): Promise<void>;
}

/** A write was cancelled, by a failed guard, a rival or throttling, and stored nothing. */
export class WriteConflict extends Error {}

export const keyOf = (action: Action): Key =>
  'put' in action ? action.put : 'check' in action ? action.check : action.delete;

export const keyText = ({ pk, sk }: Key): string => `${pk}\u0000${sk}`;
