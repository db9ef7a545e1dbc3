import type { Connection } from '../../shared/client/http.ts';
import { readAddress, spellAddress } from '../../shared/contract/address.ts';
import type { IdentityAnswer } from '../../shared/contract/identity-answer.ts';
import type { List } from '../../shared/contract/lists.ts';
import { Refusal } from '../../shared/errors.ts';
import { path } from '../remote/service.ts';
import { type Registrations, registrationsOf } from './addresses.ts';
import { type Claim, decisiveClaims, unattributedFills } from './attribution.ts';
import type { Fact } from './load.ts';
import { partiesTo } from './parties.ts';

// A service fixes whose an order and a fill are as it records them, so an import must know that beforehand.

/** The addresses that a service has for the solvers that a history names. */
export async function registeredIn(connection: Connection, facts: readonly Fact[]): Promise<Registrations> {
  const solverIds = new Set<string | undefined>();
  for (const { event, registeredTo } of facts) solverIds.add(registeredTo).add(partiesTo(event).solverId);
  const registered: Registrations = new Map();
  for (const solverId of [...solverIds].filter((id) => id !== undefined)) {
    const { data } = await connection.call<List<IdentityAnswer>>('GET', path`/api/v1/solvers/${solverId}/addresses`);
    for (const { address } of data) registered.set(readAddress(address), { solverId, basis: 'stated' });
  }
  return registered;
}

/** Stops at addresses that seem to be solvers' own. `known` are those that the service has, or is about to be given. */
export function refuseUnregistered(facts: readonly Fact[], known: Registrations): void {
  const guessed = registrationsOf(facts, new Map(), true);
  const taken = decisiveClaims(facts, guessed).filter(({ address }) => !known.has(address));
  const likely = unattributedFills(facts, new Map([...guessed, ...known])).flatMap(({ solverId, fillers }) =>
    fillers.slice(0, 1).map((filler) => ({ solverId, ...filler })),
  );
  if (taken.length + likely.length === 0) return;
  const commands = (heading: string, claims: Claim[]) =>
    claims.length > 0 ? [heading, ...claims.map(commandFor)] : [];
  throw new Refusal(409, [
    "No event was sent. An unregistered address is a stranger's, and importing again would not mend what that decides.",
    ...commands("A backtest takes these addresses for solvers' own. If they are, register them:", taken),
    ...commands(
      'These solvers have no address, and others mostly fill for them. If one is their own, register it:',
      likely,
    ),
    "Then import again. If the addresses that are left are rivals', give --no-infer.",
  ]);
}

function commandFor({ solverId, address, chain }: Claim): string {
  const [operands, option] = [`${solverId} ${spellAddress(address, chain)}`, `--chain ${chain}`];
  return `  fillwatch addresses add ${solverId.startsWith('-') ? `${option} -- ${operands}` : `${operands} ${option}`}`;
}
