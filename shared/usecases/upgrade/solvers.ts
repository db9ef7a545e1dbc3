import { respelled, respelledAddress } from '../../contract/spellings.ts';
import { type Address, type Chain, chainOf, type ScopeKey } from '../../rules/ids.ts';
import { restrictionOfScope } from '../../rules/selection/restriction.ts';
import type { Tx } from '../../store/draft.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX } from '../../store/kinds/addresses.ts';
import { solverIdOf, solverPartition } from '../../store/kinds/fields.ts';
import type { UpgradeStep } from '../../store/kinds/format.ts';
import { SCOPE_PREFIX, scopes } from '../../store/kinds/scopes.ts';
import { scan, sortKeyOf, within } from '../../store/read.ts';
import { copyLastLookOverride } from '../accounts/last-look.ts';
import type { Context } from '../context.ts';
import { conditionsOf } from '../ledger/conditions.ts';
import { changeRestriction } from '../ledger/restrict.ts';
import { withOlderPauses } from './pauses.ts';
import { blackoutQueueOf } from './queues.ts';
import { moveRegistration, moveScope } from './spellings.ts';
import { type Commit, stepsFor } from './step.ts';

const SOLVERS_AT_ONCE = 50;

/** Their scopes are also the only list of the chains on which a blackout may have held orders. */
export async function upgradeSolvers(
  context: Context,
  { cursor }: { cursor?: string },
  commit: Commit,
): Promise<UpgradeStep[]> {
  const page = await scan(context, { ...ALL_ACCOUNTS, cursor }, SOLVERS_AT_ONCE);
  const chains = await Promise.all(page.map((key) => upgradeSolver(context, solverIdOf(key), commit)));
  const held = await stepsFor(context, chains.flat().map(blackoutQueueOf));
  const last = page[SOLVERS_AT_ONCE - 1];
  return last ? [{ of: 'solvers', cursor: sortKeyOf(last, 'list') }, ...held] : held;
}

const isRespelled = (key: ScopeKey): key is Chain => respelled(key) !== key;

const keysUnder = async (context: Context, partition: string, prefix: string) =>
  (await scan(context, within(partition, prefix), Number.POSITIVE_INFINITY)).map(({ sk }) => sk.slice(prefix.length));

/** Returns the chains that the solver has had orders to. */
async function upgradeSolver(context: Context, solverId: string, commit: Commit): Promise<Chain[]> {
  const partition = solverPartition(solverId);
  const keys = (await keysUnder(context, partition, SCOPE_PREFIX)) as ScopeKey[];
  const addresses = (await keysUnder(context, partition, REGISTRATION_PREFIX)) as Address[];
  const padded = addresses.filter((address) => respelledAddress(address) !== address);
  await commit([
    (tx) => copyLastLookOverride(tx, solverId),
    ...padded.map((address) => (tx: Tx) => moveRegistration(tx, solverId, address)),
    ...keys.map((key) => (tx: Tx) => upgradeScope(context, tx, solverId, key)),
  ]);
  return keys.flatMap((key) => chainOf(key) ?? []);
}

function upgradeScope(context: Context, tx: Tx, solverId: string, key: ScopeKey): void {
  const stored = tx.get(scopes, { solverId, key });
  if (stored)
    tx.put(
      scopes,
      withOlderPauses(tx, stored, () => conditionsOf(context, tx, solverId, key).policy),
    );
  if (isRespelled(key)) moveScope(tx, solverId, key);
  const scope = tx.get(scopes, { solverId, key: respelled(key) });
  // A restriction now says which pauses the rules imposed.
  const part = scope && restrictionOfScope(scope);
  if (!part) return;
  changeRestriction(tx, solverId, (restriction) => ({
    ...restriction,
    scopes: restriction.scopes.map((other) => (other.scope === part.scope ? { ...other, ...part } : other)),
  }));
}
