import type { Swap } from '../../rules/makers/swap.ts';
import { suspectAmong, withExcluded } from '../../rules/operator/exclusions.ts';
import type { Order } from '../../rules/orders/order.ts';
import type { Tx } from '../../store/draft.ts';
import { type Exclusions, exclusions } from '../../store/kinds/exclusions.ts';

type Verdict = { outcome: string; reason: string } | undefined;

const exclusionIn = (verdict: Verdict) => (verdict?.outcome === 'excluded' ? verdict.reason : undefined);

/** Carries a change of verdict into the solver's counts. */
function recount(tx: Tx, id: Pick<Exclusions, 'solverId' | 'of'>, at: number, before: Verdict, after: Verdict): void {
  const [was, is] = [exclusionIn(before), exclusionIn(after)];
  if (was === is) return;
  const stored = tx.get(exclusions, id);
  let counts = stored?.counts ?? [];
  if (was) counts = withExcluded(counts, { at, reason: was, change: -1 }, tx.now);
  if (is) counts = withExcluded(counts, { at, reason: is, change: 1 }, tx.now);
  const isSuspect = id.of === 'orders' && suspectAmong(counts, tx.now);
  tx.put(exclusions, { ...stored, ...id, counts, dueAt: stored?.dueAt ?? (isSuspect ? tx.now : undefined) });
}

export function noteExcludedOrder(tx: Tx, order: Order, before: Order | undefined): void {
  if (!order.opening || order.terms.solverId === undefined) return;
  const id = { solverId: order.terms.solverId, of: 'orders' } as const;
  recount(tx, id, order.opening.at, before?.opening && before.verdict, order.verdict);
}

export function noteExcludedSwap(tx: Tx, swap: Swap, before: Swap | undefined): void {
  if (!swap.offer) return;
  const id = { solverId: swap.offer.solverId, of: 'swaps' } as const;
  recount(tx, id, swap.offer.at, before?.offer && before.verdict, swap.verdict);
}
