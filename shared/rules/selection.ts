import type { Chain } from './ids.ts';
import { makerStatus } from './maker.ts';
import type { Restriction } from './restriction.ts';

export const SKIP_REASONS = ['paused', 'trial_full', 'suspended', 'offline'] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export const SWAP_TYPES = ['exact-input', 'exact-output'] as const;

export interface Auction {
  destinationChains: readonly Chain[];
  swapType: (typeof SWAP_TYPES)[number];
  quotes: readonly { quoteId: string; solverId: string; amount: bigint }[];
}

export interface Selection {
  winner: string | null;
  skipped: { quoteId: string; reason: SkipReason }[];
}

/** The first reason that applies. For `knownAt`, see `makerStatus`. */
export function skipReason(
  restriction: Restriction | undefined,
  chains: readonly Chain[],
  now: number,
  knownAt = now,
): SkipReason | undefined {
  if (!restriction) return undefined;
  let full = false;
  for (const { scope, pausedUntil = 0, fullUntil = 0 } of restriction.scopes) {
    if (scope === 'maker' || (scope !== 'solver' && !chains.includes(scope))) continue;
    if (now < pausedUntil) return 'paused';
    full ||= now < fullUntil;
  }
  if (full) return 'trial_full';
  const { status } = makerStatus(restriction, now, knownAt);
  return status === 'suspended' || (status === 'offline' && restriction.streams?.hadStream) ? status : undefined;
}

/** The best price among the quotes that are not skipped wins; on a tie, the first given. */
export function select(
  { destinationChains, swapType, quotes }: Auction,
  restrictions: ReadonlyMap<string, Restriction>,
  now: number,
  knownAt = now,
): Selection {
  const skipped: Selection['skipped'] = [];
  let best: Auction['quotes'][number] | undefined;
  for (const quote of quotes) {
    const reason = skipReason(restrictions.get(quote.solverId), destinationChains, now, knownAt);
    if (reason) skipped.push({ quoteId: quote.quoteId, reason });
    else if (!best || (swapType === 'exact-input' ? quote.amount > best.amount : quote.amount < best.amount))
      best = quote;
  }
  return { winner: best?.quoteId ?? null, skipped };
}
