import type { OpenedOrder } from '../rules/order.ts';
import { HOUR } from '../rules/time.ts';
import type { Tx } from '../store/draft.ts';
import { sightings } from '../store/kinds/addresses.ts';

/** Lists the exclusive address of a new order for the operator, if it is nobody's. */
export function noteUnownedAddress(tx: Tx, { orderId, opening, terms }: OpenedOrder): void {
  const address = opening.exclusiveFor;
  if (terms.solverId !== undefined || !address) return;
  // Once an hour is enough for a list, and keeps a busy address from becoming a contended item.
  const seenAt = tx.peek(sightings, { address })?.seenAt ?? 0;
  const chain = opening.outputs[0]?.chain ?? opening.originChain;
  if (tx.now - seenAt >= HOUR) tx.put(sightings, { address, chain, orderId, seenAt: tx.now });
}
