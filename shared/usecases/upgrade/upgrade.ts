import { respelled, respelledAddress } from '../../contract/spellings.ts';
import { type Address, type Chain, chainOf, type ScopeKey } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { isCounted, type OpenedOrder, unfilledOutputs } from '../../rules/orders/order.ts';
import { rejudgeOrder } from '../../rules/orders/rejudge.ts';
import { restrictionOfScope } from '../../rules/selection/restriction.ts';
import { FOREVER } from '../../rules/time.ts';
import { noteFailure } from '../../rules/unfilled/pulse.ts';
import type { Tx } from '../../store/draft.ts';
import { drain, dueEntries } from '../../store/drain.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { REGISTRATION_PREFIX } from '../../store/kinds/addresses.ts';
import { BACKLOG_PREFIX, backlogs } from '../../store/kinds/amendments.ts';
import { CHAINS, chainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf, solverPartition } from '../../store/kinds/fields.ts';
import { tableFormats } from '../../store/kinds/format.ts';
import { isOrderKey, orderIdOf } from '../../store/kinds/orders.ts';
import { RPC_ENDPOINTS, rpcEndpoints } from '../../store/kinds/rpc-endpoints.ts';
import { SCOPE_PREFIX, scopes } from '../../store/kinds/scopes.ts';
import { indexerQueueOf, QUEUES } from '../../store/queues.ts';
import { getOne, scan, sortKeyOf, within } from '../../store/read.ts';
import { transact, transactPastDamage } from '../../store/transact.ts';
import { copyLastLookOverride } from '../accounts/last-look.ts';
import type { Context } from '../context.ts';
import { conditionsOf } from '../ledger/conditions.ts';
import { onLedger, pastDamagedScopes } from '../ledger/ledger.ts';
import { changeRestriction } from '../ledger/restrict.ts';
import { withOlderPauses } from './pauses.ts';
import { moveOfChain, moveRegistration, moveScope } from './spellings.ts';

// Brings a table that an earlier release stored up to date, once. Each step can be repeated. What one item needs by
// itself is in `store/upgrades.ts`, and is done as it is read.

const FORMAT = 3;
const SOLVERS_AT_ONCE = 50;

/** The local server runs it before its first request, and each sweep before anything else. It saves its place. */
export async function upgradeTable(context: Context, deadline = Number.POSITIVE_INFINITY): Promise<void> {
  let { format = 1, cursor } = (await getOne(context, tableFormats, {})) ?? {};
  if (format < FORMAT && cursor === undefined) await Promise.all([upgradeChains(context), moveBacklogs(context)]);
  while (format < FORMAT && context.clock.elapsed() < deadline) {
    const page = await scan(context, { ...ALL_ACCOUNTS, cursor }, SOLVERS_AT_ONCE);
    const chains = await Promise.all(page.map((key) => upgradeSolver(context, solverIdOf(key))));
    for (const chain of new Set(chains.flat())) {
      await rewriteQueue(context, `held#blackout#${chain}`, endHold);
      if (isRespelled(chain)) await rewriteQueue(context, indexerQueueOf(chain));
    }
    const last = page[SOLVERS_AT_ONCE - 1];
    [format, cursor] = last ? [format, sortKeyOf(last, 'list')] : [FORMAT, undefined];
    await transact(context, (tx) => tx.put(tableFormats, { format, cursor }));
  }
}

const isRespelled = (key: ScopeKey): key is Chain => respelled(key) !== key;

const keysUnder = async (context: Context, partition: string, prefix = '') =>
  (await scan(context, within(partition, prefix), Number.POSITIVE_INFINITY)).map(({ sk }) => sk.slice(prefix.length));

async function upgradeChains(context: Context): Promise<void> {
  const chains = [...(await keysUnder(context, CHAINS)), ...(await keysUnder(context, RPC_ENDPOINTS))] as Chain[];
  const tasks = chains.filter(isRespelled).map((chain) => (tx: Tx) => {
    moveOfChain(tx, chainProgress, chain);
    moveOfChain(tx, rpcEndpoints, chain);
  });
  await transactPastDamage(context, tasks);
  for (const queue of [...QUEUES.judge, ...new Set(chains.map(indexerQueueOf))])
    await rewriteQueue(context, queue, noteWitness);
}

/** The history's backlogs used to share the timers' queue. */
async function moveBacklogs(context: Context): Promise<void> {
  const entries = await dueEntries(context, { queue: QUEUES.timers, by: FOREVER }, Number.POSITIVE_INFINITY);
  const ids = entries.flatMap(({ pk }) => (pk.startsWith(BACKLOG_PREFIX) ? pk.slice(BACKLOG_PREFIX.length) : []));
  await transactPastDamage(
    context,
    ids.map((id) => (tx: Tx) => {
      const backlog = tx.get(backlogs, { id });
      if (backlog) tx.put(backlogs, { ...backlog });
    }),
  );
}

/** Returns the chains that the solver has had orders to, as they were spelt. */
async function upgradeSolver(context: Context, solverId: string): Promise<Chain[]> {
  const partition = solverPartition(solverId);
  const keys = (await keysUnder(context, partition, SCOPE_PREFIX)) as ScopeKey[];
  const addresses = (await keysUnder(context, partition, REGISTRATION_PREFIX)) as Address[];
  const padded = addresses.filter((address) => respelledAddress(address) !== address);
  await transactPastDamage(context, [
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

/** As it is read, a held order is marked to be excused. So ending its wait makes no miss. */
const endHold = (ledger: Ledger, order: OpenedOrder) =>
  rejudgeOrder(ledger, { ...order, wait: { state: 'over', at: ledger.now, overdueAt: order.wait?.overdueAt } }, false);

/** An order that is overdue already joins no streak. It is still a witness, since its chain may be in the middle of a halt. */
function noteWitness(ledger: Ledger, order: OpenedOrder): void {
  if (!isCounted(order) || order.wait?.overdueAt === undefined) return;
  const witness = { solverId: order.terms.solverId, from: order.opening.at, to: order.terms.windowEndsAt };
  for (const { chain } of unfilledOutputs(order)) noteFailure(ledger, chain, witness, witness.from);
}

/** Writes each pending order of a queue again, which puts it in today's queue, and then does `work` on it. */
const rewriteQueue = (
  context: Context,
  queue: string,
  work?: (ledger: Ledger, order: OpenedOrder) => void,
): Promise<void> =>
  drain(context, { queue, by: FOREVER }, { pageSize: 500 }, async (keys) => {
    const onEach = (step: NonNullable<typeof work>) =>
      keys.map((key) =>
        onLedger(context, (ledger) => {
          const order = isOrderKey(key) ? ledger.order(orderIdOf(key)) : undefined;
          if (order?.opening && order.verdict.outcome === 'pending') step(pastDamagedScopes(ledger), order);
        }),
      );
    await transactPastDamage(
      context,
      onEach((ledger, order) => ledger.putOrder({ ...order })),
    );
    if (work) await transactPastDamage(context, onEach(work));
    return [];
  });
