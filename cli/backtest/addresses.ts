import * as z from 'zod';
import { address as addressSchema } from '../../shared/contract/address.ts';
import { parse } from '../../shared/contract/parse.ts';
import { solverId as solverIdSchema } from '../../shared/contract/scalars.ts';
import { Refusal } from '../../shared/errors.ts';
import { readJsonFile } from '../../shared/json-file.ts';
import type { Address } from '../../shared/rules/ids.ts';
import { windowEnd } from '../../shared/rules/orders/terms.ts';
import { DEFAULT_POLICY } from '../../shared/rules/policy.ts';
import { partiesTo } from '../history/parties.ts';
import type { Deal, Fact } from './history.ts';

// Registrations are not events, and a replay cannot judge without them.

export interface Registration {
  solverId: string;
  /** `stated` by the user or an export, inferred from `quotes` or from `fills`, or `unnamed`: a solver of its own. */
  basis: 'stated' | 'quotes' | 'fills' | 'unnamed';
}
export type Registrations = Map<Address, Registration>;

/** The solver that a line's exclusive address, or its filler, belongs to. */
export function registrantIn({ event, registeredTo }: Fact, registrations: Registrations): string | undefined {
  const { address } = partiesTo(event);
  return address && (registeredTo ?? registrations.get(address)?.solverId);
}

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

  const statedSolvers = new Set([...known.values()].map(({ solverId }) => solverId));
  const { quoted, exclusive } = exclusiveVotes(facts);
  register('quotes', quoted.majorities());
  register(
    'fills',
    usualFillers(facts).filter(([, solverId]) => !statedSolvers.has(solverId)),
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
  /** The outputs that have had a fill, of orders that have further lines. */
  const seen = new Map<Deal, Set<number | string | undefined>>();
  for (const fact of facts) {
    const { event: fill, deal } = fact;
    const opening = deal?.start?.event;
    if (!deal || fill.type !== 'output.filled' || opening?.type !== 'order.opened') continue;
    if (opening.exclusiveFor || !opening.quote) {
      served.add(fill.filler, undefined);
      continue;
    }
    const [output, earlier] = [fill.outputIndex ?? fill.outputHash, seen.get(deal)];
    if (earlier?.has(output)) continue;
    if (fact !== deal.last) seen.set(deal, (earlier ?? new Set()).add(output));
    const { solverId } = opening.quote;
    const windowEndsAt = windowEnd(opening, opening.quote, DEFAULT_POLICY.orders) ?? 0;
    served.add(fill.filler, solverId);
    const filled = opening.outputs.find(({ hash }, index) =>
      fill.outputHash ? hash === fill.outputHash : index === fill.outputIndex,
    );
    if (fill.at <= windowEndsAt) fillers.add(`${solverId} ${filled?.chain}`, fill.filler);
  }
  const servedSolver = served.majorities();
  return [...fillers.majorities()].flatMap(([route, address]) => {
    const solverId = servedSolver.get(address);
    return solverId !== undefined && route.startsWith(`${solverId} `) ? [[address, solverId]] : [];
  });
}

class Votes<Question, Choice> {
  readonly #counts = new Map<Question, Map<Choice, number>>();

  add(question: Question, choice: Choice): void {
    const counts = this.#counts.get(question) ?? new Map<Choice, number>();
    this.#counts.set(question, counts.set(choice, (counts.get(choice) ?? 0) + 1));
  }

  has(question: Question): boolean {
    return this.#counts.has(question);
  }

  /** The questions on which one choice has more than half of the votes. */
  majorities(): Map<Question, Choice> {
    const decided = new Map<Question, Choice>();
    for (const [question, counts] of this.#counts) {
      const total = [...counts.values()].reduce((sum, count) => sum + count);
      for (const [choice, count] of counts) if (2 * count > total) decided.set(question, choice);
    }
    return decided;
  }
}
