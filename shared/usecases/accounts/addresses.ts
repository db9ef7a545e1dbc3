import { spellAddress, ZERO_ADDRESS } from '../../contract/address.ts';
import type { UnownedAnswer } from '../../contract/admin.ts';
import type { IdentityAnswer } from '../../contract/registration.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Address, Chain } from '../../rules/ids.ts';
import { spellingsOfAddress } from '../../rules/spellings.ts';
import type { Tx } from '../../store/draft.ts';
import {
  REGISTERED,
  REGISTRATION_PREFIX,
  type Registration,
  registrations,
  registrationsBySolver,
  type Sighting,
  sightings,
  UNOWNED,
} from '../../store/kinds/addresses.ts';
import { solverPartition } from '../../store/kinds/fields.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { getAll, getOne, getRange, within } from '../../store/read.ts';
import { newRevision } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { findRegistrations } from '../ledger/spellings.ts';
import { track } from '../tracking.ts';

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
  if (findRegistrations(tx, address).length > 0) return new Refusal(403, 'account: this address is already registered');
  const registration = { id: newRevision(context), address, chain, solverId, createdAt: tx.now };
  track(tx, solverId);
  tx.put(registrations, registration);
  tx.create(registrationsBySolver, registration);
  for (const spelling of spellingsOfAddress(address)) tx.delete(sightings, { address: spelling });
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
    const registration = findRegistrations(tx, address).find((held) => held.solverId === solverId);
    if (!registration || !tx.get(registrationsBySolver, registration))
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

const unownedView = ({ address, chain, orderId, quotedBy, namedInQuote, seenAt }: Sighting): UnownedAnswer => ({
  address: spellAddress(address, chain),
  chain,
  orderId,
  quotedBy: quotedBy ?? null,
  namedInQuote: namedInQuote ?? false,
  seenAt: iso(seenAt),
});

export const listUnowned = async (context: Context, request: PageRequest): Promise<Page<UnownedAnswer>> =>
  mapPage(await getPage(context, sightings, { ...within(UNOWNED), index: 'list' }, request), unownedView);

const ownedView = (registration: Registration) => ({ ...identityView(registration), solverId: registration.solverId });

/** The newest registrations of all solvers. */
export const listLatestAddresses = async (context: Context, limit: number) =>
  (await getPage(context, registrations, { ...within(REGISTERED), index: 'list' }, { limit })).data.map(ownedView);

/** Whose an address is or, if it is nobody's, where it was last seen. */
export async function lookUpAddress(context: Context, address: Address) {
  const [spellings, sighting] = await Promise.all([
    getAll(
      context,
      registrations,
      spellingsOfAddress(address).map((spelling) => registrations.key({ address: spelling })),
    ),
    getOne(context, sightings, { address }),
  ]);
  const registration = spellings.find((held) => held !== undefined);
  return registration ? { registered: ownedView(registration) } : { unowned: sighting && unownedView(sighting) };
}
