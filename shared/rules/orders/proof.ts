import type { Ledger } from '../ledger.ts';
import { DAY, MINUTE, OLDEST_FACT } from '../time.ts';
import type { Output } from './facts.ts';
import { type CountedOrder, type Question, type Unseen, unfilledOutputs } from './order.ts';

// A missing log is not a missing fill. This is what must be known before an order is `not_filled`.

/** How long after the wait's end a reader looks for the log of a fill that the settler has on record. */
export const LOOKED_FOR = DAY;
const LONGEST_BETWEEN_LOOKS = 10 * MINUTE;

/** Why an output could have been filled without Fillwatch hearing of it, if one could. */
export function unseenOf(ledger: Ledger, order: CountedOrder, hasReaders: boolean): Unseen | undefined {
  function causeOf({ chain, hash, settler, settlerHash }: Output): Unseen['cause'] | undefined {
    if (order.fillsDropped) return 'dropped';
    const { settlers, indexedTo, readFrom = 0 } = ledger.progress(chain) ?? {};
    if (hasReaders && indexedTo === undefined && ledger.pulse(chain)?.latestFillAt === undefined) return 'unwatched';
    if (!settlers) return undefined;
    if (hash === undefined) return 'no_hash';
    if (settler === undefined || !settlers.includes(settler)) return 'other_settler';
    if (settlerHash && !isSettlersId(order)) return 'other_id';
    // A reader that was down for longer than facts are taken finds the fill, and cannot record it.
    return order.opening.at < Math.max(readFrom, ledger.now - OLDEST_FACT) ? 'too_early' : undefined;
  }
  for (const output of unfilledOutputs(order)) {
    const cause = causeOf(output);
    if (cause) return { cause, chain: output.chain };
  }
  return undefined;
}

const isSettlersId = ({ orderId }: CountedOrder) => /^0x[0-9a-f]{64}$/.test(orderId);

/** What readers can ask about an order, in turn: each destination's settlers, and then each origin's escrow. */
export function questionsOf(ledger: Ledger, order: CountedOrder): Question[] {
  const { originChain, otherOrigins = [], inputSettler } = order.opening;
  const asked = unfilledOutputs(order).filter(
    ({ chain, settlerHash }) => settlerHash && ledger.progress(chain)?.settlers,
  );
  const chains = [...new Set(asked.map(({ chain }) => chain))];
  const questions = chains.map((chain): Question => ({ state: 'settler', chain }));
  const origins = [...new Set([originChain, ...otherOrigins])].filter(
    (chain) => inputSettler && isSettlersId(order) && ledger.progress(chain)?.settlers?.includes(inputSettler),
  );
  return [...questions, ...origins.map((chain): Question => ({ state: 'escrow', chain }))];
}

/**
 * When to search for a missing log again, as a time that the chain's progress (now `readTo`) must reach. Searches grow
 * rarer as the order ages. In the last ten minutes there is one at every run, so that the wait ends on time.
 */
export function nextLookAt({ terms }: CountedOrder, readTo: number): number {
  const pause = Math.min((readTo - terms.waitEndsAt) / 4, LONGEST_BETWEEN_LOOKS);
  return Math.floor(
    Math.max(readTo + 1, Math.min(readTo + pause, terms.waitEndsAt + LOOKED_FOR - LONGEST_BETWEEN_LOOKS)),
  );
}
