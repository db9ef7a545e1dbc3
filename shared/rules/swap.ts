import type { Recorded } from './facts.ts';
import type { Offer, Submission } from './maker-facts.ts';
import type { Entry } from './scope.ts';

export const SWAP_OUTCOMES = ['filled', 'unfilled', 'pending', 'excluded'] as const;
export type SwapOutcome = (typeof SWAP_OUTCOMES)[number];

export const SWAP_REASONS = [
  'late_response',
  'tampered',
  'confirmed',
  'failed_on_chain',
  'accepted',
  'no_response',
  'waiting',
  'excused',
] as const;
export type SwapReason = (typeof SWAP_REASONS)[number];

export interface SwapVerdict {
  outcome: SwapOutcome;
  reason: SwapReason;
}

export type Ending = Recorded<{ at: number; detail?: string }>;

/** What is known of a swap whose offer has not been reported yet. */
export interface EarlySwap {
  swapId: string;
  submitted?: Recorded<Submission>;
  confirmed?: Ending;
  failed?: Ending;
  expired?: Ending;
  offer?: undefined;
}

export interface OfferedSwap extends Omit<EarlySwap, 'offer'> {
  offer: Recorded<Offer>;
  deadline: number;
  /** When a sweep may declare that no answer came. */
  dueAt: number;
  entry: Entry;
  verdict: SwapVerdict;
  backfilled?: true;
  waitOverAt?: number;
  /** The incident, or `operator`, that excuses it if it is unfilled. */
  excusedBy?: string;
}

export type Swap = EarlySwap | OfferedSwap;

export function isTampered({ offer, submitted }: Swap): boolean {
  if (!offer || !submitted) return false;
  const compared = offer.messageHash !== undefined && submitted.messageHash !== undefined;
  return submitted.tampered ?? (compared && offer.messageHash !== submitted.messageHash);
}

/** The table of swap outcomes. The first row that applies decides. */
export function judgeSwap(swap: OfferedSwap): SwapVerdict {
  const unfilled = (reason: SwapReason): SwapVerdict =>
    swap.excusedBy ? { outcome: 'excluded', reason: 'excused' } : { outcome: 'unfilled', reason };

  if (swap.submitted && swap.submitted.at > swap.deadline) return unfilled('late_response');
  if (isTampered(swap)) return { outcome: 'excluded', reason: 'tampered' };
  if (swap.confirmed) return { outcome: 'filled', reason: 'confirmed' };
  if (swap.failed) return { outcome: 'excluded', reason: 'failed_on_chain' };
  if (swap.submitted) return { outcome: 'pending', reason: 'accepted' };
  if (swap.expired || swap.waitOverAt) return unfilled('no_response');
  return { outcome: 'pending', reason: 'waiting' };
}
