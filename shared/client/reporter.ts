import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { MAX_EVENTS } from '../contract/events.ts';
import { parse } from '../contract/parse.ts';
import { SECOND } from '../rules/time.ts';
import { FillwatchError, notify, refusing, warn } from './error.ts';
import { type Encoded, type EventResult, encodeEvent, type FillwatchEvent, MOST_BYTES } from './events.ts';
import { backoff, type Connection, milliseconds } from './http.ts';

/** An event that the reporter has given up. An `undelivered` one may have been stored; sending it again is harmless. */
export interface Dropped {
  status: 'dropped';
  cause: 'malformed' | 'buffer_full' | 'undelivered';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

export type Receipt = EventResult | Dropped;

export interface ReporterOptions {
  /** Count the events but start no pause: for importing history. */
  backfill?: boolean;
  /** How many unanswered events are kept. Default 50,000. */
  maxBuffered?: number;
  /** After this long without one success, drop all that is buffered. Default: keep trying. */
  giveUpAfterMs?: number;
  /** Hears of every dropped event. Default: a process warning. */
  onDrop?: (dropped: Dropped, event: unknown) => void;
  /** Hears of every failed attempt that will be repeated. Default: a process warning when an outage begins. */
  onRetry?: (error: FillwatchError, failures: number) => void;
}

interface Queued extends Encoded {
  receipt: Promise<Receipt>;
  settle(receipt: Receipt): void;
}

const MOST_BUFFERED_BYTES = 64 * 1024 * 1024;

const settings = z.object({
  backfill: z.boolean().optional(),
  maxBuffered: z.int().min(1).default(50_000),
  giveUpAfterMs: z.number().min(0).default(Number.POSITIVE_INFINITY),
});

/**
 * Reports events in the order given, one request at a time. Nothing waits for a batch to fill: an event leaves at once
 * if the line is free, and otherwise with the others that arrived meanwhile.
 */
export class Reporter {
  readonly #connection: Connection;
  readonly #settings: z.output<typeof settings>;
  readonly #onDrop: NonNullable<ReporterOptions['onDrop']>;
  readonly #onRetry: NonNullable<ReporterOptions['onRetry']>;
  readonly #abandon = new AbortController();
  /** Oldest first. An event stays here while it is in flight. */
  readonly #queue: Queued[] = [];
  #bytes = 0;
  #sending = false;
  #closed = false;

  constructor(connection: Connection, options: ReporterOptions = {}) {
    this.#connection = connection;
    this.#settings = refusing(() => parse(settings, options, 'options'));
    this.#onDrop = options.onDrop ?? (({ cause, message }) => warn(`An event was dropped (${cause}): ${message}`));
    this.#onRetry =
      options.onRetry ?? ((error, failures) => failures === 1 && warn(`Events are being kept: ${error.message}`));
  }

  /** How many events have no receipt yet. */
  get buffered(): number {
    return this.#queue.length;
  }

  /** Never throws or rejects, so it need not be awaited. The receipt comes once the event is durable, or dropped. */
  report(event: FillwatchEvent): Promise<Receipt> {
    const refuse = (cause: Dropped['cause'], message: string) => Promise.resolve(this.#dropped(cause, message, event));
    if (this.#closed) return refuse('undelivered', 'The reporter is closed');
    let encoded: Encoded;
    try {
      encoded = encodeEvent(event);
    } catch (error) {
      return refuse('malformed', (error as Error).message);
    }
    if (this.buffered >= this.#settings.maxBuffered || this.#bytes + encoded.bytes > MOST_BUFFERED_BYTES) {
      return refuse('buffer_full', `The buffer is full: ${this.buffered} events are waiting for Fillwatch`);
    }

    let settle!: Queued['settle'];
    const receipt = new Promise<Receipt>((resolve) => {
      settle = resolve;
    });
    this.#queue.push({ ...encoded, receipt, settle });
    this.#bytes += encoded.bytes;
    if (!this.#sending) {
      this.#sending = true;
      // Events reported in one turn of the event loop share a request.
      setImmediate(() => this.#drain());
    }
    return receipt;
  }

  /** Resolves once the buffer is less than half full. A producer that awaits it before each event never overflows. */
  async room(): Promise<void> {
    while (this.buffered >= this.#settings.maxBuffered / 2 || this.#bytes >= MOST_BUFFERED_BYTES / 2) {
      await this.#queue[0]?.receipt;
    }
  }

  /** Resolves once every event reported so far has its receipt. */
  async flush(): Promise<void> {
    await Promise.all(this.#queue.map((queued) => queued.receipt));
  }

  /** Takes no more events, and flushes. Whatever is unanswered after `timeoutMs` is dropped. */
  async close(timeoutMs = 30 * SECOND): Promise<void> {
    refusing(() => parse(milliseconds, timeoutMs, 'timeoutMs'));
    this.#closed = true;
    const timer = setTimeout(() => this.#abandon.abort(), timeoutMs);
    await this.flush();
    clearTimeout(timer);
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      try {
        await this.#deliver(this.#nextBatch());
      } catch (error) {
        // A wrong key, an outage past all patience, or the end: the events behind would fare no better.
        const closed = this.#abandon.signal.aborted;
        const message = closed ? 'The reporter was closed before Fillwatch answered' : (error as Error).message;
        this.#settle([...this.#queue], ({ event }) => this.#dropped('undelivered', message, event));
      }
    }
    this.#sending = false;
  }

  #nextBatch(): Queued[] {
    let total = 0;
    return this.#queue.slice(0, MAX_EVENTS).filter(({ bytes }) => {
      total += bytes;
      return total <= MOST_BYTES;
    });
  }

  /** Settles a batch, or only the events that the server refuses it for. Their neighbours stay queued, in order. */
  async #deliver(batch: readonly Queued[]): Promise<void> {
    try {
      const results = await this.#send(batch);
      this.#settle(batch, (_, i) => results[i] as EventResult);
    } catch (error) {
      if (!(error instanceof FillwatchError && (error.status === 400 || error.status === 413))) throw error;
      const complaint = (queued: Queued) =>
        batch.length === 1 ? error.message.replaceAll('events[0].', '') : about(batch.indexOf(queued), error);
      const refused = batch.filter(complaint);
      if (refused.length === 0) return this.#deliver(batch.slice(0, Math.ceil(batch.length / 2)));
      this.#settle(refused, (queued) => this.#dropped('malformed', complaint(queued), queued.event));
    }
  }

  async #send(batch: readonly Queued[]): Promise<EventResult[]> {
    const { backfill, giveUpAfterMs } = this.#settings;
    const { signal } = this.#abandon;
    const request = { body: { events: batch.map(({ event }) => event), backfill }, signal };
    const deadline = performance.now() + giveUpAfterMs;
    for (let failures = 1; ; failures++) {
      try {
        const { answer } = await this.#connection.attempt<{ results?: EventResult[] }>(
          'POST',
          '/api/v1/events',
          request,
        );
        if (answer?.results?.length === batch.length) return answer.results;
        throw new FillwatchError(`${this.#connection.url} did not give one result for each event`);
      } catch (error) {
        if (!(error instanceof FillwatchError && error.transient)) throw error;
        const wait = backoff(failures, error);
        if (performance.now() + wait > deadline) throw error;
        notify(this.#onRetry, error, failures);
        // This timer keeps the process alive: ending now would lose the buffer without a word.
        await sleep(wait, undefined, { signal });
      }
    }
  }

  /** The events leave the queue before any listener runs, since a listener may report. */
  #settle(events: readonly Queued[], receiptOf: (queued: Queued, index: number) => Receipt): void {
    const settled = new Set(events);
    // They are among the first, and the queue may be long.
    const first = this.#queue.splice(0, Math.max(MAX_EVENTS, events.length));
    this.#queue.unshift(...first.filter((queued) => !settled.has(queued)));
    for (const { bytes } of events) this.#bytes -= bytes;
    for (const [i, queued] of events.entries()) queued.settle(receiptOf(queued, i));
  }

  #dropped(cause: Dropped['cause'], message: string, event: unknown): Dropped {
    const dropped = { status: 'dropped', cause, message } as const;
    notify(this.#onDrop, dropped, event);
    return dropped;
  }
}

/** What a refusal says of one event of its request, in the words that `encodeEvent` would have used. */
function about(index: number, { messages }: FillwatchError): string {
  const field = `events[${index}].`;
  return messages.flatMap((message) => (message.startsWith(field) ? message.slice(field.length) : [])).join('\n');
}
