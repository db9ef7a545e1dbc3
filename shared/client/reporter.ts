import * as z from 'zod';
import { parse } from '../contract/parse.ts';
import { SECOND } from '../rules/time.ts';
import { timerMs } from './backoff.ts';
import type { Queued } from './buffer.ts';
import { type FillwatchError, refusing, warn } from './error.ts';
import { type Encoded, encodeEvent, type FillwatchEvent } from './events.ts';
import type { Connection } from './http.ts';
import type { Dropped, Receipt } from './receipts.ts';
import { Sender } from './sender.ts';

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

/** Hears of each valid event before it is queued, and gives it back as it is to be sent. */
type Watcher = (encoded: Encoded, receipt: Promise<Receipt>) => Encoded;

const MOST_BUFFERED_BYTES = 64 * 1024 * 1024;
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
  readonly #sender: Sender;
  readonly #maxBuffered: number;
  readonly #watch: Watcher;
  #closed = false;

  constructor(connection: Connection, options: ReporterOptions = {}, watch: Watcher = (encoded) => encoded) {
    const { maxBuffered, ...sending } = refusing(() => parse(settings, options, 'options'));
    this.#maxBuffered = maxBuffered;
    this.#watch = watch;
    this.#sender = new Sender(connection, {
      ...sending,
      onDrop: options.onDrop ?? (({ cause, message }) => warn(`An event was dropped (${cause}): ${message}`)),
      onRetry:
        options.onRetry ??
        ((error, failures) => failures % 20 === 1 && warn(`Events are being kept: ${error.message}`)),
    });
  }

  /** How many events are neither stored nor dropped yet. */
  get buffered(): number {
    return this.#sender.buffer.entries.length;
  }

  /** Never throws or rejects, so it need not be awaited. The receipt comes once the event is stored or dropped. */
  report(event: FillwatchEvent): Promise<Receipt> {
    let encoded: Encoded;
    try {
      encoded = encodeEvent(event);
    } catch (error) {
      return Promise.resolve(this.#sender.dropped('malformed', (error as Error).message, event));
    }

    let answer!: Queued['answer'];
    const receipt = new Promise<Receipt>((resolve) => {
      answer = resolve;
    });
    const queued = { ...this.#watch(encoded, receipt), receipt, answer };
    const { buffer } = this.#sender;
    if (this.#closed) {
      answer(this.#sender.dropped('undelivered', 'The reporter is closed', event));
    } else if (this.buffered >= this.#maxBuffered || buffer.bytes + queued.bytes > MOST_BUFFERED_BYTES) {
      this.#sender.refuse(queued, `The buffer is full: ${this.buffered} events are waiting for Fillwatch`, event);
    } else {
      buffer.add(queued);
      this.#sender.wake();
    }
    return receipt;
  }

  /** Resolves once the buffer is less than half full. A producer that awaits it before each event never overflows. */
  async room(): Promise<void> {
    const { buffer } = this.#sender;
    while (this.buffered >= this.#maxBuffered / 2 || buffer.bytes >= MOST_BUFFERED_BYTES / 2)
      await buffer.nextRemoval();
  }

  /** Resolves once every event reported so far is stored or dropped. */
  async flush(): Promise<void> {
    await Promise.all(this.#sender.buffer.entries.map(({ receipt }) => receipt));
  }

  /** Takes no more events, and flushes. What is unstored after `timeoutMs` is dropped. */
  async close(timeoutMs = 30 * SECOND): Promise<void> {
    refusing(() => parse(timerMs, timeoutMs, 'timeoutMs'));
    this.#closed = true;
    const timer = setTimeout(() => this.#sender.abandon(), timeoutMs);
    await this.flush();
    // Dropped fills may still be on their way.
    await this.#sender.idle();
    clearTimeout(timer);
    this.#sender.abandon();
  }
}
