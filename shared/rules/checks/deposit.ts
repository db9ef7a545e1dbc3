import { depositsOf, originsOf } from '../orders/order.ts';
import { follows } from '../progress.ts';
import { ANSWERED_WITHIN, type Check, type Finding, found, held, PASSED, unsupported } from './result.ts';

// Was it funded? A venue reports an order when it sees it, and no solver fills before the user has deposited.

/** It also passes an order whose escrow no reader follows. */
export const checkDeposit: Check = (ledger, order) => {
  const { opening, terms, waiting } = order;
  const { inputSettler, quote } = opening;
  if (!inputSettler) return PASSED;
  const expiresAt = quote?.solverId === terms.solverId ? quote.expiresAt : undefined;
  const tooLate = (at: number): Finding['reason'] | undefined =>
    at > (expiresAt ?? at) ? 'quote_expired' : at > (terms.depositBy ?? at) ? 'window_too_short' : undefined;

  const deposits = depositsOf(order);
  const latest = deposits.toSorted((a, b) => b.at - a.at)[0];
  const reason = latest && tooLate(latest.at);
  if (reason) return found({ check: 'deposit', reason, chain: latest.chain });

  const lacking = originsOf(opening).filter((chain) => !deposits.some((deposit) => deposit.chain === chain));
  const followed = lacking.filter((chain) => follows(ledger.progress(chain), inputSettler));
  for (const chain of followed) {
    const { indexedTo = 0, readTo = indexedTo, readFrom = 0 } = ledger.progress(chain) ?? {};
    if (opening.at < readFrom) return unsupported('deposit', 'too_early', chain);
    if (readTo >= terms.windowEndsAt) return found({ check: 'deposit', reason: 'withdrawn', chain });
  }
  if (waiting?.state === 'escrow' && lacking.includes(waiting.chain) && !followed.includes(waiting.chain))
    return unsupported('deposit', 'stopped', waiting.chain);
  const [chain] = followed;
  if (!chain) return PASSED;
  return ledger.now < terms.windowEndsAt + ANSWERED_WITHIN
    ? held({ state: 'escrow', chain })
    : unsupported('deposit', 'no_answer', chain);
};
