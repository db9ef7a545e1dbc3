import { spellAddress, ZERO_ADDRESS } from '../../contract/address.ts';
import type { IdentityAnswer } from '../../contract/identity-answer.ts';
import type { UnownedAnswer } from '../../contract/registration.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Address, Chain } from '../../rules/ids.ts';
import type { Order } from '../../rules/orders/order.ts';
import { enforced } from '../../rules/selection/restriction.ts';
import { FOREVER } from '../../rules/time.ts';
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
import { orders, ordersOf } from '../../store/kinds/orders.ts';
import { storedRestrictions } from '../../store/kinds/restrictions.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { getAll, getOne, getRange, inIndex, within } from '../../store/read.ts';
import { newRevision } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { timeInWords } from '../../views/words.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { conditionsOf } from '../ledger/conditions.ts';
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

function requireFree(tx: Tx, address: Address): void {
  if (address === ZERO_ADDRESS) throw new Refusal(400, 'account: the zero address belongs to nobody');
  if (tx.peek(registrations, { address })) throw new Refusal(403, 'account: this address is already registered');
}

/** Refuses as registering the address would, and changes nothing. */
export const checkClaim = (context: Context, address: Address): Promise<void> =>
  transact(context, (tx) => requireFree(tx, address));

function markSighting(tx: Tx, address: Address, registered: true | undefined): void {
  const seen = tx.peek(sightings, { address });
  if (seen) tx.put(sightings, { ...seen, registered });
}

export function claimAddress(context: Context, tx: Tx, solverId: string, { account: address, chain }: Claim) {
  requireFree(tx, address);
  const registration = { id: newRevision(context), address, chain, solverId, createdAt: tx.now };
  track(tx, solverId);
  tx.put(registrations, registration);
  tx.put(registrationsBySolver, registration);
  markSighting(tx, address, true);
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
    audit(context, tx, operator, 'address.add', { solverId, address: registration.address, chain: claim.chain });
    return registration;
  });

/** When the last of a solver's enforced pauses ends, if any is running. */
function pausedUntil(context: Context, tx: Tx, solverId: string): number | undefined {
  const { era } = conditionsOf(context, tx, solverId);
  const stored = tx.get(storedRestrictions, { solverId });
  const binding = stored ? enforced(stored, era).scopes : [];
  const end = Math.max(...binding.map(({ pausedUntil = 0 }) => pausedUntil));
  return end > tx.now ? end : undefined;
}

const isOverdue = (order: Order) =>
  order.opening !== undefined && order.verdict.outcome === 'pending' && order.overdueAt !== undefined;

/** One such order, among as many of the solver's newest as a filtered list searches. */
async function findOverdueOrder(context: Context, solverId: string): Promise<string | undefined> {
  const { data } = await getPage(context, orders, inIndex('list', ordersOf(solverId)), { limit: 1 }, isOverdue);
  return data[0]?.orderId;
}

/**
 * Runs `then` on a registration that may be removed. A solver that is paused, or soon may be, could otherwise sign up
 * again and take its address along. Orders are read before pauses, so an order that becomes a pause meanwhile is seen
 * as one or the other.
 */
async function withRemovable<Result>(
  context: Context,
  solverId: string,
  address: Address,
  operator: Operator | undefined,
  then: (registration: Registration, tx: Tx) => Result,
): Promise<Result> {
  const overdueId = operator ? undefined : await findOverdueOrder(context, solverId);
  return transact(context, (tx) => {
    const registration = tx.peek(registrations, { address });
    if (registration?.solverId !== solverId || !tx.get(registrationsBySolver, registration))
      throw new Refusal(404, 'account: is not registered to this solver');
    const until = operator ? undefined : pausedUntil(context, tx, solverId);
    const refusal = (why: string) =>
      new Refusal(409, `An address stays with its solver ${why}, or ask the venue's operator to remove it.`);
    if (until === FOREVER) throw refusal('while it is skipped everywhere. Try again once it is not');
    if (until !== undefined) throw refusal(`during a pause or a suspension. Try again at ${timeInWords(until)}`);
    if (overdueId !== undefined)
      throw refusal(`while an overdue order is pending, as ${overdueId} is. Try again once that is filled or judged`);
    return then(registration, tx);
  });
}

/** Refuses as `removeAddress` would, and changes nothing. */
export const checkRemoval = (context: Context, solverId: string, address: Address, operator?: Operator) =>
  withRemovable(context, solverId, address, operator, identityView);

/** `operator` is absent when the solver unregisters the address itself. */
export const removeAddress = (
  context: Context,
  solverId: string,
  address: Address,
  operator?: Operator,
): Promise<void> =>
  withRemovable(context, solverId, address, operator, (registration, tx) => {
    tx.delete(registrations, registration);
    tx.delete(registrationsBySolver, registration);
    markSighting(tx, address, undefined);
    if (operator)
      audit(context, tx, operator, 'address.remove', { solverId, address: identityView(registration).address });
  });

export async function listAddresses(context: Context, solverId: string): Promise<IdentityAnswer[]> {
  const all = await getRange(context, registrationsBySolver, within(solverPartition(solverId), REGISTRATION_PREFIX));
  return all.toSorted((a, b) => b.createdAt - a.createdAt).map(identityView);
}

const unownedView = (seen: Sighting): UnownedAnswer => ({
  address: spellAddress(seen.address, seen.chain),
  chain: seen.chain,
  orderId: seen.orderId,
  quotedBy: seen.quotedBy ?? null,
  namedInQuote: seen.namedInQuote ?? false,
  filledFor: seen.filledFor ?? null,
  seenAt: iso(seen.seenAt),
});

export async function listUnowned(context: Context, request: PageRequest): Promise<Page<UnownedAnswer>> {
  const page = await getPage(context, sightings, inIndex('list', UNOWNED), request, (seen) => !seen.registered);
  return mapPage(page, unownedView);
}

const ownedView = (registration: Registration) => ({ ...identityView(registration), solverId: registration.solverId });

/** The newest registrations of all solvers. */
export const listLatestAddresses = async (context: Context, limit: number) =>
  (await getPage(context, registrations, inIndex('list', REGISTERED), { limit })).data.map(ownedView);

/** Whose each of these addresses is, in their order. */
export async function readRegistrants(
  context: Context,
  addresses: readonly Address[],
): Promise<(string | undefined)[]> {
  const found = await getAll(
    context,
    registrations,
    addresses.map((address) => ({ address })),
  );
  return addresses.map((address) => found.find((registration) => registration.address === address)?.solverId);
}

/** Whose an address is or, if it is nobody's, where it was last seen. */
export async function lookUpAddress(context: Context, address: Address) {
  const [registration, sighting] = await Promise.all([
    getOne(context, registrations, { address }),
    getOne(context, sightings, { address }),
  ]);
  return registration ? { registered: ownedView(registration) } : { unowned: sighting && unownedView(sighting) };
}
