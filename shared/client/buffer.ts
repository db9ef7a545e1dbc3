import { type Encoded, MOST_BYTES } from './events.ts';
import type { Receipt } from './receipts.ts';

export interface Queued extends Encoded {
  receipt: Promise<Receipt>;
  answer(receipt: Receipt): void;
  /** Set after a failed attempt. Later events may go ahead of it until `dueAt`. Times are `performance.now()`. */
  retry?: { since: number; failedAt: number; dueAt: number; tries: number; failures: number };
  /** Set on a `chain.indexed` that must wait for dropped fills to be sent again. Later events may go ahead of it. */
  resending?: 'awaited' | 'over';
}

const isProgress = ({ read }: Queued) => read.type === 'chain.indexed';
const isReady = ({ retry, resending }: Queued, now: number) =>
  resending !== 'awaited' && (!retry || retry.dueAt <= now);

/** The events that Fillwatch has not stored yet, in the order given, and which of them may go next. */
export class EventBuffer {
  /** An event stays here while it is in flight. */
  readonly entries: Queued[] = [];
  bytes = 0;
  readonly #awaitingRemoval: (() => void)[] = [];

  add(entry: Queued): void {
    this.entries.push(entry);
    this.bytes += entry.bytes;
  }

  remove(entries: readonly Queued[]): void {
    const wanted = new Set(entries);
    // They are mostly among the first, and the buffer may be long.
    let [kept, seen] = [0, 0];
    for (; wanted.size > 0 && seen < this.entries.length; seen++) {
      const entry = this.entries[seen] as Queued;
      if (wanted.delete(entry)) this.bytes -= entry.bytes;
      else this.entries[kept++] = entry;
    }
    this.entries.splice(kept, seen - kept);
    for (const resolve of this.#awaitingRemoval.splice(0)) resolve();
  }

  /** Resolves when events next leave. */
  nextRemoval(): Promise<void> {
    return new Promise((resolve) => this.#awaitingRemoval.push(resolve));
  }

  /**
   * The next request's events. Those that are tried again take half of it at most, so that they delay the others little.
   * With `progressApart`, progress follows in a request of its own, so that it does not fail with a fill of another
   * chain.
   */
  next(most: number, now: number, progressApart: boolean): Queued[] {
    const batch: Queued[] = [];
    let [bytes, retries] = [0, 0];
    for (const entry of this.entries) {
      if (!isReady(entry, now) || (entry.retry && retries >= most / 2)) continue;
      if (progressApart && batch[0] && isProgress(entry) !== isProgress(batch[0])) {
        if (isProgress(entry)) continue;
        break;
      }
      bytes += entry.bytes;
      if (batch.length === most || (batch.length > 0 && bytes > MOST_BYTES)) break;
      batch.push(entry);
      if (entry.retry) retries++;
    }
    return batch;
  }

  /** Whether more than `count` events could go now. */
  hasMoreReadyThan(count: number, now: number): boolean {
    let ready = 0;
    return this.entries.some((entry) => isReady(entry, now) && ++ready > count);
  }

  /** When the first of the waiting events is due. */
  nextDueAt(): number | undefined {
    const times = this.entries.flatMap(({ retry }) => retry?.dueAt ?? []);
    return times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
  }
}
