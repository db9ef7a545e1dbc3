import type { LastLookAnswer } from '../../contract/maker-answers.ts';
import { type PolicyOverride, policyFor } from '../../rules/policy.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { LAST_LOOKS, lastLookOverrides } from '../../store/kinds/last-look.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { getAll, getOne, getRange, within } from '../../store/read.ts';
import type { Context } from '../context.ts';

/** Whoever changes an account's policy calls this afterwards, in the same task. */
export function copyLastLookOverride(tx: Tx, solverId: string): void {
  const { swapTimeoutSeconds, makerSigner } = tx.get(accounts, { solverId })?.policy?.breaker ?? {};
  if (swapTimeoutSeconds === undefined && makerSigner === undefined) tx.delete(lastLookOverrides, { solverId });
  else tx.put(lastLookOverrides, { solverId, swapTimeoutSeconds, makerSigner });
}

/** What a client needs to judge any maker's reply as the service will. */
export async function readLastLook(context: Context): Promise<LastLookAnswer> {
  const [overrides, venue] = await Promise.all([
    getRange(context, lastLookOverrides, within(LAST_LOOKS)),
    getOne(context, venueSettings, {}),
  ]);
  const settingsOf = (solver?: PolicyOverride) => {
    const { breaker } = policyFor({ deployment: context.policy, operator: venue?.policy, solver });
    return { swapTimeoutSeconds: breaker.swapTimeoutSeconds, makerSigner: breaker.makerSigner };
  };
  // Only the whole override shows whether it fits the layers under it.
  const owners = await getAll(context, accounts, overrides);
  const makers = owners.map(({ solverId, policy }) => ({ solverId, ...settingsOf(policy) }));
  // Items come in any order, and the answer's ETag must not change with it.
  return { ...settingsOf(), makers: makers.sort((a, b) => (a.solverId < b.solverId ? -1 : 1)) };
}
