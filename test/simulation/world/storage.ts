import { DAY, SECOND } from '../../../shared/rules/time.ts';
import { INDEXES, keyOf, keyText, MAX_ACTIONS, WriteConflict } from '../../../shared/store/table.ts';

/** An incident's second pass comes three minutes after its first, and counts on the index having caught up. */
const LONGEST_INDEX_LAG = 100 * SECOND;

/** What DynamoDB holds: committed items, the transactions still showing through, lagging indexes and TTL. */
export class Storage {
  /** Committed items, by `keyText`. */
  items = new Map();
  /** Called with each commit's changes, and the instant by which every reader sees them all. */
  onCommit = () => {};
  #world;
  #isGuarded;
  /** The keys that each partition of the table has ever held. */
  #partitions = new Map();
  /** For each item of a recent transaction: what it was, when the new version shows, and when the item is free. */
  #inFlight = new Map();
  #indexes = { list: new Map(), sparse: new Map() };
  #indexed = new Map();
  #versions = 0;
  #expiries = new Map();
  #nextExpiry = Number.POSITIVE_INFINITY;

  constructor(world, isGuarded = () => true) {
    this.#world = world;
    this.#isGuarded = isGuarded;
  }

  /** The item as a consistent read sees it now. */
  read(key) {
    this.#deleteExpired();
    const text = keyText(key);
    const flight = this.#inFlight.get(text);
    if (!flight || this.#world.scheduler.now >= flight.showsAt) return this.items.get(text);
    this.#world.note('read saw half a transaction');
    return flight.before;
  }

  /** A partition of the table or of an index, with each entry's sort key. */
  partition(index, name) {
    if (index) {
      const positions = [...(this.#indexes[index].get(name)?.values() ?? [])];
      return positions.map((entry) => ({ sort: entry[INDEXES[index].sort], entry }));
    }
    const keys = [...(this.#partitions.get(name) ?? [])];
    return keys.map((sk) => ({ sort: sk, entry: this.read({ pk: name, sk }) })).filter(({ entry }) => entry);
  }

  /** Commits all of the actions or none, and returns how long it takes until they all show. */
  commit(actions) {
    const { scheduler, chance, faults, note } = this.#world;
    const { now } = scheduler;
    this.#deleteExpired();
    const texts = actions.map((action) => keyText(keyOf(action)));
    if (texts.some((text) => now < this.#inFlight.get(text)?.freeAt)) {
      note('transactions collided');
      throw new WriteConflict('TransactionConflict');
    }
    if (actions.some((action, i) => this.#isGuarded(action) && action.rev !== this.items.get(texts[i])?.rev)) {
      note('guard failed');
      throw new WriteConflict('ConditionalCheckFailed');
    }

    if (actions.length === MAX_ACTIONS) note('transaction was full');
    const duration = chance.between(1, faults.strikes('transaction slow to show') ? 1500 : 10);
    const freeAt = now + duration;
    const changes = [];
    for (const [i, action] of actions.entries()) {
      const before = this.items.get(texts[i]);
      const showsAt = 'check' in action ? now : chance.pick([now, freeAt, chance.between(now, freeAt)]);
      this.#inFlight.set(texts[i], { before, showsAt, freeAt });
      if ('check' in action) continue;
      const { pk, sk } = keyOf(action);
      const after = action.put && JSON.parse(JSON.stringify(action.put));
      this.#store({ pk, sk }, after);
      changes.push({ pk, sk, before, after });
    }
    this.onCommit(changes, freeAt);
    return duration;
  }

  #store(key, item) {
    const { scheduler, chance, faults } = this.#world;
    const text = keyText(key);
    if (item) this.items.set(text, item);
    else this.items.delete(text);
    this.#partitions.set(key.pk, (this.#partitions.get(key.pk) ?? new Set()).add(key.sk));

    this.#expiries.delete(text);
    if (item?.ttl !== undefined) {
      const at = item.ttl * SECOND + (faults.strikes('TTL days late') ? chance.between(DAY, 5 * DAY) : 0);
      this.#expiries.set(text, at);
      this.#nextExpiry = Math.min(this.#nextExpiry, at);
    }

    const version = ++this.#versions;
    const index = () => this.#index(text, item, version);
    const isIndexed = item?.listKey ?? item?.sparseKey ?? this.#indexed.get(text)?.item?.sparseKey;
    if (isIndexed && faults.strikes('index lags')) scheduler.after(chance.between(1, LONGEST_INDEX_LAG), index);
    else index();
  }

  #index(text, item, version) {
    const shown = this.#indexed.get(text);
    if (shown?.version > version) return;
    this.#indexed.set(text, { item, version });
    for (const [index, { partition, sort }] of Object.entries(INDEXES)) {
      const partitions = this.#indexes[index];
      partitions.get(shown?.item?.[partition])?.delete(text);
      const name = item?.[partition];
      if (name === undefined) continue;
      const position = { pk: item.pk, sk: item.sk, [partition]: name, [sort]: item[sort] };
      partitions.set(name, (partitions.get(name) ?? new Map()).set(text, position));
    }
  }

  #deleteExpired() {
    const { scheduler, note } = this.#world;
    if (scheduler.now < this.#nextExpiry) return;
    for (const [text, at] of this.#expiries) {
      if (at > scheduler.now) continue;
      note('TTL deleted an item');
      this.#store(this.items.get(text), undefined);
    }
    this.#nextExpiry = Math.min(...this.#expiries.values());
  }
}
