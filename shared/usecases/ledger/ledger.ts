import type { Ledger } from '../../rules/ledger.ts';
import { eraOf, isEnforced, NEVER_SWITCHED } from '../../rules/operator/shadow.ts';
import { withOverride } from '../../rules/policy.ts';
import type { Moment } from '../../rules/scopes/scope.ts';
import { spellingsOf } from '../../rules/spellings.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Task, Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { chainLists } from '../../store/kinds/chain-lists.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { incidentsInForce } from '../../store/kinds/incidents.ts';
import { type Notice, outboxes } from '../../store/kinds/notices.ts';
import { orders } from '../../store/kinds/orders.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { shadowSwitches } from '../../store/kinds/restrictions.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import { presences, streams } from '../../store/kinds/streams.ts';
import { swaps } from '../../store/kinds/swaps.ts';
import { newTimedId } from '../../store/store.ts';
import type { Context } from '../context.ts';
import { track } from '../tracking.ts';
import { noteMissedOrder, noteUnfilledSwap } from './latest-misses.ts';
import { queueMail } from './mailbox.ts';
import { noticesOf } from './notices.ts';
import { withOlderPauses } from './older-pauses.ts';
import { type PauseHistory, pauseHistoryOf } from './pause-history.ts';
import { restrictScope, restrictStreams } from './restrict.ts';
import { noteUnownedAddress } from './sightings.ts';
import { findRegistrations, findScope, progressSpellings } from './spellings.ts';

/** One correction can void two thousand pauses, whose notices would not fit one item. */
const NOTICES_AN_OUTBOX = 500;

export const momentOf = (context: Context, tx: Tx, solverId: string): Moment => ({
  now: tx.now,
  policy: withOverride(context.policy, tx.peek(accounts, { solverId })?.policy),
  era: eraOf(tx.peek(shadowSwitches, {}) ?? NEVER_SWITCHED, solverId),
});

/**
 * A task that runs rules on the table. Whatever must follow from their decisions (the restriction, the history, the timer, the
 * email, the webhook) is written with them, for the sweep to carry out.
 */
export const onLedger =
  <Result>(context: Context, work: (ledger: Ledger, tx: Tx) => Result): Task<Result> =>
  (tx) => {
    const notices = new Map<string, Notice[]>();
    const history = pauseHistoryOf(context, tx);
    const result = work(ledgerOf(context, tx, notices, history), tx);
    const { now } = tx;
    for (const [solverId, list] of notices) {
      while (list.length > 0) {
        const id = newTimedId(context, now);
        tx.create(outboxes, { solverId, id, createdAt: now, notices: list.splice(0, NOTICES_AN_OUTBOX), dueAt: now });
      }
    }
    history.write();
    return result;
  };

function ledgerOf(context: Context, tx: Tx, notices: Map<string, Notice[]>, history: PauseHistory): Ledger {
  const { now } = tx;
  return {
    now,
    momentOf: (solverId) =>
      solverId === undefined ? { now, policy: context.policy, era: 'shadow' } : momentOf(context, tx, solverId),
    registrantOf: (address) => findRegistrations(tx, address)[0]?.solverId,
    incidents: () => tx.peek(incidentsInForce, {})?.incidents ?? [],
    // Pulses and other solvers' scopes only hint at blackouts. One that is damaged must not stop everybody's events.
    pulse: (chain) => unlessDamaged(() => tx.peek(pulses, { chain })),
    putPulse: (pulse) => unlessDamaged(() => tx.put(pulses, pulse)),
    progress: (chain) => tx.peek(chainProgress, { chain }),
    putIndexedTo(reported, at) {
      for (const chain of progressSpellings(tx, reported)) {
        tx.put(chainProgress, { ...tx.get(chainProgress, { chain }), chain, indexedTo: at, reportedAt: now });
      }
    },

    order: (orderId) => tx.get(orders, { orderId }),
    putOrder(order) {
      const before = tx.get(orders, order);
      tx.put(orders, order);
      if (!order.opening) return;
      if (!before?.opening) {
        if (order.terms.solverId !== undefined) track(tx, order.terms.solverId);
        noteUnownedAddress(tx, order);
      }
      noteMissedOrder(tx, order);
      const wasPending = before?.opening && before.verdict.outcome === 'pending';
      if (wasPending && order.verdict.reason === 'unsupported')
        tx.afterCommit(() => context.metrics.add('UnreadableOrders'));
    },
    swap: (swapId) => tx.get(swaps, { swapId }),
    putSwap(swap) {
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
    scope(solverId, key) {
      const scope = findScope(tx, solverId, key);
      return scope && withOlderPauses(tx, scope, () => momentOf(context, tx, solverId).policy);
    },
    peekScope: (solverId, key) =>
      spellingsOf(key)
        .map((spelling) => unlessDamaged(() => tx.peek(scopes, { solverId, key: spelling })))
        .find(Boolean),
    deleteScope(solverId, key) {
      const scope = findScope(tx, solverId, key);
      restrictScope(tx, scope, undefined);
      if (scope) tx.delete(scopes, scope);
    },
    putDecision({ scope, changes }) {
      const { solverId } = scope;
      const { webhook } = track(tx, solverId);
      restrictScope(tx, tx.get(scopes, scope), scope);
      tx.put(scopes, scope);
      for (const change of changes) {
        const told = isEnforced(change.era, momentOf(context, tx, solverId).era);
        history.record(solverId, change);
        if (told && change.type === 'paused') queueMail(tx, change.pause);
        if (told && webhook) notices.set(solverId, [...(notices.get(solverId) ?? []), ...noticesOf(scope, change)]);
      }
    },
  };
}
