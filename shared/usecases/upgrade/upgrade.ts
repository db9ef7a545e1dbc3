import { respelled, respelledAddress } from '../../contract/spellings.ts';
import type { Address, Chain, ScopeKey } from '../../rules/ids.ts';
import { chainOf } from '../../rules/ids.ts';
import { FOREVER } from '../../rules/time.ts';
import type { Task, Tx } from '../../store/draft.ts';
import { CorruptItem } from '../../store/kind.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX } from '../../store/kinds/addresses.ts';
import { CHAINS, chainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf, solverPartition } from '../../store/kinds/fields.ts';
import { tableFormats } from '../../store/kinds/format.ts';
import { ORDER_PREFIX, orders } from '../../store/kinds/orders.ts';
import { RPC_ENDPOINTS, rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { SCOPE_PREFIX, scopes } from '../../store/kinds/scopes.ts';
import { indexerQueueOf } from '../../store/queues.ts';
import { getOne, scan, sortKeyOf, within } from '../../store/read.ts';
import { transact, transactAll } from '../../store/transact.ts';
import { copyLastLookOverride } from '../accounts/last-look.ts';
import type { Context } from '../context.ts';
import { momentOf } from '../ledger/moment.ts';
import { changeRestriction, withScope } from '../ledger/restrict.ts';
import { drain } from '../sweep/queue.ts';
import { withOlderPauses } from './pauses.ts';
import { moveOfChain, moveRegistration, moveScope } from './spellings.ts';

// Brings a table that an earlier release stored up to date, once. Each step can be repeated. What one item needs by
// itself is in `store/upgrades.ts`, and is done as it is read.

const FORMAT = 3;
const SOLVERS_AT_ONCE = 50;

/** The local server runs it before its first request, and each sweep before anything else. It saves its place. */
export async function upgradeTable(context: Context, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  let { format = 1, cursor } = (await getOne(context, tableFormats, {})) ?? {};
  if (format < FORMAT && cursor === undefined) await upgradeChains(context);
  while (format < FORMAT && context.clock.elapsed() < deadline) {
    const page = await scan(context, { ...ALL_ACCOUNTS, cursor }, SOLVERS_AT_ONCE);
    const chains = await Promise.all(page.map((key) => upgradeSolver(context, solverIdOf(key))));
    // These queues are no longer read: that of the orders that a blackout held, and an earlier spelling's.
    for (const chain of new Set(chains.flat())) {
      await requeue(context, `held#blackout#${chain}`);
      if (isRespelled(chain)) await requeue(context, indexerQueueOf(chain));
    }
    const last = page[SOLVERS_AT_ONCE - 1];
    [format, cursor] = last ? [format, sortKeyOf(last, 'list')] : [FORMAT, undefined];
    await transact(context, (tx) => tx.put(tableFormats, { format, cursor }));
  }
}

const isRespelled = (key: ScopeKey): key is Chain => respelled(key) !== key;

const keysUnder = async (context: Context, partition: string, prefix = '') =>
  (await scan(context, within(partition, prefix), Number.POSITIVE_INFINITY)).map(({ sk }) => sk.slice(prefix.length));

/** A damaged item must not keep the rest from being upgraded. */
async function runAll(context: Context, tasks: readonly Task<unknown>[]): Promise<void> {
  for (const result of await transactAll(context, tasks)) {
    if (result.status === 'rejected' && !(result.reason instanceof CorruptItem)) throw result.reason;
  }
}

async function upgradeChains(context: Context): Promise<void> {
  const chains = [...(await keysUnder(context, CHAINS)), ...(await keysUnder(context, RPC_ENDPOINTS))] as Chain[];
  const tasks = chains.filter(isRespelled).map((chain) => (tx: Tx) => {
    moveOfChain(tx, chainProgress, chain);
    moveOfChain(tx, rpcEndpoints, chain);
  });
  await runAll(context, tasks);
}

/** Returns the chains that the solver has had orders to, as they were spelt. */
async function upgradeSolver(context: Context, solverId: string): Promise<Chain[]> {
  const partition = solverPartition(solverId);
  const keys = (await keysUnder(context, partition, SCOPE_PREFIX)) as ScopeKey[];
  const addresses = (await keysUnder(context, partition, REGISTRATION_PREFIX)) as Address[];
  const padded = addresses.filter((address) => respelledAddress(address) !== address);
  await runAll(context, [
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
      withOlderPauses(tx, stored, () => momentOf(context, tx, solverId, key).policy),
    );
  if (isRespelled(key)) moveScope(tx, solverId, key);
  const scope = tx.get(scopes, { solverId, key: respelled(key) });
  if (scope?.running || scope?.trial) changeRestriction(tx, solverId, withScope(scope.key, scope));
}

/** Writing an order again puts it in the queue of today's next step. */
const requeue = (context: Context, queue: string): Promise<void> =>
  drain(context, { queue, by: FOREVER }, { deadline: Number.POSITIVE_INFINITY, pageSize: 500 }, async (keys) => {
    const tasks = keys.map(({ pk }) => (tx: Tx) => {
      const order = tx.get(orders, { orderId: pk.slice(ORDER_PREFIX.length) });
      if (order) tx.put(orders, { ...order });
    });
    await runAll(context, tasks);
    return [];
  });
