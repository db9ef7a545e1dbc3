import type { Block } from '../../outbound/chain-node.ts';
import { type AskedOrder, noteAnswer } from '../../rules/orders/steps.ts';
import { MINUTE } from '../../rules/time.ts';
import { blockBefore } from './blocks.ts';
import { onEach, type Run, recordLogs } from './run.ts';

/** A fill may be older than its order's opening, if the venue saw the order late. */
const LOOKED_BEFORE = 10 * MINUTE;
/** Orders that were opened this close together share one search. */
const SEARCH = { within: 15 * MINUTE, orders: 50 };

/** An order with a fill that the settler has on record, and whose log is missing. */
export type Lost = AskedOrder & { waiting: { state: 'log' } };
export const isLost = (order: AskedOrder): order is Lost => order.waiting.state === 'log';

/** Searches by order id. That keeps the answer short, so even a node that cuts long answers gives it. */
export async function lookForLogs(run: Run, lost: readonly Lost[], confirmed: Block): Promise<void> {
  const { node, bookmark, ranges } = run;
  const left = lost.toSorted((a, b) => a.opening.at - b.opening.at);
  while (left[0]) {
    const openedAt = left[0].opening.at;
    const near = left.filter(({ opening }) => opening.at <= openedAt + SEARCH.within);
    const group = left.splice(0, Math.min(near.length, SEARCH.orders));
    // The next search is set first, so that one which never finishes does not starve the others.
    await onEach(run, group, (ledger, order) => noteAnswer(ledger, order, { type: 'filled', ...order.waiting }));
    const first = await blockBefore(node, confirmed, openedAt - LOOKED_BEFORE, { slack: 2 * MINUTE });
    const last = Math.min(confirmed.number, Math.max(...group.map(({ waiting }) => waiting.block)));
    const filter = { settlers: bookmark.reader.settlers, orderIds: group.map(({ orderId }) => orderId) };
    const missing = new Set(
      group.map(({ orderId, opening, waiting }) => orderId + opening.outputs[waiting.outputIndex]?.hash),
    );
    for await (const { logs } of ranges.read(filter, first.number, last)) {
      await recordLogs(run, logs);
      for (const log of logs) if (log.type === 'output.filled') missing.delete(log.orderId + log.outputHash);
      if (missing.size === 0) break;
    }
  }
}
