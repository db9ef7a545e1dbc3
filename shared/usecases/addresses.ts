import { spellAddress, ZERO_ADDRESS } from '../contract/address.ts';
import type { UnownedAnswer } from '../contract/admin.ts';
import type { IdentityAnswer } from '../contract/answers.ts';
import { iso } from '../contract/time.ts';
import { Refusal } from '../errors.ts';
import type { Address, Chain } from '../rules/ids.ts';
import type { Tx } from '../store/draft.ts';
import {
  IDENTITY_PREFIX,
  type Identity,
  identities,
  registrations,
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
import { track } from './ledger.ts';

export interface Claim {
  account: Address;
  chain: Chain;
}

/** LI.FI's solver ids are numbers. An id that a number would change, such as `007`, stays text. */
const wireId = (solverId: string) =>
  /^\d+$/.test(solverId) && Number.isSafeInteger(Number(solverId)) && String(Number(solverId)) === solverId
    ? Number(solverId)
    : solverId;

const identityView = ({ id, address, chain, solverId, createdAt }: Identity): IdentityAnswer => ({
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
  const identity = { id: newRevision(context), address, chain, solverId, createdAt: tx.now };
  track(tx, solverId);
  tx.put(registrations, identity);
  tx.create(identities, identity);
  tx.delete(sightings, { address });
  return identityView(identity);
}

/** For a solver that cannot sign. */
export const addAddress = (
  context: Context,
  solverId: string,
  claim: Claim,
  operator: Operator,
): Promise<IdentityAnswer> =>
  transact(context, (tx) => {
    const identity = claimAddress(context, tx, solverId, claim);
    if (identity instanceof Refusal) throw identity;
    audit(context, tx, operator, 'address.add', { solverId, address: identity.address, chain: claim.chain });
    return identity;
  });

/** `operator` is absent when the solver unregisters the address itself. */
export const removeAddress = (
  context: Context,
  solverId: string,
  address: Address,
  operator?: Operator,
): Promise<void> =>
  transact(context, (tx) => {
    const identity = tx.get(registrations, { address });
    const listed = tx.get(identities, { solverId, address });
    if (!listed || identity?.solverId !== solverId)
      throw new Refusal(404, 'account: this solver has not registered this address');
    tx.delete(registrations, identity);
    tx.delete(identities, identity);
    if (operator) audit(context, tx, operator, 'address.remove', { solverId, address: identityView(identity).address });
  });

export async function listAddresses(context: Context, solverId: string): Promise<IdentityAnswer[]> {
  const all = await getRange(context, identities, within(solverPartition(solverId), IDENTITY_PREFIX));
  return all.toSorted((a, b) => b.createdAt - a.createdAt).map(identityView);
}

export const listUnowned = async (context: Context, request: PageRequest): Promise<Page<UnownedAnswer>> =>
  mapPage(await getPage(context, sightings, { ...within(UNOWNED), index: 'list' }, request), (sighting) => ({
    ...sighting,
    address: spellAddress(sighting.address, sighting.chain),
    seenAt: iso(sighting.seenAt),
  }));
