import * as z from 'zod';
import { parse } from '../contract/parse.ts';
import { SECOND } from '../rules/time.ts';
import { timerMs } from './backoff.ts';
import { EventBuffer } from './buffer.ts';
import { type FillwatchError, refusing, warn } from './error.ts';
import { type Encoded, encodeEvent, type FillwatchEvent } from './events.ts';
import type { Connection } from './http.ts';
import type { Dropped, Receipt } from './receipts.ts';
import { type Queued, Sender } from './sender.ts';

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
  readonly #buffer = new EventBuffer<Queued>();
  readonly #sender: Sender;
  readonly #maxBuffered: number;
  #closed = false;

  constructor(connection: Connection, options: ReporterOptions = {}) {
    const { maxBuffered, ...sending } = refusing(() => parse(settings, options, 'options'));
    this.#maxBuffered = maxBuffered;
    this.#sender = new Sender(connection, this.#buffer, {
      ...sending,
      onDrop: options.onDrop ?? (({ cause, message }) => warn(`An event was dropped (${cause}): ${message}`)),
      onRetry:
        options.onRetry ??
        ((error, failures) => failures % 20 === 1 && warn(`Events are being kept: ${error.message}`)),
    });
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
      return Promise.resolve(this.#sender.dropped('malformed', (error as Error).message, event));
    }
    return this.enqueue(event, encoded);
  }

  protected enqueue(event: FillwatchEvent, encoded: Encoded): Promise<Receipt> {
    const refuse = (cause: Dropped['cause'], message: string) =>
      Promise.resolve(this.#sender.dropped(cause, message, event));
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
    this.#sender.wake();
    return receipt;
  }

  /** Resolves once the buffer is less than half full. A producer that awaits it before each event never overflows. */
  async room(): Promise<void> {
    while (this.buffered >= this.#maxBuffered / 2 || this.#buffer.bytes >= MOST_BUFFERED_BYTES / 2) {
      await this.#sender.nextRemoval();
    }
  }

  /** Resolves once every event reported so far has its receipt. */
  flush(): Promise<void> {
    return this.#sender.flush();
  }

  /** Takes no more events, flushes, and tries once more those set aside. What is unstored after `timeoutMs` is dropped. */
  async close(timeoutMs = 30 * SECOND): Promise<void> {
    refusing(() => parse(timerMs, timeoutMs, 'timeoutMs'));
    this.#closed = true;
    await this.#sender.finish(timeoutMs);
  }

  /** An event that may well be stored is worth more than one that keeps failing. */
  #makeRoomFor({ bytes }: Encoded): boolean {
    while (this.buffered >= this.#maxBuffered || this.#buffer.bytes + bytes > MOST_BUFFERED_BYTES) {
      const failing = this.#buffer.oldestSetAside();
      if (!failing) return false;
      this.#sender.drop(
        [failing],
        'buffer_full',
        'The buffer is full, and Fillwatch keeps failing to store this event',
      );
    }
    return true;
  }
}
