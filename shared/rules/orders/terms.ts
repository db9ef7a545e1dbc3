import type { Recorded } from '../facts.ts';
import { isEvm } from '../ids.ts';
import { basisPoints, type Policy, WHOLE } from '../policy.ts';
import { DAY, SECOND } from '../time.ts';
import type { Opening, Output, Quote, QuotedOutput } from './facts.ts';

/** One event writes every scope of its order, and must fit one transaction. A test holds the widest to that. */
export const MAX_OUTPUTS = 32;
export const LONGEST_WINDOW = DAY;

export const EXCLUSIONS = [
  'no_solver',
  'unsupported',
  'no_quote',
  'destination_call',
  'quote_expired',
  'input_mismatch',
  'output_mismatch',
  'window_too_short',
] as const;
export type Exclusion = (typeof EXCLUSIONS)[number];

export interface CountedTerms {
  solverId: string;
  windowEndsAt: number;
  waitEndsAt: number;
  /** When a sweep may declare the wait over. */
  dueAt: number;
  /** Set if it names an escrow: the last instant at which a deposit leaves the solver time to fill. */
  depositBy?: number;
  lateIsMiss?: true;
  /** It names a segment for which its solver had no place left. */
  segmentIgnored?: true;
  exclusion?: undefined;
}

/** Fixed when the opening is recorded: later registrations and settings do not rewrite them. */
export type Terms = CountedTerms | { solverId?: string; windowEndsAt?: number; exclusion: Exclusion };

/** `registrant` is the solver who has registered the order's exclusive address, if any has. */
export function ownerOf(opening: Opening, registrant: string | undefined): string | undefined {
  const { exclusiveFor, quote } = opening;
  if (!exclusiveFor) return quote?.solverId;
  return registrant ?? (quote?.exclusiveFor === exclusiveFor ? quote.solverId : undefined);
}

/** Whose an order is, and what is known of that solver when the opening is recorded. */
export interface OwnerFacts {
  solverId: string | undefined;
  /** One of its exclusive orders has come with its quote. */
  quotesReported: boolean;
  /** The order's chains do not take the solver past its limit of scopes. */
  hasRoom: boolean;
  /** The solver has room for the order's segment as well as for its chains. */
  hasRoomForSegment: boolean;
}

export function termsOf(opening: Recorded<Opening>, { orders }: Policy, owner: OwnerFacts): Terms {
  const { solverId } = owner;
  const quote = opening.quote?.solverId === solverId ? opening.quote : undefined;
  const windowEndsAt = windowEnd(opening, quote, orders);
  if (solverId === undefined || windowEndsAt === undefined) return { windowEndsAt, exclusion: 'no_solver' };

  const exclusion = exclusionOf(opening, quote, windowEndsAt, orders, owner);
  if (exclusion) return { solverId, windowEndsAt, exclusion };

  const waitEndsAt = Math.min(opening.fillDeadline, windowEndsAt + orders.lateFillWaitSeconds * SECOND);
  const dueAt = Math.max(waitEndsAt, opening.recordedAt) + orders.reportGraceSeconds * SECOND;
  // Twice the usual time, since a solver waits to see a deposit confirmed.
  const depositBy = opening.inputSettler && windowEndsAt - 2 * orders.minWindowSeconds * SECOND;
  const lateIsMiss = orders.lateIsMiss || undefined;
  const segmentIgnored = (opening.segment && !owner.hasRoomForSegment) || undefined;
  return { solverId, windowEndsAt, waitEndsAt, dueAt, depositBy, lateIsMiss, segmentIgnored };
}

/**
 * When a pending order becomes overdue: the reporting grace after its window's end or its recording, whichever is
 * later. The terms do not store that grace, so it is worked back from `dueAt`.
 */
export const overdueFrom = ({ terms, opening }: { terms: CountedTerms; opening: Recorded<Opening> }): number =>
  Math.max(terms.windowEndsAt, opening.recordedAt) + terms.dueAt - Math.max(terms.waitEndsAt, opening.recordedAt);

export function windowEnd(opening: Opening, quote: Quote | undefined, limits: Policy['orders']): number | undefined {
  const seconds = isEvm(opening.originChain) ? limits.evmWindowSeconds : limits.otherWindowSeconds;
  const end = opening.exclusiveUntil ?? (quote && quote.issuedAt + seconds * SECOND);
  return end === undefined ? undefined : Math.min(end, opening.fillDeadline, opening.at + LONGEST_WINDOW);
}

function exclusionOf(
  opening: Opening,
  quote: Quote | undefined,
  windowEndsAt: number,
  limits: Policy['orders'],
  { quotesReported, hasRoom }: OwnerFacts,
): Exclusion | undefined {
  const { minInputPercent, maxInputPercent } = limits;
  if (opening.outputs.length > MAX_OUTPUTS || !hasRoom) return 'unsupported';
  if (!quote && (limits.requireQuote === 'auto' ? quotesReported : limits.requireQuote)) return 'no_quote';
  if (opening.outputs.some((output) => output.hasCall)) return 'destination_call';
  if (quote && opening.at > quote.expiresAt) return 'quote_expired';
  if (
    quote &&
    opening.inputAmount &&
    !isWithin(opening.inputAmount, quote.inputAmount, minInputPercent, maxInputPercent)
  )
    return 'input_mismatch';
  if (quote?.outputs && !asksAsQuoted(opening.outputs, quote.outputs, limits)) return 'output_mismatch';
  if (windowEndsAt - opening.at < limits.minWindowSeconds * SECOND) return 'window_too_short';
  return undefined;
}

/** Whether `amount` lies between these percentages of `quoted`, in exact integers. The bounds themselves count. */
function isWithin(amount: string, quoted: string, leastPercent: number, mostPercent: number): boolean {
  const [scaled, base] = [BigInt(amount) * BigInt(WHOLE), BigInt(quoted)];
  return base * BigInt(basisPoints(leastPercent)) <= scaled && scaled <= base * BigInt(basisPoints(mostPercent));
}

const assetOf = ({ chain, token }: Output) => `${chain} ${token}`;
const byAssetAndAmount = (a: Output, b: Output): number =>
  assetOf(a) === assetOf(b) ? Number(BigInt(a.amount ?? 0) - BigInt(b.amount ?? 0)) : assetOf(a) < assetOf(b) ? -1 : 1;

/** The order may list its outputs in another sequence than the quote, so both are sorted by token and amount first. */
function asksAsQuoted(outputs: readonly Output[], quoted: readonly QuotedOutput[], limits: Policy['orders']): boolean {
  if (outputs.length !== quoted.length) return false;
  const offers = quoted.toSorted(byAssetAndAmount);
  return outputs.toSorted(byAssetAndAmount).every(({ chain, token, amount = '0' }, index) => {
    const offer = offers[index];
    return chain === offer?.chain && token === offer.token && isWithin(amount, offer.amount, 0, limits.maxInputPercent);
  });
}
