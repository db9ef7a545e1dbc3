import type { Swap } from '../../rules/makers/swap.ts';
import { isCounted, type Order } from '../../rules/orders/order.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { latestMisses } from '../../store/kinds/latest-misses.ts';

// Misses are indexed by solver. To show the latest of everybody's, or to find those that a blackout may cover, it is
// enough to know which solvers missed last.

function noteMiss(tx: Tx, solverId: string, at: number, window = 0): void {
  const noted = tx.peek(latestMisses, { solverId });
  if (noted && at - noted.at < MINUTE && window <= noted.longestWindow) return;
  const longestWindow = Math.max(window, noted?.longestWindow ?? 0);
  tx.put(latestMisses, { ...noted, solverId, at: Math.max(at, noted?.at ?? at), longestWindow });
}

export function noteMissedOrder(tx: Tx, order: Order): void {
  if (!isCounted(order) || order.verdict.outcome !== 'missed') return;
  const { opening, terms } = order;
  noteMiss(tx, terms.solverId, opening.at, terms.windowEndsAt - opening.at);
}

export function noteUnfilledSwap(tx: Tx, swap: Swap): void {
  if (swap.offer && swap.verdict.outcome === 'unfilled') noteMiss(tx, swap.offer.solverId, swap.offer.at);
}
