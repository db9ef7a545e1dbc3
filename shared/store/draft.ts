import { inPlaceOf } from './damage.ts';
import { CorruptItem, decode, encode, type Kind, type Replaced } from './kind.ts';
import { type Item, type Key, keyText, MAX_ACTIONS } from './table.ts';

/** What one task of a transaction can do. Reads are synchronous, and see the writes of the tasks before it. */
export interface Tx {
  readonly now: number;
  get<Value extends Id, Id>(kind: Kind<Value, Id>, id: NoInfer<Id>): Value | undefined;
  /** Reads consistently but sets no guard: for what everybody reads and few change, such as accounts and addresses. */
  peek<Value extends Id, Id>(kind: Kind<Value, Id>, id: NoInfer<Id>): Value | undefined;
  put<Value extends Id, Id>(kind: Kind<Value, Id>, value: NoInfer<Value>): void;
  /** Writes under a key that is known to be new, which saves reading it first. */
  create<Value extends Id, Id>(kind: Kind<Value, Id>, value: NoInfer<Value>): void;
  delete<Value extends Id, Id>(kind: Kind<Value, Id>, id: NoInfer<Id>): void;
  /** Deletes an item that cannot be read, whatever its kind says, so that mending can put another in its place. */
  discardDamaged<Value extends Id, Id>(kind: Kind<Value, Id>, key: Key): Item | undefined;
  /** How many more items the task can guard or write, and still fit one transaction. */
  room(): number;
  /** Runs once the task is durable, and never for an attempt that is thrown away. */
  afterCommit(effect: () => void): void;
}

/** A task may be run many times, so it does nothing but through its `tx`. */
export type Task<Result> = (tx: Tx) => Result;

export interface Write {
  key: Key;
  value: unknown;
  /** Absent for a deletion. */
  encode?(rev: number): Item;
}

/** What a task read, wrote and answered. Maps are by `keyText`. */
export interface Draft<Result> {
  result: PromiseSettledResult<Result>;
  reads: Key[];
  guarded: Map<string, Key>;
  writes: Map<string, Write>;
  effects: (() => void)[];
}

/** The items read so far. `item` is undefined for a key that was found absent. */
export type Loaded = Map<string, { item: Item | undefined; decoded?: { value: unknown }; damage?: CorruptItem }>;

/**
 * Runs tasks one after another, in memory. A key that is not loaded reads as absent and is returned as missing: the
 * caller loads those and drafts again, so no use case has to list beforehand what it will need.
 */
export function draft<Result>(tasks: readonly Task<Result>[], loaded: Loaded, now: number) {
  const missing = new Map<string, Key>();
  const written = new Map<string, Write>();

  /** An item's value, or the error that says why it has none. */
  function stored<Value extends Id, Id>(kind: Kind<Value, Id>, key: Key, text: string): unknown {
    const entry = loaded.get(text);
    if (!entry) missing.set(text, key);
    if (!entry?.item) return undefined;
    try {
      entry.decoded ??= { value: decode(kind, entry.item, now) };
      return entry.decoded.value;
    } catch (error) {
      if (!(error instanceof CorruptItem)) throw error;
      entry.damage = error;
      return error;
    }
  }

  function replacedAt(key: Key): Replaced | undefined {
    const { item, decoded } = loaded.get(keyText(key)) ?? {};
    return item && decoded?.value !== undefined ? { item, value: decoded.value } : undefined;
  }

  const drafts = tasks.map((task): Draft<Result> => {
    const reads: Key[] = [];
    const guarded = new Map<string, Key>();
    const writes = new Map<string, Write>();
    const effects: (() => void)[] = [];
    const write = (entry: Write) => writes.set(keyText(entry.key), entry);
    function look<Value extends Id, Id>(kind: Kind<Value, Id>, key: Key, guard: boolean) {
      const text = keyText(key);
      const pending = writes.get(text) ?? written.get(text);
      // What an earlier task wrote holds only if that task commits, so even a peek at it ties the two together.
      if (pending || guard) guarded.set(text, key);
      if (!pending) reads.push(key);
      return (pending ? pending.value : stored(kind, key, text)) as Value | CorruptItem | undefined;
    }
    function read<Value extends Id, Id>(kind: Kind<Value, Id>, key: Key, guard: boolean) {
      const found = look(kind, key, guard);
      return found instanceof CorruptItem ? inPlaceOf(found, kind, now) : found;
    }
    /** Whether to write `value`: it must differ from the item, and a damaged item's kind must allow it. */
    function shouldWrite<Value extends Id, Id>(kind: Kind<Value, Id>, id: Id, value: Value | undefined) {
      const found = look(kind, kind.key(id), true);
      if (!(found instanceof CorruptItem)) return found !== value;
      if (!kind.whenDamaged?.writes) throw found;
      return kind.whenDamaged.writes === 'replace';
    }
    const tx: Tx = {
      now,
      get: (kind, id) => read(kind, kind.key(id), true),
      peek: (kind, id) => read(kind, kind.key(id), false),
      put(kind, value) {
        if (shouldWrite(kind, value, value)) tx.create(kind, value);
      },
      create(kind, value) {
        const key = kind.key(value);
        write({ key, value, encode: (rev) => encode(kind, value, rev, replacedAt(key)) });
      },
      delete(kind, id) {
        if (shouldWrite(kind, id, undefined)) write({ key: kind.key(id), value: undefined });
      },
      discardDamaged(kind, key) {
        if (!(look(kind, key, true) instanceof CorruptItem)) return undefined;
        const item = loaded.get(keyText(key))?.item;
        loaded.set(keyText(key), { item });
        write({ key, value: undefined });
        return item;
      },
      room: () => MAX_ACTIONS - new Set([...guarded.keys(), ...writes.keys()]).size,
      afterCommit: (effect) => effects.push(effect),
    };
    try {
      const value = task(tx);
      for (const [text, entry] of writes) written.set(text, entry);
      return { result: { status: 'fulfilled', value }, reads, guarded, writes, effects };
    } catch (reason) {
      return { result: { status: 'rejected', reason }, reads, guarded, writes: new Map(), effects: [] };
    }
  });
  return { drafts, missing: [...missing.values()] };
}
