import type { SwapAnswer } from '../contract/answers.ts';
import { iso } from '../contract/time.ts';
import { isTampered, type OfferedSwap } from '../rules/swap.ts';
import { recordedView } from './order.ts';
import { SWAP_EXPLANATIONS } from './words.ts';

export function swapView(swap: OfferedSwap): SwapAnswer {
  const { offer, submitted, confirmed, failed, expired, verdict } = swap;
  return {
    swapId: swap.swapId,
    solverId: offer.solverId,
    ...verdict,
    explanation: SWAP_EXPLANATIONS[verdict.reason],
    offeredAt: iso(offer.at),
    deadline: iso(swap.deadline),
    excusedBy: swap.excusedBy ?? null,
    backfilled: swap.backfilled ?? false,
    offer: { ...recordedView(offer), messageHash: offer.messageHash ?? null },
    submitted: submitted
      ? { ...recordedView(submitted), messageHash: submitted.messageHash ?? null, tampered: isTampered(swap) }
      : null,
    confirmed: confirmed ? recordedView(confirmed) : null,
    failed: failed ? { ...recordedView(failed), detail: failed.detail ?? null } : null,
    expired: expired ? recordedView(expired) : null,
  };
}
