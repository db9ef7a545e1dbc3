import type { Ledger } from '../../rules/ledger.ts';
import { isEnforced } from '../../rules/operator/shadow.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Task, Tx } from '../../store/draft.ts';
import { registrations } from '../../store/kinds/addresses.ts';
import { chainLists } from '../../store/kinds/chain-lists.ts';
import { chainProgress, readersInUse } from '../../store/kinds/chains.ts';
import { incidentsInForce } from '../../store/kinds/incidents.ts';
import { orders } from '../../store/kinds/orders.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import { presences, streams } from '../../store/kinds/streams.ts';
import { swaps } from '../../store/kinds/swaps.ts';
import { transact, transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { track } from '../tracking.ts';
import { conditionsOf } from './conditions.ts';
import { noteExcludedOrder, noteExcludedSwap } from './exclusions.ts';
import { noteMissedOrder, noteUnfilledSwap } from './latest-misses.ts';
import { queueMail } from './mailbox.ts';
import { type Notices, outboxOf } from './notices.ts';
import { type PauseHistory, pauseHistoryOf } from './pause-history.ts';
import { announce, restrictScope, restrictStreams } from './restrict.ts';
import { noteUnownedAddress } from './sightings.ts';

/**
 * A task that runs rules on the table. Whatever must follow from their decisions (the restriction, the history, the timer, the
 * email, the webhook) is written with them, for the sweep to carry out.
 */
export const onLedger =
  <Result>(context: Context, work: (ledger: Ledger, tx: Tx) => Result): Task<Result> =>
  (tx) => {
    const notices = outboxOf(context, tx);
    const history = pauseHistoryOf(context, tx);
    const result = work(ledgerOf(context, tx, notices, history), tx);
    notices.write();
    history.write();
    return result;
  };

/** Runs rules in a transaction of their own. */
export const withLedger = <Result>(context: Context, work: (ledger: Ledger, tx: Tx) => Result): Promise<Result> =>
  transact(context, onLedger(context, work));

/** Runs a rule on each of many things, past damaged scopes. One that fails does not fail the others. */
export function applyToEach<Each, Result>(
  context: Context,
  all: readonly Each[],
  rule: (ledger: Ledger, one: Each) => Result,
  deadline?: number,
) {
  const tasks = all.map((one) => onLedger(context, (ledger) => rule(pastDamagedScopes(ledger), one)));
  return transactAll(context, tasks, deadline);
}

function ledgerOf(context: Context, tx: Tx, notices: Notices, history: PauseHistory): Ledger {
  const { now } = tx;
  return {
    now,
    conditionsOf: (solverId, key) => conditionsOf(context, tx, solverId, key),
    registrantOf: (address) => tx.peek(registrations, { address })?.solverId,
    incidents: () => tx.peek(incidentsInForce, {})?.incidents ?? [],
    pulse: (chain) => tx.peek(pulses, { chain }),
    putPulse(pulse) {
      announce(tx, tx.get(pulses, pulse), pulse);
      tx.put(pulses, pulse);
    },
    progress: (chain) => tx.peek(chainProgress, { chain }),
    hasReaders: () => tx.peek(readersInUse, {}) !== undefined,
    putIndexedTo: (chain, indexedTo) =>
      tx.put(chainProgress, {
        ...tx.get(chainProgress, { chain }),
        chain,
        indexedTo,
        reportedAt: now,
        isReaderStopped: undefined,
      }),

    order: (orderId) => tx.get(orders, { orderId }),
    putOrder(order) {
      const before = tx.get(orders, order);
      tx.put(orders, order);
      if (!order.opening) return;
      if (!before?.opening && order.terms.solverId !== undefined) track(tx, order.terms.solverId);
      noteUnownedAddress(tx, order, before);
      noteMissedOrder(tx, order);
      noteExcludedOrder(tx, order, before);
      const wasPending = before?.opening && before.verdict.outcome === 'pending';
      if (wasPending && order.verdict.reason === 'unsupported')
        tx.afterCommit(() => context.metrics.add('UnreadableOrders'));
    },
    swap: (swapId) => tx.get(swaps, { swapId }),
    putSwap(swap) {
      noteExcludedSwap(tx, swap, tx.get(swaps, swap));
      tx.put(swaps, swap);
      noteUnfilledSwap(tx, swap);
    },
    stream: (solverId, streamId) => tx.get(streams, { solverId, streamId }),
    putStream: (stream) => tx.put(streams, stream),

    presence: (solverId) => tx.get(presences, { solverId }),
    putPresence(presence) {
      track(tx, presence.solverId);
      restrictStreams(tx, tx.get(presences, presence), presence);
      tx.put(presences, presence);
    },

    chainList: (solverId) => tx.peek(chainLists, { solverId }),
    putChainList: (list) => tx.put(chainLists, list),
    scope: (solverId, key) => tx.get(scopes, { solverId, key }),
    peekScope: (solverId, key) => unlessDamaged(() => tx.peek(scopes, { solverId, key })),
    deleteScope(solverId, key) {
      restrictScope(tx, tx.get(scopes, { solverId, key }), undefined);
      tx.delete(scopes, { solverId, key });
    },
    putDecision({ scope, changes }) {
      const { solverId } = scope;
      track(tx, solverId);
      restrictScope(tx, tx.get(scopes, scope), scope);
      tx.put(scopes, scope);
      for (const change of changes) {
        const told = isEnforced(change.era, conditionsOf(context, tx, solverId).era);
        history.record(solverId, change);
        if (told && change.type === 'paused') queueMail(tx, change.pause);
        notices.record(scope, change, told);
      }
    },
  };
}

/**
 * For facts and sweeps, which must go on whatever is damaged. Orders are still recorded and judged, and a damaged scope
 * just does not count them. Mending restarts its counts anyway.
 */
export const pastDamagedScopes = (ledger: Ledger): Ledger => ({
  ...ledger,
  scope: (solverId, key) => unlessDamaged(() => ledger.scope(solverId, key)),
  putDecision(decision) {
    const { solverId, key } = decision.scope;
    if (unlessDamaged(() => [ledger.scope(solverId, key)])) ledger.putDecision(decision);
  },
});
