import { Refusal } from '../errors.ts';
import type { Change } from '../rules/change.ts';
import { type Gate, gateOfScope, gateOfStreams } from '../rules/gate.ts';
import type { Ledger } from '../rules/ledger.ts';
import type { OpenedOrder } from '../rules/order.ts';
import { withOverride } from '../rules/policy.ts';
import type { Moment, Scope } from '../rules/scope.ts';
import { type Era, eraOf, isEnforced, NEVER_SWITCHED } from '../rules/shadow.ts';
import { HOUR } from '../rules/time.ts';
import type { Task, Tx } from '../store/draft.ts';
import { type Account, accounts } from '../store/kinds/accounts.ts';
import { registrations, sightings } from '../store/kinds/addresses.ts';
import { chainProgress } from '../store/kinds/chains.ts';
import { gates, shadowSwitches } from '../store/kinds/gates.ts';
import { incidentsInForce } from '../store/kinds/incidents.ts';
import { mailboxes, UNTOLD_KEPT } from '../store/kinds/mail.ts';
import { type Notice, outboxes } from '../store/kinds/notices.ts';
import { orders } from '../store/kinds/orders.ts';
import { type PauseRecord, pauses } from '../store/kinds/pauses.ts';
import { scopes } from '../store/kinds/scopes.ts';
import { presences, streams } from '../store/kinds/streams.ts';
import { swaps } from '../store/kinds/swaps.ts';
import { newTimedId } from '../store/store.ts';
import type { Context } from './context.ts';
import { noticesOf } from './notices.ts';

/** A solver is tracked from its first mention. */
export function track(tx: Tx, solverId: string): Account {
  const account = tx.peek(accounts, { solverId });
  if (account) return account;
  const created = { solverId, createdAt: tx.now };
  tx.put(accounts, created);
  return created;
}

export const unknownSolver = () => new Refusal(404, 'solverId: no such solver has been mentioned yet');

/** For an operator's action, which under a misspelt id would touch nobody and say that it had worked. */
export function requireTracked(tx: Tx, solverId: string): void {
  if (!tx.peek(accounts, { solverId })) throw unknownSolver();
}

export const momentOf = (context: Context, tx: Tx, solverId: string): Moment => ({
  now: tx.now,
  policy: withOverride(context.policy, tx.peek(accounts, { solverId })?.policy),
  era: eraOf(tx.peek(shadowSwitches, {}) ?? NEVER_SWITCHED, solverId),
});

/**
 * A task that runs rules on the table. Whatever must follow from their decisions (the gate, the history, the timer, the
 * email, the webhook) is written with them, for the sweep to carry out.
 */
export const onLedger =
  <Result>(context: Context, work: (ledger: Ledger, tx: Tx) => Result): Task<Result> =>
  (tx) => {
    const notices = new Map<string, Notice[]>();
    const result = work(ledgerOf(context, tx, notices), tx);
    for (const [solverId, list] of notices) {
      const { now } = tx;
      tx.create(outboxes, { solverId, id: newTimedId(context, now), createdAt: now, notices: list, dueAt: now });
    }
    return result;
  };

function ledgerOf(context: Context, tx: Tx, notices: Map<string, Notice[]>): Ledger {
  const { now } = tx;
  return {
    now,
    momentOf: (solverId) =>
      solverId === undefined ? { now, policy: context.policy, era: undefined } : momentOf(context, tx, solverId),
    registrantOf: (address) => tx.peek(registrations, { address })?.solverId,
    incidents: () => tx.peek(incidentsInForce, {})?.incidents ?? [],
    indexedTo: (chain) => tx.peek(chainProgress, { chain })?.indexedTo,
    putIndexedTo: (chain, at) => tx.put(chainProgress, { chain, indexedTo: at, reportedAt: now }),

    order: (orderId) => tx.get(orders, { orderId }),
    putOrder(order) {
      if (order.opening && !tx.get(orders, order)?.opening) noteOpening(tx, order);
      tx.put(orders, order);
    },
    swap: (swapId) => tx.get(swaps, { swapId }),
    putSwap: (swap) => tx.put(swaps, swap),
    stream: (solverId, streamId) => tx.get(streams, { solverId, streamId }),
    putStream: (stream) => tx.put(streams, stream),

    presence: (solverId) => tx.get(presences, { solverId }),
    putPresence(presence) {
      const before = tx.get(presences, presence);
      const after = gateOfStreams(presence);
      track(tx, presence.solverId);
      tx.put(presences, presence);
      if (differ(before && gateOfStreams(before), after)) {
        changeGate(tx, presence.solverId, (gate) => ({ ...gate, streams: after }));
      }
    },

    scope: (solverId, key) => tx.get(scopes, { solverId, key }),
    putDecision({ scope, changes }) {
      const { solverId } = scope;
      const { webhook } = track(tx, solverId);
      putScope(tx, scope);
      for (const change of changes) {
        const told = isEnforced(change.era, momentOf(context, tx, solverId).era);
        recordChange(context, tx, solverId, change, told);
        if (told && webhook) notices.set(solverId, [...(notices.get(solverId) ?? []), ...noticesOf(scope, change)]);
      }
    },
  };
}

const differ = (a: object | undefined, b: object | undefined) => JSON.stringify(a) !== JSON.stringify(b);

function putScope(tx: Tx, scope: Scope): void {
  const before = tx.get(scopes, scope);
  const after = gateOfScope(scope);
  tx.put(scopes, scope);
  // The scope, which is guarded, says whether the gate changes. The gate itself may be read half a transaction behind.
  if (!differ(before && gateOfScope(before), after)) return;
  changeGate(tx, scope.solverId, (gate) => ({
    ...gate,
    scopes: [...gate.scopes.filter((other) => other.scope !== scope.key), ...(after ? [after] : [])],
  }));
}

function changeGate(tx: Tx, solverId: string, change: (gate: Gate) => Gate): void {
  const gate = change(tx.get(gates, { solverId }) ?? { solverId, scopes: [] });
  if (gate.scopes.length > 0 || gate.streams) tx.put(gates, gate);
  else tx.delete(gates, gate);
}

export const asEnded = (pause: PauseRecord, era: Era): PauseRecord => ({
  ...pause,
  released: (pause.era !== undefined && !isEnforced(pause.era, era)) || undefined,
  dueAt: undefined,
});

function recordChange(context: Context, tx: Tx, solverId: string, change: Change, told: boolean): void {
  if (change.type === 'paused') {
    tx.create(pauses, { ...change.pause, dueAt: tx.now });
    const replaced = change.replacedId && tx.get(pauses, { solverId, id: change.replacedId });
    if (replaced) tx.put(pauses, asEnded({ ...replaced, endsAt: tx.now }, change.era));
    tx.afterCommit(() => context.metrics.add('PausesStarted'));
    if (!told) return;
    const mailbox = tx.get(mailboxes, { solverId }) ?? { solverId, untold: [], refusals: 0 };
    tx.put(mailboxes, { ...mailbox, untold: [...mailbox.untold, change.pause.id].slice(-UNTOLD_KEPT), dueAt: tx.now });
  } else if (change.type === 'voided') {
    const pause = tx.get(pauses, { solverId, id: change.pauseId });
    // Absent only while it is still to be loaded. Going on lets the same load fetch the other scopes' pauses too.
    if (pause) tx.put(pauses, { ...pause, voidedAt: tx.now, dueAt: undefined });
    tx.afterCommit(() => context.metrics.add('PausesVoided'));
  }
}

function noteOpening(tx: Tx, { orderId, opening, terms }: OpenedOrder): void {
  if (terms.solverId !== undefined) track(tx, terms.solverId);
  const address = opening.exclusiveFor;
  if (terms.solverId !== undefined || !address) return;
  // Once an hour is enough for a list, and keeps a busy address from becoming a contended item.
  const seenAt = tx.peek(sightings, { address })?.seenAt ?? 0;
  const chain = opening.outputs[0]?.chain ?? opening.originChain;
  if (tx.now - seenAt >= HOUR) tx.put(sightings, { address, chain, orderId, seenAt: tx.now });
}
