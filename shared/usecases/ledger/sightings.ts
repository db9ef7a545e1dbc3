import type { OpenedOrder } from '../../rules/orders/order.ts';
import { HOUR } from '../../rules/time.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { sightings } from '../../store/kinds/addresses.ts';
import { findRegistrations } from './spellings.ts';

/** Lists for the operator the exclusive address of a new order, or else of its quote, if nobody has registered it. */
export const noteUnownedAddress = (tx: Tx, order: OpenedOrder): void => unlessDamaged(() => note(tx, order));

function note(tx: Tx, { orderId, opening }: OpenedOrder): void {
  const { exclusiveFor, quote } = opening;
  const address = [exclusiveFor, quote?.exclusiveFor].find(
    (address) => address && findRegistrations(tx, address).length === 0,
  );
  if (!address) return;
  const namedInQuote = quote?.exclusiveFor === address || undefined;
  const seen = tx.peek(sightings, { address });
  // Once an hour is enough for a list, and keeps a busy address from becoming a contended item.
  const isNews = !seen || tx.now - seen.seenAt >= HOUR || (namedInQuote && !seen.namedInQuote);
  if (!isNews) return;
  const chain = opening.outputs[0]?.chain ?? opening.originChain;
  // Anyone can open an order to any address. A quote that names it says whose it is, so only another replaces it.
  const isWeaker = seen?.namedInQuote && !namedInQuote;
  const evidence = isWeaker ? seen : { ...seen, address, chain, orderId, quotedBy: quote?.solverId, namedInQuote };
  tx.put(sightings, { ...evidence, seenAt: tx.now });
}
