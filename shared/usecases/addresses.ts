import { spellAddress, ZERO_ADDRESS } from '../contract/address.ts';
import type { UnownedAnswer } from '../contract/admin.ts';
import type { IdentityAnswer } from '../contract/registration.ts';
import { iso } from '../contract/time.ts';
import { Refusal } from '../errors.ts';
import type { Address, Chain } from '../rules/ids.ts';
import type { Tx } from '../store/draft.ts';
import {
  REGISTRATION_PREFIX,
  type Registration,
  registrations,
  registrationsBySolver,
  sightings,
  UNOWNED,
} from '../store/kinds/addresses.ts';
import { solverPartition } from '../store/kinds/fields.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../store/page.ts';
import { getRange, within } from '../store/read.ts';
import { newRevision } from '../store/store.ts';
import { transact } from '../store/transact.ts';
import { audit, type Operator } from './audit.ts';
import type { Context } from './context.ts';
import { track } from './tracking.ts';

export interface Claim {
  account: Address;
  chain: Chain;
}

/** LI.FI's solver ids are numbers. An id that a number would change, such as `007`, stays text. */
const wireId = (solverId: string) =>
  /^\d+$/.test(solverId) && Number.isSafeInteger(Number(solverId)) && String(Number(solverId)) === solverId
    ? Number(solverId)
    : solverId;

const identityView = ({ id, address, chain, solverId, createdAt }: Registration): IdentityAnswer => ({
  id,
  address: spellAddress(address, chain),
  chain,
  solverId: wireId(solverId),
  createdAt: iso(createdAt),
  updatedAt: iso(createdAt),
});

/** Gives an address to a solver, or returns why it cannot. */
export function claimAddress(
  context: Context,
  tx: Tx,
  solverId: string,
  { account: address, chain }: Claim,
): IdentityAnswer | Refusal {
  if (address === ZERO_ADDRESS) return new Refusal(400, 'account: the zero address belongs to nobody');
  if (tx.get(registrations, { address })) return new Refusal(403, 'account: this address is already registered');
  const registration = { id: newRevision(context), address, chain, solverId, createdAt: tx.now };
  track(tx, solverId);
  tx.put(registrations, registration);
  tx.create(registrationsBySolver, registration);
  tx.delete(sightings, { address });
  return identityView(registration);
}

/** For a solver that cannot sign. */
export const addAddress = (
  context: Context,
  solverId: string,
  claim: Claim,
  operator: Operator,
): Promise<IdentityAnswer> =>
  transact(context, (tx) => {
    const registration = claimAddress(context, tx, solverId, claim);
    if (registration instanceof Refusal) throw registration;
    audit(context, tx, operator, 'address.add', { solverId, address: registration.address, chain: claim.chain });
    return registration;
  });

/** `operator` is absent when the solver unregisters the address itself. */
export const removeAddress = (
  context: Context,
  solverId: string,
  address: Address,
  operator?: Operator,
): Promise<void> =>
  transact(context, (tx) => {
    const registration = tx.get(registrations, { address });
    const listed = tx.get(registrationsBySolver, { solverId, address });
    if (!listed || registration?.solverId !== solverId)
      throw new Refusal(404, 'account: this solver has not registered this address');
    tx.delete(registrations, registration);
    tx.delete(registrationsBySolver, registration);
    if (operator)
      audit(context, tx, operator, 'address.remove', { solverId, address: identityView(registration).address });
  });

export async function listAddresses(context: Context, solverId: string): Promise<IdentityAnswer[]> {
  const all = await getRange(context, registrationsBySolver, within(solverPartition(solverId), REGISTRATION_PREFIX));
  return all.toSorted((a, b) => b.createdAt - a.createdAt).map(identityView);
}

export const listUnowned = async (context: Context, request: PageRequest): Promise<Page<UnownedAnswer>> =>
  mapPage(await getPage(context, sightings, { ...within(UNOWNED), index: 'list' }, request), (sighting) => ({
    ...sighting,
    address: spellAddress(sighting.address, sighting.chain),
    quotedBy: sighting.quotedBy ?? null,
    namedInQuote: sighting.namedInQuote ?? false,
    seenAt: iso(sighting.seenAt),
  }));
