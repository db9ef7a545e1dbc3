import * as z from 'zod';
import { address as addressSchema } from '../../shared/contract/address.ts';
import { parse } from '../../shared/contract/parse.ts';
import { solverId as solverIdSchema } from '../../shared/contract/scalars.ts';
import { Refusal } from '../../shared/errors.ts';
import { readJsonFile } from '../../shared/json-file.ts';
import type { Address } from '../../shared/rules/ids.ts';
import { ownerOf, windowEnd } from '../../shared/rules/orders/terms.ts';
import { DEFAULT_POLICY } from '../../shared/rules/policy.ts';
import type { Deal, Fact } from './load.ts';
import { partiesTo } from './parties.ts';
import { Votes } from './votes.ts';

// Registrations are not events, and a replay cannot judge without them.

export interface Registration {
  solverId: string;
  /** `stated` by the user or an export, inferred from `quotes` or from `fills`, or `unnamed`: a solver of its own. */
  basis: 'stated' | 'quotes' | 'fills' | 'unnamed';
}
export type Registrations = Map<Address, Registration>;

/** The solver that a line's exclusive address, or its filler, belongs to. No guess overrules a line's own word. */
export function registrantIn({ event, registeredTo, rival }: Fact, registrations: Registrations): string | undefined {
  const { address } = partiesTo(event);
  const known = address && registrations.get(address);
  return address && (registeredTo ?? (rival && known?.basis !== 'stated' ? undefined : known?.solverId));
}

/** Whose order a line opens. */
export const ownerIn = (fact: Fact, registrations: Registrations): string | undefined =>
  fact.event.type === 'order.opened' ? ownerOf(fact.event, registrantIn(fact, registrations)) : undefined;

export const statedSolvers = (registrations: Registrations): Set<string> =>
  new Set([...registrations.values()].filter(({ basis }) => basis === 'stated').map(({ solverId }) => solverId));

/** Whose each address is as a line is read. The line itself may say so of its own. */
export const registrantsAt = (fact: Fact, registrations: Registrations) => (address: Address) =>
  address === partiesTo(fact.event).address ? registrantIn(fact, registrations) : registrations.get(address)?.solverId;

/** Reads `{"solver": ["address", …]}`. */
export function readAddressFile(path: string): Registrations {
  const json = readJsonFile('--addresses', path);
  const lists = z.record(z.string(), z.array(addressSchema), 'must be like {"solver": ["0x…"]}');
  const stated: Registrations = new Map();
  for (const [name, addresses] of Object.entries(parse(lists, json, path))) {
    const solverId = parse(solverIdSchema, name, `${path}: the solver "${name}"`);
    for (const address of addresses) {
      const other = stated.get(address)?.solverId ?? solverId;
      if (other !== solverId) throw new Refusal(400, `${path}: ${address} is given to both ${other} and ${solverId}`);
      stated.set(address, { solverId, basis: 'stated' });
    }
  }
  return stated;
}

/**
 * The solvers in `--addresses` that the history never names, which is what a misspelt id looks like. One whose
 * exclusive orders all lack a quote is not among them: nothing but its address could name it.
 */
export function unknownSolvers(facts: readonly Fact[], given: Registrations): string[] {
  const unknown = new Set([...given.values()].map(({ solverId }) => solverId));
  const quoted = new Set<Address>();
  const unquoted = new Set<Address>();
  for (const { event, registeredTo = '' } of unknown.size > 0 ? facts : []) {
    const { solverId, address, deal } = partiesTo(event);
    unknown.delete(registeredTo);
    unknown.delete(solverId ?? '');
    if (address && deal?.isStart) (solverId === undefined ? unquoted : quoted).add(address);
  }
  for (const [address, { solverId }] of given) {
    if (unquoted.has(address) && !quoted.has(address)) unknown.delete(solverId);
  }
  return [...unknown];
}

/** Whose each address is. Firmer evidence comes first, and is never overruled. */
export function registrationsOf(facts: readonly Fact[], given: Registrations, infer: boolean): Registrations {
  const known = new Map(given);
  const register = (
    basis: Registration['basis'],
    claims: Iterable<readonly [Address | undefined, string | undefined]>,
  ) => {
    for (const [address, solverId] of claims) {
      if (address && solverId !== undefined && !known.has(address)) known.set(address, { solverId, basis });
    }
  };
  register(
    'stated',
    facts.filter((fact) => fact.registeredTo).map((fact) => [partiesTo(fact.event).address, fact.registeredTo]),
  );
  if (!infer) return known;

  const stated = statedSolvers(known);
  const { quoted, exclusive } = exclusiveVotes(facts);
  register('quotes', quoted.majorities());
  register(
    'fills',
    usualFillers(facts).filter(([, solverId]) => !stated.has(solverId)),
  );
  register(
    'unnamed',
    [...exclusive].filter((address) => !quoted.has(address)).map((address) => [address, address]),
  );
  return known;
}

/** An exclusive address is that of the solver who quoted most of its orders. A rival can attach a quote to a few. */
function exclusiveVotes(facts: readonly Fact[]) {
  const quoted = new Votes<Address, string>();
  const exclusive = new Set<Address>();
  for (const fact of facts) {
    const { event } = fact;
    if (event.type !== 'order.opened' || !event.exclusiveFor || fact.deal?.start !== fact) continue;
    const { exclusiveFor, quote } = event;
    exclusive.add(exclusiveFor);
    if (quote && (quote.exclusiveFor ?? exclusiveFor) === exclusiveFor) quoted.add(exclusiveFor, quote.solverId);
  }
  return { quoted, exclusive };
}

/**
 * Anyone may fill an order that is not exclusive, so the evidence must hold both ways: the address makes most of the
 * timely fills of a solver's orders on some chain, and most of all its fills are of that solver's orders.
 */
function usualFillers(facts: readonly Fact[]): [Address, string][] {
  const fillers = new Votes<string, Address>();
  const served = new Votes<Address, string | undefined>();
  for (const { fill, opening, chain, rival } of distinctFills(facts)) {
    const quote = opening.exclusiveFor || rival ? undefined : opening.quote;
    served.add(fill.filler, quote?.solverId);
    if (quote && fill.at <= (windowEnd(opening, quote, DEFAULT_POLICY.orders) ?? 0))
      fillers.add(`${quote.solverId} ${chain}`, fill.filler);
  }
  const servedSolver = served.majorities();
  return [...fillers.majorities()].flatMap(([route, address]) => {
    const solverId = servedSolver.get(address);
    return solverId !== undefined && route.startsWith(`${solverId} `) ? [[address, solverId]] : [];
  });
}

/** The first fill of each output of each opened order. */
export function* distinctFills(facts: readonly Fact[]) {
  /** The outputs that have had a fill, of orders that have further lines. */
  const seen = new Map<Deal, Set<number>>();
  for (const fact of facts) {
    const { event: fill, deal, rival } = fact;
    const opening = deal?.start?.event;
    if (!deal || fill.type !== 'output.filled' || opening?.type !== 'order.opened') continue;
    const index = fill.outputIndex ?? opening.outputs.findIndex(({ hash }) => hash === fill.outputHash);
    const [chain, earlier] = [opening.outputs[index]?.chain, seen.get(deal)];
    if (!chain || earlier?.has(index)) continue;
    if (fact !== deal.last) seen.set(deal, (earlier ?? new Set()).add(index));
    yield { fill, opening, chain, rival };
  }
}
