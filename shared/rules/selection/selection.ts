import type { Chain } from '../ids.ts';
import { makerStatus } from '../makers/status.ts';
import { hasStreamedLately } from '../makers/streams.ts';
import { HOUR } from '../time.ts';
import type { Restriction } from './restriction.ts';

export const SKIP_REASONS = ['paused', 'trial_full', 'suspended', 'offline', 'overdue'] as const;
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
  /** The destination chains that are holding orders. */
  blackouts: string[];
}

/** The first reason that applies whoever else quotes, which `overdue` does not. For `knownAt`, see `makerStatus`. */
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
  return status === 'suspended' || (status === 'offline' && hasStreamedLately(restriction.streams, now))
    ? status
    : undefined;
}

export const givesWay = (restriction: Restriction | undefined, chains: readonly Chain[]): boolean =>
  restriction?.overdue?.some((part) => part.givesWay && chains.includes(part.chain)) ?? false;

/** The chains that are holding anybody's orders. */
export function blackoutsOf(restrictions: Iterable<Restriction>): ReadonlySet<Chain> {
  const chains = new Set<Chain>();
  for (const { overdue = [] } of restrictions) {
    for (const { chain, heldAt } of overdue) if (heldAt !== undefined) chains.add(chain);
  }
  return chains;
}

/** The best price among the quotes that are not skipped wins; on a tie, the first given. */
export function select(
  { destinationChains: chains, swapType, quotes }: Auction,
  restrictions: ReadonlyMap<string, Restriction>,
  now: number,
  knownAt = now,
  blackouts = blackoutsOf(restrictions.values()),
): Selection {
  let reasons = quotes.map(({ solverId }) => {
    const restriction = restrictions.get(solverId);
    return skipReason(restriction, chains, now, knownAt) ?? (givesWay(restriction, chains) ? 'overdue' : undefined);
  });
  if (!reasons.includes(undefined)) {
    const heldAt = quotes.map(({ solverId }, i) =>
      reasons[i] === 'overdue' ? lastHeldAt(restrictions.get(solverId), chains) : now,
    );
    // Price decides, unless a solver has not been tried for an hour. Otherwise a dead one with the best price would keep
    // the blackout going for ever.
    const oldest = Math.min(...heldAt);
    reasons = reasons.map((reason, i) =>
      reason === 'overdue' && (oldest > now - HOUR || heldAt[i] === oldest) ? undefined : reason,
    );
  }

  const skipped: Selection['skipped'] = [];
  let best: Auction['quotes'][number] | undefined;
  quotes.forEach((quote, i) => {
    const reason = reasons[i];
    if (reason) skipped.push({ quoteId: quote.quoteId, reason });
    else if (!best || (swapType === 'exact-input' ? quote.amount > best.amount : quote.amount < best.amount))
      best = quote;
  });
  const holding = blackouts.size > 0 ? [...new Set(chains)].filter((chain) => blackouts.has(chain)) : [];
  return { winner: best?.quoteId ?? null, skipped, blackouts: holding };
}

/** When the newest of a solver's held orders to these chains was opened: 0 if it has none. */
const lastHeldAt = (restriction: Restriction | undefined, chains: readonly Chain[]): number =>
  (restriction?.overdue ?? []).reduce(
    (last, { chain, heldAt = 0 }) => (chains.includes(chain) ? Math.max(last, heldAt) : last),
    0,
  );
