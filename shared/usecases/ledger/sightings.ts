import { chainOfAddress, ZERO_ADDRESS } from '../../contract/address.ts';
import type { Address } from '../../rules/ids.ts';
import type { OpenedOrder, Order, RecordedFill } from '../../rules/orders/order.ts';
import { isOwn } from '../../rules/orders/outcome.ts';
import { HOUR } from '../../rules/time.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { registrations, type Sighting, sightings } from '../../store/kinds/addresses.ts';

/**
 * Lists for the operator the addresses that nobody has registered: that of a new order or else of its quote, and one
 * that has just filled a solver's order as someone else.
 */
export function noteUnownedAddress(tx: Tx, order: OpenedOrder, before?: Order): void {
  const { opening, terms, fills } = order;
  const isUnowned = (address?: Address) =>
    address !== undefined && address !== ZERO_ADDRESS && unlessDamaged(() => !tx.peek(registrations, { address }));
  const named = !before?.opening && [opening.exclusiveFor, opening.quote?.exclusiveFor].find(isUnowned);
  if (named) note(tx, named, order);
  const newFills = terms.solverId === undefined ? [] : fills.slice(before?.opening ? before.fills.length : 0);
  const fill = newFills.find((fill) => !isOwn(fill, order) && isUnowned(fill.filler));
  if (fill) note(tx, fill.filler, order, fill);
}

/** Anyone can open an order to any address. A fill of a solver's order hints at whose it is, and a quote says so. */
const weightOf = ({ namedInQuote, filledFor }: Sighting) => (namedInQuote ? 2 : filledFor ? 1 : 0);

function note(tx: Tx, address: Address, { orderId, opening, terms }: OpenedOrder, fill?: RecordedFill): void {
  const seen = tx.peek(sightings, { address });
  const sighting: Sighting = {
    ...seen,
    address,
    chain: chainOfAddress(address, opening, fill?.outputIndex),
    orderId,
    quotedBy: opening.quote?.solverId,
    namedInQuote: opening.quote?.exclusiveFor === address || undefined,
    filledFor: fill && terms.solverId,
    seenAt: tx.now,
    registered: undefined,
  };
  const gain = seen && !seen.registered ? weightOf(sighting) - weightOf(seen) : 1;
  // Once an hour is enough for a list, and keeps a busy address from becoming a contended item.
  if (seen && gain <= 0 && tx.now - seen.seenAt < HOUR) return;
  tx.put(sightings, seen && gain < 0 ? { ...seen, seenAt: tx.now } : sighting);
}
