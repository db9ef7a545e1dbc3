import type { Ledger } from '../ledger.ts';
import type { Output } from '../orders/facts.ts';
import { type CountedOrder, destinationsOf, toBeReadTo, unfilledOutputs } from '../orders/order.ts';
import { OLDEST_FACT } from '../time.ts';
import { type Check, held, PASSED, type UnsupportedCause, unsupported } from './result.ts';

// The lack of a fill is evidence only if Fillwatch would have heard of one by now.

export const checkProgress: Check = (ledger, order) => {
  const readTo = toBeReadTo(order);
  const chain = destinationsOf(order.opening).find((other) => (ledger.progress(other)?.indexedTo ?? readTo) < readTo);
  return chain ? held({ state: 'indexer', chain }) : PASSED;
};

/** A fill can be lost to damage after its order has become a miss. */
export const checkKeptFills: Check = (_, order) => (order.fillsDropped ? unsupported('visibility', 'dropped') : PASSED);

export const checkVisibility: Check = (ledger, order) => {
  for (const output of unfilledOutputs(order)) {
    const cause = whyUnseen(ledger, order, output);
    if (cause) return unsupported('visibility', cause, output.chain);
  }
  return PASSED;
};

function whyUnseen(ledger: Ledger, { orderId, opening }: CountedOrder, output: Output): UnsupportedCause | undefined {
  const { chain, hash, settler, settlerHash } = output;
  const { settlers, indexedTo, readFrom = 0 } = ledger.progress(chain) ?? {};
  const isWatched = indexedTo !== undefined || ledger.pulse(chain)?.latestFillAt !== undefined;
  if (!isWatched && ledger.hasReaders()) return 'unwatched';
  if (!settlers) return undefined;
  if (hash === undefined) return 'no_hash';
  if (settler === undefined || !settlers.includes(settler)) return 'other_settler';
  if (settlerHash && !/^0x[0-9a-f]{64}$/.test(orderId)) return 'other_id';
  // A reader that was down for longer than facts are taken finds the fill, and cannot record it.
  return opening.at < Math.max(readFrom, ledger.now - OLDEST_FACT) ? 'too_early' : undefined;
}
