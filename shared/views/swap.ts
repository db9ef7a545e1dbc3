import type { SwapAnswer } from '../contract/maker-answers.ts';
import { iso } from '../contract/time.ts';
import { isTampered, isUnsigned, type OfferedSwap, type SwapReason } from '../rules/makers/swap.ts';
import { nameOfExcuse } from '../rules/operator/excuse.ts';
import { recordedView } from './order.ts';
import { spanInWords } from './words.ts';

const SWAP_EXPLANATIONS: Record<SwapReason, string> = {
  late_response: 'The maker answered after the last-look deadline.',
  tampered: 'The maker returned a changed or unreadable transaction, which takes it offline until it connects again.',
  confirmed: 'It was confirmed on chain.',
  withdrawn: 'The venue withdrew it, which does not count against the maker.',
  not_signed: "The returned transaction lacked the maker's signature, or had a wrong one. The maker must sign it.",
  failed_on_chain: 'It failed on chain, which does not count against the maker.',
  accepted: 'The maker answered in time, and the result on chain is not known yet.',
  no_response: 'The maker did not answer by the last-look deadline.',
  venue_lost: "The venue's server was lost before it reported an answer, which does not count against the maker.",
  waiting: 'The maker has not answered yet.',
  excused: 'It would be unfilled, but an incident excuses it.',
};

type Span = Parameters<typeof spanInWords>[0];

function explainSwap({ verdict: { reason }, excusedBy }: OfferedSwap, incident: Span | undefined): string {
  if (reason !== 'excused') return SWAP_EXPLANATIONS[reason];
  if (excusedBy?.type === 'operator') return 'It would be unfilled, but the operator has excused it.';
  return incident
    ? `It would be unfilled, but it is excused by an incident ${spanInWords(incident)}.`
    : SWAP_EXPLANATIONS[reason];
}

/** `incident` is the one that excuses it, unless that has been removed. */
export function swapView(swap: OfferedSwap, incident: Span | undefined): SwapAnswer {
  const { offer, submitted, confirmed, failed, expired, withdrawn, verdict } = swap;
  return {
    swapId: swap.swapId,
    solverId: offer.solverId,
    ...verdict,
    explanation: explainSwap(swap, incident),
    offeredAt: iso(offer.at),
    deadline: iso(swap.deadline),
    makerSigner: swap.makerSigner ?? null,
    excusedBy: swap.excusedBy ? nameOfExcuse(swap.excusedBy) : null,
    backfilled: swap.backfilled ?? false,
    offer: {
      ...recordedView(offer),
      streamId: offer.streamId ?? null,
      messageHash: offer.messageHash ?? null,
      laterVersion: offer.laterVersion ?? false,
    },
    submitted: submitted
      ? {
          ...recordedView(submitted),
          messageHash: submitted.messageHash ?? null,
          tampered: isTampered(swap),
          unsigned: isUnsigned(swap),
        }
      : null,
    confirmed: confirmed ? { ...recordedView(confirmed), txHash: confirmed.txHash ?? null } : null,
    failed: failed ? { ...recordedView(failed), detail: failed.detail ?? null } : null,
    expired: expired ? recordedView(expired) : null,
    withdrawn: withdrawn ? { ...recordedView(withdrawn), detail: withdrawn.detail ?? null } : null,
  };
}
