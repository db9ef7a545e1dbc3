import { respelled, respelledAddress } from '../../contract/spellings.ts';
import type { Address, Chain, ScopeKey } from '../../rules/ids.ts';
import { chainOf } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import type { OpenedOrder } from '../../rules/orders/order.ts';
import { rejudgeOrder } from '../../rules/orders/rejudge.ts';
import { restrictionOfScope } from '../../rules/selection/restriction.ts';
import { FOREVER } from '../../rules/time.ts';
import type { Task, Tx } from '../../store/draft.ts';
import { CorruptItem } from '../../store/kind.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX } from '../../store/kinds/addresses.ts';
import { CHAINS, chainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf, solverPartition } from '../../store/kinds/fields.ts';
import { tableFormats } from '../../store/kinds/format.ts';
import { ORDER_PREFIX } from '../../store/kinds/orders.ts';
import { RPC_ENDPOINTS, rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { SCOPE_PREFIX, scopes } from '../../store/kinds/scopes.ts';
import { indexerQueueOf } from '../../store/queues.ts';
import { getOne, scan, sortKeyOf, within } from '../../store/read.ts';
import { transact, transactAll } from '../../store/transact.ts';
import { copyLastLookOverride } from '../accounts/last-look.ts';
import type { Context } from '../context.ts';
import { onLedger, pastDamagedScopes } from '../ledger/ledger.ts';
import { momentOf } from '../ledger/moment.ts';
import { changeRestriction } from '../ledger/restrict.ts';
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
    for (const chain of new Set(chains.flat())) {
      await emptyQueue(context, `held#blackout#${chain}`, endHold);
      // Writing an order again puts it in the queue of today's spelling.
      if (isRespelled(chain))
        await emptyQueue(context, indexerQueueOf(chain), (ledger, order) => ledger.putOrder({ ...order }));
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
  // A restriction now says which pauses the rules imposed.
  const part = scope && restrictionOfScope(scope);
  if (!part) return;
  changeRestriction(tx, solverId, (restriction) => ({
    ...restriction,
    scopes: restriction.scopes.map((other) => (other.scope === part.scope ? { ...other, ...part } : other)),
  }));
}

/** As it is read, a held order is marked to be excused. So ending its wait makes no miss. */
const endHold = (ledger: Ledger, order: OpenedOrder) =>
  rejudgeOrder(ledger, { ...order, wait: { state: 'over', at: ledger.now, overdueAt: order.wait?.overdueAt } }, false);

/** Takes the orders out of a queue that sweeps no longer read. */
const emptyQueue = (
  context: Context,
  queue: string,
  work: (ledger: Ledger, order: OpenedOrder) => void,
): Promise<void> =>
  drain(context, { queue, by: FOREVER }, { deadline: Number.POSITIVE_INFINITY, pageSize: 500 }, async (keys) => {
    const tasks = keys.map(({ pk }) =>
      onLedger(context, (ledger) => {
        const order = ledger.order(pk.slice(ORDER_PREFIX.length));
        if (order?.opening && order.verdict.outcome === 'pending') work(pastDamagedScopes(ledger), order);
      }),
    );
    await runAll(context, tasks);
    return [];
  });
