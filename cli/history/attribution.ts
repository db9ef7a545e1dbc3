import { chainOfAddress } from '../../shared/contract/address.ts';
import type { Address, Chain } from '../../shared/rules/ids.ts';
import { ownerOf } from '../../shared/rules/orders/terms.ts';
import { distinctFills, ownerIn, type Registrations, registrantIn, statedSolvers } from './addresses.ts';
import type { Fact } from './load.ts';
import { partiesTo } from './parties.ts';
import { Votes } from './votes.ts';

// Where a history's outcomes depend on whose an address is.

/** An address that may be a solver's own, and a chain on which it was used. */
export interface Claim {
  solverId: string;
  address: Address;
  chain: Chain;
}

/** The registrations without which one of a solver's orders would be nobody's, or its own fill a rival's. */
export function decisiveClaims(facts: readonly Fact[], registrations: Registrations): Claim[] {
  const claims = new Map<Address, Claim>();
  for (const fact of facts) {
    const [{ address }, start] = [partiesTo(fact.event), fact.deal?.start];
    const solverId = registrantIn(fact, registrations);
    if (!address || claims.has(address) || solverId === undefined || start?.event.type !== 'order.opened') continue;
    const opening = start.event;
    const isDecisive =
      fact.event.type === 'order.opened'
        ? ownerOf(opening, undefined) !== solverId && registrations.get(address)?.basis !== 'unnamed'
        : address !== opening.exclusiveFor && ownerIn(start, registrations) === solverId;
    if (isDecisive) claims.set(address, { solverId, address, chain: chainOfAddress(address, opening) });
  }
  return [...claims.values()];
}

export interface Unattributed {
  solverId: string;
  fills: number;
  /** The busiest first. */
  fillers: { address: Address; chain: Chain; fills: number }[];
}

/**
 * The solvers with no stated address whose non-exclusive orders to some chain were mostly filled by addresses that are
 * nobody's. A solver that is always late looks just like one that always leaves its orders to a rival.
 */
export function unattributedFills(facts: readonly Fact[], registrations: Registrations): Unattributed[] {
  const stated = statedSolvers(registrations);
  const solvers = new Map<
    string,
    { chains: Votes<Chain, boolean>; fillers: Map<Address, Unattributed['fillers'][0]> }
  >();
  for (const { fill, opening, chain, rival } of distinctFills(facts)) {
    const solverId = opening.quote?.solverId;
    if (opening.exclusiveFor || solverId === undefined || stated.has(solverId)) continue;
    const solver = solvers.get(solverId) ?? { chains: new Votes(), fillers: new Map() };
    const address = fill.filler;
    const isNobodys = !rival && (registrations.get(address)?.basis ?? 'unnamed') === 'unnamed';
    solvers.set(solverId, solver);
    solver.chains.add(chain, isNobodys);
    if (isNobodys)
      solver.fillers.set(address, { address, chain, fills: (solver.fillers.get(address)?.fills ?? 0) + 1 });
  }
  return [...solvers]
    .filter(([, { chains }]) => [...chains.majorities().values()].includes(true))
    .map(([solverId, solver]) => {
      const fillers = [...solver.fillers.values()].sort((a, b) => b.fills - a.fills);
      return { solverId, fills: fillers.reduce((sum, { fills }) => sum + fills, 0), fillers };
    })
    .sort((a, b) => b.fills - a.fills);
}
