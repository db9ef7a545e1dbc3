import { type Chain, narrowScopes, type ScopeKey, type Segment } from '../../shared/rules/ids.ts';
import { makerStatus } from '../../shared/rules/makers/status.ts';
import { destinationsOf } from '../../shared/rules/orders/order.ts';
import { type Restriction, restrictionOfScopes } from '../../shared/rules/selection/restriction.ts';
import { givesWay, type SkipReason, select, skipReason } from '../../shared/rules/selection/selection.ts';
import { DAY } from '../../shared/rules/time.ts';
import { ownerIn, type Registrations } from '../history/addresses.ts';
import type { Deal, History } from '../history/load.ts';
import type { MemoryLedger } from './ledger.ts';

/** The moment at which a deal was given to its solver, and so the moment at which a pause would have stopped that. */
export interface Award {
  deal: Deal;
  solverId: string;
  at: number;
}

/** An order is won when its quote is issued, so one that opens just after a pause began still counts. */
export function awardsOf({ deals }: History, registrations: Registrations): Award[] {
  const awards: Award[] = [];
  for (const deal of deals) {
    const { start, first } = deal;
    if (!start || !first) continue;
    const { event } = start;
    if (event.type === 'swap.offered') awards.push({ deal, solverId: event.solverId, at: first.heardAt });
    if (event.type !== 'order.opened') continue;
    const solverId = ownerIn(start, registrations);
    const quotedAt = event.quote && event.quote.solverId === solverId ? event.quote.issuedAt : event.at;
    if (solverId !== undefined) awards.push({ deal, solverId, at: Math.min(quotedAt, first.heardAt) });
  }
  return awards.sort((a, b) => a.at - b.at);
}

/** A history has no losing quotes. A solver is taken to quote on a chain for this long after it has won there. */
const QUOTES_FOR = DAY;

/** Holds a history's auctions again, in their order, under what one ledger has decided. */
export class Auctioneer {
  readonly #ledger: MemoryLedger;
  readonly #lastWins = new Map<Chain, Map<string, number>>();

  constructor(ledger: MemoryLedger) {
    this.#ledger = ledger;
  }

  /** Why the solver would not have won the deal, if it would not. */
  skipOf({ deal, solverId, at }: Award): SkipReason | undefined {
    const event = deal.start?.event;
    if (event?.type !== 'order.opened') {
      return makerStatus(this.#restrictionOf(solverId, ['maker']), at).status === 'suspended' ? 'suspended' : undefined;
    }
    const chains = destinationsOf(event);
    for (const chain of chains) this.#lastWins.set(chain, (this.#lastWins.get(chain) ?? new Map()).set(solverId, at));
    const scopes = narrowScopes(chains, event.segment);
    const restriction = this.#restrictionOf(solverId, ['solver', ...scopes]);
    const reason = skipReason(restriction, scopes, at);
    return (
      reason ??
      (givesWay(restriction, chains, at) && this.#losesToRival(restriction, chains, event.segment, at)
        ? 'overdue'
        : undefined)
    );
  }

  /** Whether a solver that gives way loses to a rival. Since it really won, its price is taken to be the best. */
  #losesToRival(own: Restriction, destinationChains: Chain[], segment: Segment | undefined, at: number): boolean {
    const scopes = narrowScopes(destinationChains, segment);
    const restrictions = new Map([[own.solverId, own]]);
    for (const solverId of this.#lastWins.get(destinationChains[0] as Chain)?.keys() ?? []) {
      if (!destinationChains.every((chain) => (this.#lastWins.get(chain)?.get(solverId) ?? 0) > at - QUOTES_FOR))
        continue;
      const rival = this.#restrictionOf(solverId, ['solver', ...scopes]);
      // A rival that is neither skipped nor giving way would have won.
      if (!skipReason(rival, scopes, at) && !givesWay(rival, destinationChains, at)) return true;
      restrictions.set(solverId, rival);
    }
    // On a tie the first wins.
    const quotes = [...restrictions.keys()].map((solverId) => ({ quoteId: solverId, solverId, amount: 1n }));
    return (
      select({ destinationChains, segment, swapType: 'exact-input', quotes }, { restrictions, blackouts: [], now: at })
        .winner !== own.solverId
    );
  }

  /** Streams are left out: no policy makes a maker offline, and the history shows that it was given the deal. */
  #restrictionOf(solverId: string, keys: readonly ScopeKey[]): Restriction {
    const scopes = keys.map((key) => this.#ledger.scope(solverId, key)).filter((scope) => scope !== undefined);
    return restrictionOfScopes(solverId, scopes);
  }
}
