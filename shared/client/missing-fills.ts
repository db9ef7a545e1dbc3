import { MAX_EVENTS } from '../contract/events.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import { ABOUT_THE_BODY, deliver, type Line } from './delivery.ts';
import { asFillwatchError } from './error.ts';
import type { Encoded } from './events.ts';
import { pathPart } from './queries.ts';

interface MissingFill extends Encoded {
  orderId: string;
  /** It has left the buffer, so nothing else will send it again. */
  isDropped: boolean;
  /** Its order's destinations. Absent: it may be on any chain. Empty: the order has not been opened yet. */
  chains?: string[];
}

const FILLS_KEPT = 100_000;
/** A proxy that refuses this many fills in a row, each sent alone, is taken to be refusing everything. */
const MOST_REFUSED_ALONE = 16;
const ORDERS_READ_AT_ONCE = 16;

/**
 * The valid fills that Fillwatch has failed on or never got. `chain.indexed` says that every earlier fill of its chain is
 * stored, so one that passed such a fill would make a miss of a filled order.
 */
export class MissingFills {
  readonly #line: Line;
  readonly #fills = new Map<string, MissingFill>();
  /** The time of the earliest fill that there was no room to remember. No progress can ever pass it. */
  #forgottenAt = Number.POSITIVE_INFINITY;
  /** No fill is earlier than this. It spares a search of them all for the progress that was buffered before an overflow. */
  #earliestAt = Number.POSITIVE_INFINITY;

  constructor(line: Line) {
    this.#line = line;
  }

  get isEmpty(): boolean {
    return this.#fills.size === 0 && this.#forgottenAt === Number.POSITIVE_INFINITY;
  }

  add({ event, read, bytes }: Encoded, isDropped: boolean): void {
    if (read.type !== 'output.filled') return;
    this.#earliestAt = this.isEmpty ? read.at : Math.min(this.#earliestAt, read.at);
    const key = JSON.stringify(read);
    const known = this.#fills.get(key);
    // Fields that Fillwatch ignores may be of any size, and are not kept.
    const { type, orderId, at, filler, outputIndex, outputHash, txHash } = event;
    const fill = { type, orderId, at, filler, outputIndex, outputHash, txHash };
    if (!known && this.#fills.size >= FILLS_KEPT) this.#forgottenAt = Math.min(this.#forgottenAt, read.at);
    else this.#fills.set(key, { ...known, event: fill, read, bytes, orderId: read.orderId, isDropped });
  }

  delete({ read }: Encoded): void {
    if (this.#fills.size > 0) this.#fills.delete(JSON.stringify(read));
  }

  /** Whether this event is progress that is late enough to pass one of them, on whichever chain. */
  mayHoldBack({ read }: Encoded): boolean {
    return read.type === 'chain.indexed' && !this.isEmpty && this.#earliestAt <= read.at;
  }

  /**
   * Sends the dropped fills again, and yields after each request so that other events can go in between. It ends early
   * if Fillwatch cannot be reached. A proxy may refuse a large body, or one fill, and must not keep out the rest.
   */
  async *resend(): AsyncGenerator<void> {
    const dropped = [...this.#fills.values()].filter(({ isDropped }) => isDropped);
    let [size, refusedAlone] = [MAX_EVENTS, 0];
    while (dropped.length > 0 && refusedAlone < MOST_REFUSED_ALONE) {
      const fills = dropped.slice(0, size);
      try {
        for (const [i, { status }] of (await deliver(this.#line, fills)).entries()) {
          if (status !== 'failed' && status !== 'ahead') this.delete(fills[i] as MissingFill);
        }
        dropped.splice(0, fills.length);
        [size, refusedAlone] = [Math.min(2 * size, MAX_EVENTS), 0];
      } catch (error) {
        if (!ABOUT_THE_BODY.includes(asFillwatchError(error).status ?? 0)) return;
        size = Math.ceil(fills.length / 2);
        if (fills.length === 1) {
          dropped.shift();
          refusedAlone++;
        }
      }
      yield;
    }
  }

  /** Finds out which chains the fills up to a time are on, so that they hold back no other chain. */
  async findChains(until: number): Promise<void> {
    const unplaced = [...this.#fills.values()].filter(({ read, chains }) => read.at <= until && !chains?.length);
    // An order that had not been opened may have been since.
    for (const fill of unplaced) fill.chains = undefined;
    await Promise.all(unplaced.slice(0, ORDERS_READ_AT_ONCE).map((fill) => this.#place(fill)));
  }

  /** Whether this event is progress that would pass one of them. */
  holdsBack(event: Encoded): boolean {
    const progress = event.read;
    if (progress.type !== 'chain.indexed' || !this.mayHoldBack(event)) return false;
    for (const { read, chains } of this.#fills.values()) {
      if (read.at <= progress.at && (chains?.includes(progress.chain) ?? true)) return true;
    }
    return this.#forgottenAt <= progress.at;
  }

  async #place(fill: MissingFill): Promise<void> {
    const { connection, signal } = this.#line;
    fill.chains = await connection
      .attempt<OrderAnswer>('GET', `/api/v1/orders/${pathPart(fill.orderId)}`, { signal })
      .then(
        ({ answer }) => answer?.chains,
        (error) => (asFillwatchError(error).code === 'not_found' ? [] : undefined),
      );
  }
}
