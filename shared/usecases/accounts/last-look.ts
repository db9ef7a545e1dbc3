import type { LastLookAnswer } from '../../contract/maker-answers.ts';
import { type PolicyOverride, policyFor } from '../../rules/policy.ts';
import type { Tx } from '../../store/draft.ts';
import { CorruptItem } from '../../store/kind.ts';
import { ALL_ACCOUNTS, accounts } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { LAST_LOOKS, lastLookOverrides, lastLooksCopied } from '../../store/kinds/last-look.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { getOne, getReadable, getUndamaged, scan, within } from '../../store/read.ts';
import { transact, transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';

/** Whoever changes an account's policy calls this afterwards, in the same task. */
export function copyLastLookOverride(tx: Tx, solverId: string): void {
  const { swapTimeoutSeconds, makerSigner } = tx.get(accounts, { solverId })?.policy?.breaker ?? {};
  if (swapTimeoutSeconds === undefined && makerSigner === undefined) tx.delete(lastLookOverrides, { solverId });
  else tx.put(lastLookOverrides, { solverId, swapTimeoutSeconds, makerSigner });
}

/** What a client needs to judge any maker's reply as the service will. */
export async function readLastLook(context: Context): Promise<LastLookAnswer> {
  const read = () => getReadable(context, lastLookOverrides, within(LAST_LOOKS));
  const [copied, overrides, venue] = await Promise.all([
    getOne(context, lastLooksCopied, {}),
    read(),
    getOne(context, venueSettings, {}),
  ]);
  const settingsOf = (solver?: PolicyOverride) => {
    const { breaker } = policyFor({ deployment: context.policy, operator: venue?.policy, solver });
    return { swapTimeoutSeconds: breaker.swapTimeoutSeconds, makerSigner: breaker.makerSigner };
  };
  // Only the whole override shows whether it fits the layers under it.
  const owners = await getUndamaged(
    context,
    accounts,
    copied ? overrides : await copyEveryOverride(context).then(read),
  );
  const makers = owners.map(({ solverId, policy }) => ({ solverId, ...settingsOf(policy) }));
  // Items come in any order, and the answer's ETag must not change with it.
  return { ...settingsOf(), makers: makers.sort((a, b) => (a.solverId < b.solverId ? -1 : 1)) };
}

/** Runs once, for a table of format 1, which had no copies. */
async function copyEveryOverride(context: Context): Promise<void> {
  const keys = await scan(context, ALL_ACCOUNTS, Number.POSITIVE_INFINITY);
  const tasks = keys.map((key) => (tx: Tx) => copyLastLookOverride(tx, solverIdOf(key)));
  for (const result of await transactAll(context, tasks)) {
    // A damaged account must not keep every other maker's settings from the clients.
    if (result.status === 'rejected' && !(result.reason instanceof CorruptItem)) throw result.reason;
  }
  await transact(context, (tx) => tx.put(lastLooksCopied, tx.get(lastLooksCopied, {}) ?? { copiedAt: tx.now }));
}
