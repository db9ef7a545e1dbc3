import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { MAX_EVENTS } from '../contract/events.ts';
import { parse } from '../contract/parse.ts';
import { MINUTE, SECOND } from '../rules/time.ts';
import { type Buffered, EventBuffer } from './buffer.ts';
import { deliver, type Word } from './delivery.ts';
import { FillwatchError, notify, refusing, WRONG_KEY_OR_PATH, warn } from './error.ts';
import { type Encoded, type EventResult, encodeEvent, type FillwatchEvent } from './events.ts';
import { backoff, type Connection, milliseconds } from './http.ts';

/** An event that the reporter has given up. An `undelivered` one may have been stored; sending it again is harmless. */
export interface Dropped {
  status: 'dropped';
  cause: 'malformed' | 'buffer_full' | 'undelivered';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

/** An event that cannot be stored for now. The reporter goes on trying, and `onDrop` hears if it gives up. */
export interface SetAside {
  status: 'set_aside';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

export type Receipt = EventResult | SetAside | Dropped;

export interface ReporterOptions {
  /** Count the events but start no pause: for importing history. */
  backfill?: boolean;
  /** How many unstored events are kept. Default 50,000. */
  maxBuffered?: number;
  /** After this long without one success, drop all that is buffered; likewise one event that waits. Default: keep trying. */
  giveUpAfterMs?: number;
  /** Hears of every dropped event. Default: a process warning. */
  onDrop?: (dropped: Dropped, event: unknown) => void;
  /** Hears of every failed attempt that will be repeated. Default: a process warning, at first and every 20th time. */
  onRetry?: (error: FillwatchError, failures: number) => void;
}

interface Queued extends Buffered {
  receipt: Promise<Receipt>;
  settle(receipt: Receipt): void;
}

const MOST_BUFFERED_BYTES = 64 * 1024 * 1024;
const LONGEST_WAIT = MINUTE;
/** What a proxy or a firewall answers to a body that it does not like, and sometimes to everything. */
const ABOUT_THE_BODY = [400, 403, 413];
/** After this many such answers in a row to one event alone, the others go first. */
const TRIES_ALONE = 3;

const settings = z.object({
  backfill: z.boolean().optional(),
  maxBuffered: z.int().min(1).default(50_000),
  giveUpAfterMs: z.number().min(0).default(Number.POSITIVE_INFINITY),
});

/**
 * Reports events in the order given, one request at a time. Nothing waits for a batch to fill: an event leaves at once
 * if the line is free, and otherwise with the others that arrived meanwhile. One that Fillwatch cannot take yet waits,
 * and lets the others by.
 */
export class Reporter {
  readonly #connection: Connection;
  readonly #settings: z.output<typeof settings>;
  readonly #onDrop: NonNullable<ReporterOptions['onDrop']>;
  readonly #onRetry: NonNullable<ReporterOptions['onRetry']>;
  readonly #abandon = new AbortController();
  readonly #buffer = new EventBuffer<Queued>();
  #batchSize = MAX_EVENTS;
  #outage: { since: number; failures: number } | undefined;
  #draining: Promise<void> | undefined;
  #nextTry: NodeJS.Timeout | undefined;
  readonly #wantingRoom: (() => void)[] = [];
  #closed = false;

  constructor(connection: Connection, options: ReporterOptions = {}) {
    this.#connection = connection;
    this.#settings = refusing(() => parse(settings, options, 'options'));
    this.#onDrop = options.onDrop ?? (({ cause, message }) => warn(`An event was dropped (${cause}): ${message}`));
    this.#onRetry =
      options.onRetry ?? ((error, failures) => failures % 20 === 1 && warn(`Events are being kept: ${error.message}`));
  }

  /** How many events are neither stored nor dropped yet. */
  get buffered(): number {
    return this.#buffer.entries.length;
  }

  /** Never throws or rejects, so it need not be awaited. The receipt comes once the event is durable, set aside or dropped. */
  report(event: FillwatchEvent): Promise<Receipt> {
    let encoded: Encoded;
    try {
      encoded = encodeEvent(event);
    } catch (error) {
      return Promise.resolve(this.#dropped('malformed', (error as Error).message, event));
    }
    return this.enqueue(event, encoded);
  }

  protected enqueue(event: FillwatchEvent, encoded: Encoded): Promise<Receipt> {
    const refuse = (cause: Dropped['cause'], message: string) => Promise.resolve(this.#dropped(cause, message, event));
    if (this.#closed) return refuse('undelivered', 'The reporter is closed');
    if (!this.#makeRoomFor(encoded)) {
      this.#buffer.noteLost(encoded);
      return refuse('buffer_full', `The buffer is full: ${this.buffered} events are waiting for Fillwatch`);
    }

    let settle!: Queued['settle'];
    const receipt = new Promise<Receipt>((resolve) => {
      settle = resolve;
    });
    this.#buffer.add({ ...encoded, receipt, settle });
    this.#wake();
    return receipt;
  }

  /** Resolves once the buffer is less than half full. A producer that awaits it before each event never overflows. */
  async room(): Promise<void> {
    while (this.buffered >= this.#settings.maxBuffered / 2 || this.#buffer.bytes >= MOST_BUFFERED_BYTES / 2) {
      await new Promise<void>((resolve) => this.#wantingRoom.push(resolve));
    }
  }

  /** Resolves once every event reported so far has its receipt. */
  async flush(): Promise<void> {
    await Promise.all(this.#buffer.entries.map((queued) => queued.receipt));
  }

  /** Takes no more events, flushes, and tries once more those set aside. What is unstored after `timeoutMs` is dropped. */
  async close(timeoutMs = 30 * SECOND): Promise<void> {
    refusing(() => parse(milliseconds, timeoutMs, 'timeoutMs'));
    this.#closed = true;
    const abandon = () => {
      this.#abandon.abort();
      this.#wake();
    };
    const timer = setTimeout(abandon, timeoutMs);
    for (const { waiting } of this.#buffer.entries) if (waiting) waiting.until = 0;
    this.#wake();
    await this.flush();
    await this.#draining;
    clearTimeout(timer);
    abandon();
    await this.#draining;
  }

  /** An event that may well be stored is worth more than one that keeps failing. */
  #makeRoomFor({ bytes }: Encoded): boolean {
    while (this.buffered >= this.#settings.maxBuffered || this.#buffer.bytes + bytes > MOST_BUFFERED_BYTES) {
      const failing = this.#buffer.oldestSetAside();
      if (!failing) return false;
      this.#drop([failing], 'buffer_full', 'The buffer is full, and Fillwatch keeps failing to store this event');
    }
    return true;
  }

  #wake(): void {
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
        (words) => this.#actOn(batch, words),
        (error) => (signal.aborted ? undefined : this.#rideOut(batch, error, now)),
      );
    }
    this.#draining = undefined;
    if (signal.aborted) this.#drop(this.#buffer.entries, 'undelivered', 'The reporter was closed before it was stored');
    const dueAt = this.#buffer.nextDueAfter(now);
    // Like the wait after a failure, this keeps the process alive: ending now would lose events without a word.
    if (dueAt !== undefined) this.#nextTry = setTimeout(() => this.#wake(), dueAt - performance.now());
  }

  #actOn(batch: readonly Queued[], words: readonly Word[]): void {
    [this.#outage, this.#batchSize] = [undefined, MAX_EVENTS];
    const stored: Queued[] = [];
    let worst: { attempts: number; message: string } | undefined;
    for (const [i, queued] of batch.entries()) {
      const word = words[i] as Word;
      if (word.status === 'malformed') {
        this.#drop([queued], 'malformed', word.message);
      } else if (word.status === 'failed' || word.status === 'ahead') {
        const message = word.status === 'failed' ? `The event ${word.message}` : word.message;
        const attempts = this.#postpone(queued, message, word.status === 'ahead' ? word.waitMs : undefined);
        if (attempts > (worst?.attempts ?? 0)) worst = { attempts, message };
        if (word.status === 'failed') this.#setAside(Object.assign(queued, { chains: word.chains }), message);
      } else {
        stored.push(queued);
        this.#buffer.noteStored(queued);
        queued.settle(word);
      }
    }
    this.#remove(stored);
    if (worst) notify(this.#onRetry, new FillwatchError(worst.message, { transient: true }), worst.attempts);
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
      return this.#drop(this.#buffer.entries, 'undelivered', message);
    }
    notify(this.#onRetry, error, failures);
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
    if (now + wait > since + this.#settings.giveUpAfterMs) this.#drop([queued], 'undelivered', message);
    return attempts + 1;
  }

  #setAside(queued: Queued, message: string): void {
    if (queued.isSetAside) return;
    this.#buffer.setAside(queued);
    queued.settle({ status: 'set_aside', message });
  }

  /** The events leave the buffer before any listener runs, since a listener may report. */
  #drop(events: readonly Queued[], cause: Dropped['cause'], message: string): void {
    const dropped = this.#remove(events);
    if (cause !== 'malformed') for (const queued of dropped) this.#buffer.noteLost(queued);
    for (const queued of dropped) queued.settle(this.#dropped(cause, message, queued.event));
  }

  #remove(events: readonly Queued[]): Queued[] {
    for (const resolve of this.#wantingRoom.splice(0)) resolve();
    return this.#buffer.remove(events);
  }

  #dropped(cause: Dropped['cause'], message: string, event: unknown): Dropped {
    const dropped = { status: 'dropped', cause, message } as const;
    notify(this.#onDrop, dropped, event);
    return dropped;
  }
}
