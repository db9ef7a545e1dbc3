import { type MissingFill, wouldPass } from '../contract/failed-events.ts';
import { type Encoded, MOST_BYTES } from './events.ts';

export interface Buffered extends Encoded {
  /** Fillwatch cannot store it for now, and its sender has been told so. */
  isSetAside?: boolean;
  /** It was not taken, and lets the events behind it go first until `until`. Times are `performance.now()`. */
  waiting?: { since: number; until: number; attempts: number };
  /** The chains that a fill may be on, if Fillwatch has said. */
  chains?: readonly string[];
}

/** Beyond this many, lost fills are no longer told apart, and so hold progress back for the rest of the process. */
const LOST_FILLS_KEPT = 100_000;

const asMissing = (fill: Buffered): MissingFill => ({ at: fill.read.at, chains: fill.chains });
const identityOf = (fill: Buffered) => JSON.stringify({ ...fill.read, txHash: undefined });

/** The events that Fillwatch has not stored yet, in the order given, and which of them may go next. */
export class EventBuffer<Entry extends Buffered> {
  /** An event stays here while it is in flight. */
  readonly entries: Entry[] = [];
  bytes = 0;
  readonly #setAside = new Set<Entry>();
  /** Fills that were dropped undelivered, and have not been reported again. */
  readonly #lost = new Map<string, MissingFill>();

  add(entry: Entry): void {
    this.entries.push(entry);
    this.bytes += entry.bytes;
  }

  /** Gives those of them that were still here. */
  remove(entries: readonly Entry[]): Entry[] {
    const wanted = new Set(entries);
    const removed: Entry[] = [];
    // They are mostly among the first, and the buffer may be long.
    let [kept, seen] = [0, 0];
    for (; wanted.size > 0 && seen < this.entries.length; seen++) {
      const entry = this.entries[seen] as Entry;
      if (wanted.delete(entry)) removed.push(entry);
      else this.entries[kept++] = entry;
    }
    this.entries.splice(kept, seen - kept);
    for (const entry of removed) {
      this.bytes -= entry.bytes;
      this.#setAside.delete(entry);
    }
    return removed;
  }

  noteLost(entry: Buffered): void {
    if (entry.read.type !== 'output.filled') return;
    if (this.#lost.size < LOST_FILLS_KEPT) this.#lost.set(identityOf(entry), asMissing(entry));
    else this.#lost.set('the rest', { at: 0 });
  }

  noteStored(entry: Buffered): void {
    if (this.#lost.size > 0 && entry.read.type === 'output.filled') this.#lost.delete(identityOf(entry));
  }

  /**
   * The next request's events. Those that are tried again take half of it at most, so that they delay the others little.
   * Progress stays behind any fill that it would pass. It is `stalled` if that fill is set aside or lost.
   */
  next(most: number, now: number): { batch: Entry[]; stalled: Entry[] } {
    const [batch, stalled, skippedFills]: [Entry[], Entry[], Entry[]] = [[], [], []];
    let [bytes, retries] = [0, 0];
    for (const entry of this.entries) {
      if (entry.waiting && (now < entry.waiting.until || retries >= most / 2)) {
        if (entry.read.type === 'output.filled') skippedFills.push(entry);
        continue;
      }
      const obstacle = this.#obstacleTo(entry, skippedFills);
      if (obstacle === 'lasting' && !entry.isSetAside) stalled.push(entry);
      if (obstacle) continue;
      bytes += entry.bytes;
      if (batch.length === most || bytes > MOST_BYTES) break;
      batch.push(entry);
      if (entry.waiting) retries++;
    }
    return { batch, stalled };
  }

  #obstacleTo(entry: Entry, skippedFills: readonly Entry[]): 'lasting' | 'brief' | undefined {
    const progress = entry.read;
    if (progress.type !== 'chain.indexed') return undefined;
    for (const fill of this.#lost.values()) if (wouldPass(progress, fill)) return 'lasting';
    const passed = skippedFills.filter((fill) => wouldPass(progress, asMissing(fill)));
    if (passed.length === 0) return undefined;
    return passed.some((fill) => fill.isSetAside) ? 'lasting' : 'brief';
  }

  /** Of a chain's progress that is set aside, the latest says all that the earlier ones do, and only it is kept. */
  setAside(entry: Entry): void {
    if (!this.entries.includes(entry)) return;
    entry.isSetAside = true;
    this.#setAside.add(entry);
    const progress = entry.read;
    if (progress.type !== 'chain.indexed') return;
    const ofItsChain = [...this.#setAside].filter((other) => {
      const fact = other.read;
      return fact.type === 'chain.indexed' && fact.chain === progress.chain;
    });
    this.remove(ofItsChain.sort((a, b) => b.read.at - a.read.at).slice(1));
  }

  oldestSetAside(): Entry | undefined {
    return this.#setAside.values().next().value;
  }

  /** When the next waiting event is due, among those that were not due at `now`. */
  nextDueAfter(now: number): number | undefined {
    const times = this.entries.flatMap(({ waiting }) => (waiting && waiting.until > now ? waiting.until : []));
    return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
  }
}
