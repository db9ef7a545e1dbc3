import type { Recorded } from './facts.ts';
import { isEvm } from './ids.ts';
import type { Opening, Quote } from './order-facts.ts';
import { basisPoints, type Policy, WHOLE } from './policy.ts';
import { DAY, SECOND } from './time.ts';

/** One event writes every scope of its order, and must fit one transaction. */
export const MAX_OUTPUTS = 32;
export const LONGEST_WINDOW = DAY;

export const EXCLUSIONS = [
  'no_solver',
  'unsupported',
  'no_quote',
  'destination_call',
  'quote_expired',
  'input_mismatch',
  'window_too_short',
] as const;
export type Exclusion = (typeof EXCLUSIONS)[number];

export interface CountedTerms {
  solverId: string;
  windowEndsAt: number;
  waitEndsAt: number;
  /** When a sweep may declare the wait over. */
  dueAt: number;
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

export function termsOf(opening: Recorded<Opening>, solverId: string | undefined, policy: Policy): Terms {
  const { orders } = policy;
  const quote = opening.quote?.solverId === solverId ? opening.quote : undefined;
  const windowEndsAt = windowEnd(opening, quote, orders);
  if (solverId === undefined || windowEndsAt === undefined) return { windowEndsAt, exclusion: 'no_solver' };

  const exclusion = exclusionOf(opening, quote, windowEndsAt, orders);
  if (exclusion) return { solverId, windowEndsAt, exclusion };

  const waitEndsAt = Math.min(opening.fillDeadline, windowEndsAt + orders.lateFillWaitSeconds * SECOND);
  const dueAt = Math.max(waitEndsAt, opening.recordedAt) + orders.reportGraceSeconds * SECOND;
  return { solverId, windowEndsAt, waitEndsAt, dueAt };
}

function windowEnd(opening: Opening, quote: Quote | undefined, limits: Policy['orders']): number | undefined {
  const seconds = isEvm(opening.originChain) ? limits.evmWindowSeconds : limits.otherWindowSeconds;
  const end = opening.exclusiveUntil ?? (quote && quote.issuedAt + seconds * SECOND);
  return end === undefined ? undefined : Math.min(end, opening.fillDeadline, opening.at + LONGEST_WINDOW);
}

function exclusionOf(
  opening: Opening,
  quote: Quote | undefined,
  windowEndsAt: number,
  limits: Policy['orders'],
): Exclusion | undefined {
  if (opening.outputs.length > MAX_OUTPUTS) return 'unsupported';
  if (!quote && limits.requireQuote) return 'no_quote';
  if (opening.outputs.some((output) => output.hasCall)) return 'destination_call';
  if (quote && opening.at > quote.expiresAt) return 'quote_expired';
  if (quote && opening.inputAmount && !matches(opening.inputAmount, quote.inputAmount, limits)) return 'input_mismatch';
  if (windowEndsAt - opening.at < limits.minWindowSeconds * SECOND) return 'window_too_short';
  return undefined;
}

function matches(input: string, quoted: string, limits: Policy['orders']): boolean {
  const scaled = BigInt(input) * BigInt(WHOLE);
  const bound = (percent: number) => BigInt(quoted) * BigInt(basisPoints(percent));
  return scaled >= bound(limits.minInputPercent) && scaled <= bound(limits.maxInputPercent);
}
