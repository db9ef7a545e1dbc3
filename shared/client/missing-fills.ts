import type { OrderAnswer } from '../contract/order-answers.ts';
import { ABOUT_THE_BODY, deliver, type Line } from './delivery.ts';
import { asFillwatchError } from './error.ts';
import type { Encoded } from './events.ts';
import { segment } from './queries.ts';

interface MissingFill extends Encoded {
  orderId: string;
  /** It has left the buffer, so nothing else will send it again. */
  isDropped: boolean;
  /** Its order's destinations. Absent: it may be on any chain. Empty: the order has not been opened yet. */
  chains?: string[];
}

const FILLS_KEPT = 100_000;
/** Few enough to get past a firewall's limit on bodies, which may be why they were dropped. */
const FILLS_A_REQUEST = 16;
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

  constructor(line: Line) {
    this.#line = line;
  }

  get isEmpty(): boolean {
    return this.#fills.size === 0 && this.#forgottenAt === Number.POSITIVE_INFINITY;
  }

  add({ event, read, bytes }: Encoded, isDropped: boolean): void {
    if (read.type !== 'output.filled') return;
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

  /** Sends the dropped fills again, and finds out which chains those that are still missing are on. */
  async recover(): Promise<void> {
    const dropped = [...this.#fills.values()].filter(({ isDropped }) => isDropped);
    for (let first = 0; first < dropped.length; first += FILLS_A_REQUEST) {
      if (!(await this.#resend(dropped.slice(first, first + FILLS_A_REQUEST)))) break;
    }
    const unplaced = [...this.#fills.values()].filter(({ chains }) => !chains?.length);
    await Promise.all(unplaced.slice(0, ORDERS_READ_AT_ONCE).map((fill) => this.#place(fill)));
  }

  /** Says whether Fillwatch answered for any of them. A proxy that refuses one fill must not keep out the others. */
  async #resend(fills: readonly MissingFill[]): Promise<boolean> {
    try {
      for (const [i, { status }] of (await deliver(this.#line, fills)).entries()) {
        if (status !== 'failed' && status !== 'ahead') this.delete(fills[i] as MissingFill);
      }
      return true;
    } catch (error) {
      if (fills.length === 1 || !ABOUT_THE_BODY.includes(asFillwatchError(error).status ?? 0)) return false;
      return (await Promise.all(fills.map((fill) => this.#resend([fill])))).includes(true);
    }
  }

  /** Whether this event is progress that would pass one of them. */
  holdsBack({ read: progress }: Encoded): boolean {
    if (progress.type !== 'chain.indexed') return false;
    for (const { read, chains } of this.#fills.values()) {
      if (read.at <= progress.at && (chains?.includes(progress.chain) ?? true)) return true;
    }
    return this.#forgottenAt <= progress.at;
  }

  async #place(fill: MissingFill): Promise<void> {
    const { connection, signal } = this.#line;
    fill.chains = await connection
      .attempt<OrderAnswer>('GET', `/api/v1/orders/${segment(fill.orderId)}`, { signal })
      .then(
        ({ answer }) => answer?.chains,
        (error) => (asFillwatchError(error).code === 'not_found' ? [] : undefined),
      );
  }
}
