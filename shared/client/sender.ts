import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { MAX_EVENTS } from '../contract/events.ts';
import { MINUTE, SECOND } from '../rules/time.ts';
import { backoff } from './backoff.ts';
import type { Buffered, EventBuffer } from './buffer.ts';
import { deliver, type EventAnswer } from './delivery.ts';
import { FillwatchError, notify, WRONG_KEY_OR_PATH } from './error.ts';
import type { Connection } from './http.ts';
import type { Dropped, Receipt } from './receipts.ts';

export interface Queued extends Buffered {
  receipt: Promise<Receipt>;
  settle(receipt: Receipt): void;
}

const LONGEST_WAIT = MINUTE;
/** What a proxy or a firewall answers to a body that it does not like, and sometimes to everything. */
const ABOUT_THE_BODY = [400, 403, 413];
/** After this many such answers in a row to one event alone, the others go first. */
const TRIES_ALONE = 3;

interface Settings {
  backfill?: boolean;
  giveUpAfterMs: number;
  onDrop(dropped: Dropped, event: unknown): void;
  onRetry(error: FillwatchError, failures: number): void;
}

/** Empties a reporter's buffer, one request at a time, and gives each event its receipt. */
export class Sender {
  readonly #connection: Connection;
  readonly #buffer: EventBuffer<Queued>;
  readonly #settings: Settings;
  readonly #abandon = new AbortController();
  readonly #awaitingRemoval: (() => void)[] = [];
  #batchSize = MAX_EVENTS;
  #outage: { since: number; failures: number } | undefined;
  #draining: Promise<void> | undefined;
  #nextTry: NodeJS.Timeout | undefined;

  constructor(connection: Connection, buffer: EventBuffer<Queued>, settings: Settings) {
    this.#connection = connection;
    this.#buffer = buffer;
    this.#settings = settings;
  }

  /** Resolves when events next leave the buffer. */
  nextRemoval(): Promise<void> {
    return new Promise((resolve) => this.#awaitingRemoval.push(resolve));
  }

  /** Ends all waits and flushes. Whatever is unstored then, or after `timeoutMs`, is dropped. */
  async finish(timeoutMs: number): Promise<void> {
    const abandon = () => {
      this.#abandon.abort();
      this.wake();
    };
    const timer = setTimeout(abandon, timeoutMs);
    for (const { waiting } of this.#buffer.entries) if (waiting) waiting.until = 0;
    this.wake();
    await this.flush();
    await this.#draining;
    clearTimeout(timer);
    abandon();
    await this.#draining;
  }

  async flush(): Promise<void> {
    await Promise.all(this.#buffer.entries.map((queued) => queued.receipt));
  }

  wake(): void {
    // Events reported in one turn of the event loop share a request.
    this.#draining ??= nextTurn().then(() => this.#drain());
  }

  async #drain(): Promise<void> {
    clearTimeout(this.#nextTry);
    const { signal } = this.#abandon;
    let now = 0;
    while (!signal.aborted) {
      now = performance.now();
      const { batch, stalled } = this.#buffer.next(this.#batchSize, now);
      for (const progress of stalled) this.#setAside(progress, 'It waits for an earlier fill that is not stored');
      if (batch.length === 0) break;
      await deliver(this.#connection, batch, { backfill: this.#settings.backfill, signal }).then(
        (answers) => this.#actOn(batch, answers),
        (error) => (signal.aborted ? undefined : this.#rideOut(batch, error, now)),
      );
    }
    this.#draining = undefined;
    if (signal.aborted) this.drop(this.#buffer.entries, 'undelivered', 'The reporter was closed before it was stored');
    const dueAt = this.#buffer.nextDueAfter(now);
    // Like the wait after a failure, this keeps the process alive: ending now would lose events without a word.
    if (dueAt !== undefined) this.#nextTry = setTimeout(() => this.wake(), dueAt - performance.now());
  }

  #actOn(batch: readonly Queued[], answers: readonly EventAnswer[]): void {
    [this.#outage, this.#batchSize] = [undefined, MAX_EVENTS];
    const stored: Queued[] = [];
    let worst: { attempts: number; message: string } | undefined;
    for (const [i, queued] of batch.entries()) {
      const said = answers[i] as EventAnswer;
      if (said.status === 'malformed') {
        this.drop([queued], 'malformed', said.message);
      } else if (said.status === 'failed' || said.status === 'ahead') {
        const message = said.status === 'failed' ? `The event ${said.message}` : said.message;
        const attempts = this.#postpone(queued, message, said.status === 'ahead' ? said.waitMs : undefined);
        if (attempts > (worst?.attempts ?? 0)) worst = { attempts, message };
        if (said.status === 'failed') this.#setAside(Object.assign(queued, { chains: said.chains }), message);
      } else {
        stored.push(queued);
        this.#buffer.noteStored(queued);
        queued.settle(said);
      }
    }
    this.#remove(stored);
    if (worst) notify(this.#settings.onRetry, new FillwatchError(worst.message, { transient: true }), worst.attempts);
  }

  /** A request failed, and Fillwatch has said nothing of its events. None is dropped for that. */
  async #rideOut(batch: readonly Queued[], caught: unknown, sentAt: number): Promise<void> {
    const error = caught instanceof FillwatchError ? caught : new FillwatchError(String(caught));
    const { status = 0, answer, message } = error;
    const isKeyOrRoute = answer !== undefined && WRONG_KEY_OR_PATH.includes(status);
    const mayBeOneEvent = !isKeyOrRoute && ABOUT_THE_BODY.includes(status);
    if (mayBeOneEvent && batch.length > 1) {
      this.#batchSize = Math.ceil(batch.length / 2);
      return;
    }

    this.#outage ??= { since: sentAt, failures: 0 };
    const failures = ++this.#outage.failures;
    const wait = backoff(failures, error);
    const isSetUpWrongly = isKeyOrRoute && !this.#connection.hasWorked;
    if (isSetUpWrongly || performance.now() + wait > this.#outage.since + this.#settings.giveUpAfterMs) {
      this.#outage = undefined;
      return this.drop(this.#buffer.entries, 'undelivered', message);
    }
    notify(this.#settings.onRetry, error, failures);
    await sleep(wait, undefined, { signal: this.#abandon.signal }).catch(() => {});
    const [alone] = batch;
    if (!mayBeOneEvent || !alone || (failures < TRIES_ALONE && !alone.waiting)) return;
    this.#postpone(alone, message);
    if (status === 413) this.#setAside(alone, message);
  }

  /** Gives the number of attempts so far. */
  #postpone(queued: Queued, message: string, longest = LONGEST_WAIT): number {
    const now = performance.now();
    const { since = now, attempts = 0 } = queued.waiting ?? {};
    const wait = backoff(attempts + 1, {}, Math.min(Math.max(longest, SECOND), LONGEST_WAIT));
    queued.waiting = { since, until: now + wait, attempts: attempts + 1 };
    if (now + wait > since + this.#settings.giveUpAfterMs) this.drop([queued], 'undelivered', message);
    return attempts + 1;
  }

  #setAside(queued: Queued, message: string): void {
    if (queued.isSetAside) return;
    this.#buffer.setAside(queued);
    queued.settle({ status: 'set_aside', message });
  }

  /** The events leave the buffer before any listener runs, since a listener may report. */
  drop(events: readonly Queued[], cause: Dropped['cause'], message: string): void {
    const dropped = this.#remove(events);
    if (cause !== 'malformed') for (const queued of dropped) this.#buffer.noteLost(queued);
    for (const queued of dropped) queued.settle(this.dropped(cause, message, queued.event));
  }

  #remove(events: readonly Queued[]): Queued[] {
    for (const resolve of this.#awaitingRemoval.splice(0)) resolve();
    return this.#buffer.remove(events);
  }

  /** Tells the listener, and gives the event's receipt. */
  dropped(cause: Dropped['cause'], message: string, event: unknown): Dropped {
    const dropped = { status: 'dropped', cause, message } as const;
    notify(this.#settings.onDrop, dropped, event);
    return dropped;
  }
}
