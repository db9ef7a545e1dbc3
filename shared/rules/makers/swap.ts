import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import type { Excuse } from '../operator/excuse.ts';
import type { Policy } from '../policy.ts';
import type { Entry } from '../scopes/scope.ts';
import { SECOND } from '../time.ts';
import type { Ending, Offer, Submission } from './facts.ts';

export const SWAP_OUTCOMES = ['filled', 'unfilled', 'pending', 'excluded'] as const;
export type SwapOutcome = (typeof SWAP_OUTCOMES)[number];

export const SWAP_REASONS = [
  'late_response',
  'tampered',
  'confirmed',
  'withdrawn',
  'not_signed',
  'failed_on_chain',
  'accepted',
  'no_response',
  'venue_lost',
  'waiting',
  'excused',
] as const;
export type SwapReason = (typeof SWAP_REASONS)[number];

export interface SwapVerdict {
  outcome: SwapOutcome;
  reason: SwapReason;
}

/** Where a swap keeps each fact that follows its offer. */
export const FIELD_OF = {
  'swap.submitted': 'submitted',
  'swap.confirmed': 'confirmed',
  'swap.failed': 'failed',
  'swap.expired': 'expired',
  'swap.withdrawn': 'withdrawn',
} as const;

/** What is known of a swap whose offer has not been reported yet. */
export interface EarlySwap {
  swapId: string;
  submitted?: Recorded<Submission>;
  confirmed?: Recorded<Ending>;
  failed?: Recorded<Ending>;
  expired?: Recorded<Ending>;
  withdrawn?: Recorded<Ending>;
  offer?: undefined;
}

/** All that a swap's outcome depends on. */
export interface JudgedSwap extends Omit<EarlySwap, 'offer'> {
  offer: Recorded<Offer>;
  deadline: number;
  /** Whose signature the reply needs. Absent: none is checked. */
  makerSigner?: number;
  waitOverAt?: number;
  /** The wait ended with the lease of the offer's stream. */
  venueLost?: true;
  /** The incident, or `operator`, that excuses it if it is unfilled. */
  excusedBy?: Excuse;
}

export interface OfferedSwap extends JudgedSwap {
  /** When a sweep may declare that no answer came. */
  dueAt: number;
  entry: Entry;
  verdict: SwapVerdict;
  backfilled?: true;
}

export type Swap = EarlySwap | OfferedSwap;

export type LastLookSettings = Pick<Policy['breaker'], 'swapTimeoutSeconds' | 'makerSigner'>;

/** They are fixed with the offer: a later change of settings does not rewrite them. */
export const termsOfOffer = ({ at }: Offer, { swapTimeoutSeconds, makerSigner }: LastLookSettings) => ({
  deadline: at + swapTimeoutSeconds * SECOND,
  makerSigner: makerSigner === false ? undefined : makerSigner,
});

export function isTampered({ offer, submitted }: EarlySwap | JudgedSwap): boolean {
  if (!offer || !submitted) return false;
  if (submitted.tampered) return true;
  if (offer.laterVersion) return false;
  const compared = offer.messageHash !== undefined && submitted.messageHash !== undefined;
  return submitted.unreadable ?? (compared && offer.messageHash !== submitted.messageHash);
}

/** A transaction that has no such signer leaves the maker nowhere to sign, which is not the maker's fault. */
const lacks = (reply: Submission | undefined, signer: number | undefined): boolean =>
  signer !== undefined && reply?.missingSigners?.includes(signer) === true;

export function isUnsigned({ offer, submitted, makerSigner }: JudgedSwap): boolean {
  if (submitted?.unsigned) return true;
  return !offer.laterVersion && lacks(submitted, makerSigner);
}

const excluded = (reason: SwapReason): SwapVerdict => ({ outcome: 'excluded', reason });
const unfilled = ({ excusedBy }: JudgedSwap, reason: SwapReason): SwapVerdict =>
  excusedBy ? excluded('excused') : { outcome: 'unfilled', reason };

/** The table of swap outcomes. The first row that applies decides. */
export function judgeSwap(swap: JudgedSwap): SwapVerdict {
  const isLate = swap.submitted && swap.submitted.at > swap.deadline;
  if (isLate) return swap.withdrawn ? excluded('withdrawn') : unfilled(swap, 'late_response');
  if (isTampered(swap)) return excluded('tampered');
  if (swap.confirmed) return { outcome: 'filled', reason: 'confirmed' };
  if (swap.withdrawn) return excluded('withdrawn');
  if (isUnsigned(swap)) return unfilled(swap, 'not_signed');
  if (swap.failed) return excluded('failed_on_chain');
  if (swap.submitted) return { outcome: 'pending', reason: 'accepted' };
  if (swap.expired) return unfilled(swap, 'no_response');
  if (swap.waitOverAt) return swap.venueLost ? excluded('venue_lost') : unfilled(swap, 'no_response');
  return { outcome: 'pending', reason: 'waiting' };
}

/** A client adds the stream's id to an offer only while it holds the lease, so a repeat of the offer may lack it. */
export function compareOffers(recorded: Offer, reported: Offer): Repeat {
  const streamId = recorded.streamId && (reported.streamId ?? recorded.streamId);
  return compareFacts('The offer', recorded, { ...reported, streamId });
}

/** In comparing two replies, only the maker's own signature matters. An unreadable reply counts as a tampered one. */
export function compareReplies(recorded: Submission, reported: Submission, makerSigner: number | undefined): Repeat {
  const alike = (reply: Submission) => ({
    at: reply.at,
    messageHash: reply.messageHash,
    tampered: reply.tampered ?? reply.unreadable,
    unsigned: reply.unsigned ?? lacks(reply, makerSigner),
  });
  return compareFacts('This swap.submitted', alike(recorded), alike(reported));
}
