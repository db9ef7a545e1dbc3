import { type Chain, narrowScopes, type ScopeKey, type Segment } from '../ids.ts';
import { makerStatus } from '../makers/status.ts';
import { hasStreamedLately } from '../makers/streams.ts';
import { isGivingWay } from '../unfilled/giving-way.ts';
import type { Restriction, ScopeRestriction } from './restriction.ts';

export const SKIP_REASONS = ['paused', 'trial_full', 'suspended', 'offline', 'overdue'] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export const SWAP_TYPES = ['exact-input', 'exact-output'] as const;

export interface Auction {
  destinationChains: readonly Chain[];
  segment?: Segment;
  swapType: (typeof SWAP_TYPES)[number];
  quotes: readonly { quoteId: string; solverId: string; amount: bigint }[];
  /** The venue would rather have a paused solver win than nobody. */
  lastResort?: boolean;
}

export interface Selection {
  winner: string | null;
  skipped: { quoteId: string; reason: SkipReason }[];
  /** The destination chains with an announced blackout. */
  blackouts: string[];
}

/** A blackout as selection names it. */
export interface AnnouncedBlackout {
  chain: Chain;
  until: number;
}

/** All that selection depends on. For `knownAt`, see `makerStatus`. */
export interface Standings {
  restrictions: ReadonlyMap<string, Restriction>;
  blackouts: readonly AnnouncedBlackout[];
  now: number;
  knownAt?: number;
}

const binds = ({ scope }: ScopeRestriction, scopes: readonly ScopeKey[]) =>
  scope === 'solver' || scopes.includes(scope);

/** Why one scope skips the quotes that it binds. */
export const scopeReason = (
  { pausedUntil = 0, fullUntil = 0 }: ScopeRestriction,
  now: number,
): SkipReason | undefined => (now < pausedUntil ? 'paused' : now < fullUntil ? 'trial_full' : undefined);

/** The first reason to skip a quote in these scopes, leaving out `overdue`, which depends on who else has quoted. */
export function skipReason(
  restriction: Restriction | undefined,
  scopes: readonly ScopeKey[],
  now: number,
  knownAt = now,
): SkipReason | undefined {
  if (!restriction) return undefined;
  let full = false;
  for (const part of restriction.scopes) {
    if (!binds(part, scopes)) continue;
    const reason = scopeReason(part, now);
    if (reason === 'paused') return reason;
    full ||= reason === 'trial_full';
  }
  return full ? 'trial_full' : makerReason(restriction, now, knownAt);
}

export function makerReason(restriction: Restriction, now: number, knownAt: number): SkipReason | undefined {
  const { status } = makerStatus(restriction, now, knownAt);
  const isOut = status === 'suspended' || (status === 'offline' && hasStreamedLately(restriction.streams, now));
  return isOut ? status : undefined;
}

export const givesWay = (restriction: Restriction | undefined, chains: readonly Chain[], now: number): boolean =>
  restriction?.givesWay?.some((part) => chains.includes(part.chain) && isGivingWay(part, now)) ?? false;

export const chainsInBlackout = (blackouts: readonly AnnouncedBlackout[], now: number): Chain[] =>
  blackouts.filter(({ until }) => now < until).map(({ chain }) => chain);

/**
 * When every quote would be skipped, these tests are tried in turn. The solvers that pass the first test that anybody
 * passes compete on price.
 */
function fallbacks({ destinationChains: chains, segment, lastResort }: Auction, now: number, knownAt: number) {
  const scopes = narrowScopes(chains, segment);
  const onlyGivesWay = (restriction: Restriction) => !skipReason(restriction, scopes, now, knownAt);
  const fillsLate = (restriction: Restriction) =>
    onlyGivesWay(restriction) &&
    restriction.givesWay?.some((part) => part.fillsLate && chains.includes(part.chain) && isGivingWay(part, now));
  const isLastResort = (restriction: Restriction) =>
    lastResort &&
    !givesWay(restriction, chains, now) &&
    !makerReason(restriction, now, knownAt) &&
    restriction.scopes.every((part) => part.byRule || !binds(part, scopes) || now >= (part.pausedUntil ?? 0));
  return [fillsLate, onlyGivesWay, isLastResort];
}

/** The best price among the quotes that are not skipped wins; on a tie, the first given. */
export function select(auction: Auction, { restrictions, blackouts, now, knownAt = now }: Standings): Selection {
  const { destinationChains: chains, swapType, quotes } = auction;
  const scopes = narrowScopes(chains, auction.segment);
  const reasons = quotes.map(({ solverId }) => {
    const restriction = restrictions.get(solverId);
    return (
      skipReason(restriction, scopes, now, knownAt) ?? (givesWay(restriction, chains, now) ? 'overdue' : undefined)
    );
  });
  for (const competes of reasons.includes(undefined) ? [] : fallbacks(auction, now, knownAt)) {
    for (const [i, { solverId }] of quotes.entries()) {
      const restriction = restrictions.get(solverId);
      if (restriction && competes(restriction)) reasons[i] = undefined;
    }
    if (reasons.includes(undefined)) break;
  }

  const skipped: Selection['skipped'] = [];
  let best: Auction['quotes'][number] | undefined;
  quotes.forEach((quote, i) => {
    const reason = reasons[i];
    if (reason) skipped.push({ quoteId: quote.quoteId, reason });
    else if (!best || (swapType === 'exact-input' ? quote.amount > best.amount : quote.amount < best.amount))
      best = quote;
  });
  const dark = chainsInBlackout(blackouts, now).filter((chain) => chains.includes(chain));
  return { winner: best?.quoteId ?? null, skipped, blackouts: dark };
}
