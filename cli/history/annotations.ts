import type { Connection } from '../../shared/client/http.ts';
import { chainOfAddress } from '../../shared/contract/address.ts';
import { Refusal } from '../../shared/errors.ts';
import type { Address } from '../../shared/rules/ids.ts';
import { path, refusedWith } from '../remote/service.ts';
import type { Registrations } from './addresses.ts';
import type { Fact } from './load.ts';
import { partiesTo } from './parties.ts';

// What a history says beside its events. The API takes that by an operator's routes.

const note = 'Imported with a history';

export type Statements = Map<Address, Fact & { registeredTo: string }>;

/** An address has one owner at a time, and a service can be given only the latest. */
export function latestStatements(facts: readonly Fact[]): Statements {
  const statements: Statements = new Map();
  for (const fact of facts) {
    const [{ address }, { registeredTo }] = [partiesTo(fact.event), fact];
    if (address && registeredTo) statements.set(address, { ...fact, registeredTo });
  }
  return statements;
}

/** Comes before the events, since an order's owner is fixed when it is recorded. Returns how many were new. */
export async function registerAddresses(
  operator: Connection,
  statements: Statements,
  registered: Registrations,
): Promise<number> {
  const unknown = [...statements].filter(([address, line]) => registered.get(address)?.solverId !== line.registeredTo);
  for (const [account, { number, deal, registeredTo }] of unknown) {
    const opening = deal?.start?.event;
    // The chain only chooses how the address is spelled.
    const chain = opening?.type === 'order.opened' ? chainOfAddress(account, opening) : 1;
    const route = path`/api/v1/admin/solvers/${registeredTo}/addresses`;
    await operator.call('POST', route, { body: { account, chain, note } }).catch((error) => {
      if (!refusedWith(error, 403)) throw error;
      throw new Refusal(409, [
        `line ${number}: ${account} is registered to another solver than ${registeredTo}.`,
        'No event was sent. Remove that registration, or give --events-only.',
      ]);
    });
  }
  return unknown.length;
}

/** Says whether it excused the line's deal. One that is too old, already excused or no miss needs no excuse. */
export async function excuse(operator: Connection, { deal, excused }: Fact): Promise<boolean> {
  const [route, body] =
    deal?.kind === 'swap'
      ? ['excused-swaps', { swapId: deal.id }]
      : ['excused-orders', { orderId: deal?.id, forBlackout: excused === 'blackout' || undefined }];
  try {
    await operator.call('POST', `/api/v1/admin/${route}`, { body: { ...body, note }, repeatable: true });
    return true;
  } catch (error) {
    if (!refusedWith(error, 404) && !refusedWith(error, 409)) throw error;
    return false;
  }
}
