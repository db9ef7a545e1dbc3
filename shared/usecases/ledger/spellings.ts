import type { Address, Chain, ScopeKey } from '../../rules/ids.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import { spellingsOf, spellingsOfAddress } from '../../rules/spellings.ts';
import type { Tx } from '../../store/draft.ts';
import { type Registration, registrations } from '../../store/kinds/addresses.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { scopes } from '../../store/kinds/scopes.ts';

// Finds items whose keys hold another spelling of a chain or an address. No such key is made any more, so that one is
// absent needs no guard.

/** The scope under the given key or, failing that, under another spelling: its counts, pauses and trial carry on. */
export function findScope(tx: Tx, solverId: string, key: ScopeKey): Scope | undefined {
  const [held] = spellingsOf(key).filter((spelling) => tx.peek(scopes, { solverId, key: spelling }));
  return tx.get(scopes, { solverId, key: held ?? key });
}

/** An address's registrations. If two solvers hold a spelling each, the first is its owner. */
export const findRegistrations = (tx: Tx, address: Address): Registration[] =>
  spellingsOfAddress(address).flatMap((spelling) => tx.peek(registrations, { address: spelling }) ?? []);

/** The chain, and its other spellings that have progress of their own, which their pending orders wait for. */
export const progressSpellings = (tx: Tx, chain: Chain): Chain[] =>
  spellingsOf(chain).filter((spelling) => spelling === chain || tx.peek(chainProgress, { chain: spelling }));
