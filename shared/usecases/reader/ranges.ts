import pLimit from 'p-limit';
import { type Block, type ChainNode, NodeFailure, type SettlerLog } from '../../outbound/chain-node.ts';
import type { Event } from '../../rules/facts.ts';
import type { Address } from '../../rules/ids.ts';

/** As many as are stored in a few seconds. Some nodes also stop at this many, without saying so. */
const MOST_LOGS = 1000;
/** After an answer the span grows by a quarter, so under a fixed cap about one request in four is refused. */
const GROWTH = 1.25;

/**
 * Fetches logs in ranges as wide as the node allows. Every node words its cap differently, so any failure but a rate limit
 * halves the range.
 */
export class LogRanges {
  readonly #node: ChainNode;
  readonly #settlers: readonly Address[];
  /** Absent until a range has been too wide. */
  span: number | undefined;
  #widestAnswered = 1;

  constructor(node: ChainNode, settlers: readonly Address[], span: number | undefined) {
    this.#node = node;
    this.#settlers = settlers;
    this.span = span;
  }

  /** Hands over the logs of the blocks after `after`, up to `until`, a range at a time. */
  async each(after: number, until: number, take: (logs: SettlerLog[], last: Block) => Promise<void>): Promise<void> {
    let from = after + 1;
    while (from <= until) {
      const allowed = this.span;
      const width = Math.min(allowed ?? Number.POSITIVE_INFINITY, until - from + 1);
      // Halved beforehand, so that a range which a run has no time to finish is narrower in the next.
      this.span = Math.ceil(width / 2);
      const answer = await this.#node.logs(this.#settlers, from, from + width - 1).catch((error) => {
        if (!(error instanceof NodeFailure)) throw error;
        if (width > 1 && error.kind !== 'limited') return;
        // Width was not the cause. Left narrow, a reader with few calls a minute would never catch up.
        this.span = error.kind === 'limited' ? allowed : this.#widestAnswered;
        throw error;
      });
      if (!answer) continue;

      const logs = answer.logs.toSorted((a, b) => a.block - b.block);
      const halfway = logs[MOST_LOGS / 2];
      if (halfway && logs.length >= MOST_LOGS && width > 1) {
        this.span = Math.max(1, Math.min(halfway.block - from, width - 1));
        continue;
      }
      await take(logs, answer.last);
      this.span = allowed && Math.max(allowed, Math.ceil(width * GROWTH));
      this.#widestAnswered = Math.max(this.#widestAnswered, width);
      from += width;
    }
  }
}

/** The logs as events. One that the node did not date costs a call for its block. */
export function eventsOf(node: ChainNode, logs: readonly SettlerLog[]): Promise<Event[]> {
  const aFewAtOnce = pLimit(4);
  const blocks = new Map<number, Promise<Block>>();
  async function timeOf(number: number): Promise<number> {
    const block = blocks.get(number) ?? aFewAtOnce(() => node.block(number));
    blocks.set(number, block);
    return (await block).at;
  }
  const events = logs.map(async ({ block, ...fact }): Promise<Event> => {
    switch (fact.type) {
      case 'output.filled':
        return { ...fact, fromLog: true };
      case 'order.refunded':
        return { ...fact, at: fact.at ?? (await timeOf(block)) };
    }
  });
  return Promise.all(events).finally(aFewAtOnce.clearQueue);
}
