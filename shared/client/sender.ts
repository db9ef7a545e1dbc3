import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { MAX_EVENTS } from '../contract/events.ts';
import { backoff } from './backoff.ts';
import { EventBuffer, type Queued } from './buffer.ts';
import { ABOUT_THE_BODY, deliver, type EventAnswer, type Line } from './delivery.ts';
import { asFillwatchError, FillwatchError, notify, WRONG_KEY_OR_PATH } from './error.ts';
import type { Connection } from './http.ts';
import { MissingFills } from './missing-fills.ts';
import type { Dropped } from './receipts.ts';

/** An event that fails this often while Fillwatch is there is dropped. With the backoff that takes about 20 s. */
const MOST_FAILURES = 10;
/** After this many such answers in a row to one event alone, the others go first. */
const TRIES_ALONE = 3;
/** Dropped fills are sent again ahead of progress that would pass them, and this often after other events. */
const RESEND_EVERY = 30_000;

interface Settings {
  backfill?: boolean;
  giveUpAfterMs: number;
  onDrop(dropped: Dropped, event: unknown): void;
  onRetry(error: FillwatchError, failures: number): void;
}

/** Empties a reporter's buffer, one request at a time, until each event is stored or dropped. */
export class Sender {
  readonly buffer = new EventBuffer();
  readonly #abandon = new AbortController();
  readonly #line: Line;
  readonly #missing: MissingFills;
  readonly #settings: Settings;
  #batchSize = MAX_EVENTS;
  #answeredAt = 0;
  #resendAt = 0;
  /** The dropped fills are being sent again. Each step is one request. */
  #resending: AsyncGenerator<void> | undefined;
  #outage: { since: number; failures: number } | undefined;
  #draining: Promise<void> | undefined;
  #nextTry: NodeJS.Timeout | undefined;

  constructor(connection: Connection, settings: Settings) {
    this.#line = { connection, backfill: settings.backfill, signal: this.#abandon.signal };
    this.#missing = new MissingFills(this.#line);
    this.#settings = settings;
  }

  wake(): void {
    // Events reported in one turn of the event loop share a request.
    this.#draining ??= nextTurn().then(() => this.#drain());
  }

  /** Resolves when no request is under way or could be made now. */
  async idle(): Promise<void> {
    await this.#draining;
  }

  /** Stops sending, and drops whatever is unstored. */
  abandon(): void {
    this.#abandon.abort();
    this.wake();
  }

  async #drain(): Promise<void> {
    clearTimeout(this.#nextTry);
    const { signal } = this.#abandon;
    while (!signal.aborted) {
      const now = performance.now();
      const batch = this.buffer.next(this.#batchSize, now, !this.#missing.isEmpty);
      if (batch.length === 0 && !this.#resending) break;
      if (this.#setProgressAside(batch)) continue;
      // Dropped fills wait while there is a backlog, and then take turns with new events.
      const hasBacklog = this.buffer.hasMoreReadyThan(MAX_EVENTS, now);
      if (batch.length > 0) await this.#send(batch, now);
      if (!hasBacklog) await this.#resendSome();
    }
    this.#draining = undefined;
    if (signal.aborted) this.drop(this.buffer.entries, 'undelivered', 'The reporter was closed before it was stored');
    const dueAt = this.buffer.nextDueAt();
    // Like the wait after a failure, this keeps the process alive: ending now would lose events without a word.
    if (dueAt !== undefined) this.#nextTry = setTimeout(() => this.wake(), dueAt - performance.now());
  }

  /** Has progress wait for the dropped fills that it would pass to be sent again. Says whether the batch had any. */
  #setProgressAside(batch: readonly Queued[]): boolean {
    const early = batch.filter((queued) => !queued.resending && this.#missing.mayHoldBack(queued));
    for (const queued of early) queued.resending = 'awaited';
    if (early.length > 0) this.#resending ??= this.#missing.resend();
    return early.length > 0;
  }

  async #resendSome(): Promise<void> {
    if (!this.#resending || !(await this.#resending.next()).done) return;
    this.#resending = undefined;
    for (const queued of this.buffer.entries) queued.resending &&= 'over';
  }

  async #send(wanted: readonly Queued[], now: number): Promise<void> {
    const inDoubt = wanted.filter((queued) => this.#missing.mayHoldBack(queued));
    if (inDoubt.length > 0) await this.#missing.findChains(Math.max(...inDoubt.map(({ read }) => read.at)));
    const held = wanted.filter((queued) => this.#missing.holdsBack(queued));
    for (const queued of held) this.#postpone(queued, 'The event is not stored, since an earlier fill is not', true);
    const batch = wanted.filter((queued) => !held.includes(queued));
    if (batch.length === 0) return;
    await deliver(this.#line, batch).then(
      (answers) => this.#actOn(batch, answers),
      (error) => (this.#abandon.signal.aborted ? undefined : this.#rideOut(batch, asFillwatchError(error), now)),
    );
    if (this.#missing.isEmpty || this.#answeredAt < Math.max(now, this.#resendAt)) return;
    this.#resendAt = now + RESEND_EVERY;
    this.#resending ??= this.#missing.resend();
  }

  #actOn(batch: readonly Queued[], answers: readonly EventAnswer[]): void {
    [this.#outage, this.#batchSize, this.#answeredAt] = [undefined, MAX_EVENTS, performance.now()];
    const stored: Queued[] = [];
    let retried: { tries: number; message: string } | undefined;
    for (const [i, queued] of batch.entries()) {
      const said = answers[i] as EventAnswer;
      if (said.status === 'malformed') this.drop([queued], 'malformed', said.message);
      else if (said.status === 'failed' || said.status === 'ahead') {
        const message = said.status === 'failed' ? `The event ${said.message}` : said.message;
        const tries = this.#postpone(queued, message, said.status === 'failed');
        if (tries) retried ??= { tries, message };
      } else {
        stored.push(queued);
        this.#missing.delete(queued);
        queued.answer(said);
      }
    }
    this.buffer.remove(stored);
    if (retried)
      notify(this.#settings.onRetry, new FillwatchError(retried.message, { transient: true }), retried.tries);
  }

  /** A request failed, and Fillwatch has said nothing of its events. */
  async #rideOut(batch: readonly Queued[], error: FillwatchError, sentAt: number): Promise<void> {
    const { status = 0, code, message } = error;
    const isKeyOrRoute = code !== undefined && WRONG_KEY_OR_PATH.includes(status);
    const mayBeOneEvent = !isKeyOrRoute && ABOUT_THE_BODY.includes(status);
    if (mayBeOneEvent && batch.length > 1) {
      this.#batchSize = Math.ceil(batch.length / 2);
      return;
    }
    // A proxy may be refusing everything. It is this event's failure only if others have got through since its last try.
    const alone = batch[0] as Queued;
    if (mayBeOneEvent && alone.retry && (alone.retry.failedAt < this.#answeredAt || status === 413)) {
      const tries = this.#postpone(alone, message, true);
      if (tries) notify(this.#settings.onRetry, error, tries);
      return;
    }

    this.#outage ??= { since: sentAt, failures: 0 };
    const failures = ++this.#outage.failures;
    const wait = backoff(failures, error);
    const isSetUpWrongly = isKeyOrRoute && !this.#line.connection.hasWorked;
    if (isSetUpWrongly || performance.now() + wait > this.#outage.since + this.#settings.giveUpAfterMs) {
      this.#outage = undefined;
      return this.drop(this.buffer.entries, 'undelivered', message);
    }
    notify(this.#settings.onRetry, error, failures);
    await sleep(wait, undefined, { signal: this.#abandon.signal }).catch(() => {});
    if (mayBeOneEvent && (alone.retry || failures >= TRIES_ALONE)) this.#postpone(alone, message, false);
  }

  /**
   * Lets the others go first, and gives the number of tries so far, or nothing if the event is dropped instead.
   * `isOwnFailure`: waiting may not help, so this try counts towards dropping it.
   */
  #postpone(queued: Queued, message: string, isOwnFailure: boolean): number | undefined {
    const now = performance.now();
    const { since = now, tries = 0, failures = 0 } = queued.retry ?? {};
    const dueAt = now + backoff(tries + 1, {});
    queued.retry = { since, failedAt: now, dueAt, tries: tries + 1, failures: failures + Number(isOwnFailure) };
    queued.resending = undefined;
    if (queued.retry.failures >= MOST_FAILURES || dueAt > since + this.#settings.giveUpAfterMs) {
      this.drop([queued], 'undelivered', message);
      return undefined;
    }
    this.#missing.add(queued, false);
    return tries + 1;
  }

  /** The events leave the buffer before any listener runs, since a listener may report. */
  drop(events: readonly Queued[], cause: Dropped['cause'], message: string): void {
    const dropped = [...events];
    this.buffer.remove(dropped);
    for (const queued of dropped) {
      if (cause === 'malformed') this.#missing.delete(queued);
      else this.#missing.add(queued, true);
      queued.answer(this.dropped(cause, message, queued.event));
    }
  }

  /** Drops an event that there is no room for. The listener gets the caller's own object. */
  refuse(queued: Queued, message: string, event: unknown): void {
    this.#missing.add(queued, true);
    queued.answer(this.dropped('buffer_full', message, event));
  }

  /** Tells the listener, and gives the event's receipt. */
  dropped(cause: Dropped['cause'], message: string, event: unknown): Dropped {
    const dropped = { status: 'dropped', cause, message } as const;
    notify(this.#settings.onDrop, dropped, event);
    return dropped;
  }
}
