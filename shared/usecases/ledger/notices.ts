import type { Chain } from '../../rules/ids.ts';
import { isOn, NEVER_SWITCHED } from '../../rules/operator/shadow.ts';
import type { Change } from '../../rules/scopes/change.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { type Notice, outboxes, VENUE } from '../../store/kinds/notices.ts';
import { shadowSwitches } from '../../store/kinds/restrictions.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { newTimedId } from '../../store/store.ts';
import type { Context } from '../context.ts';
import { hashOf } from '../secrets.ts';

/** One correction can void two thousand pauses, whose notices would not fit one item. */
const NOTICES_AN_OUTBOX = 500;

/** The changes of a scope that the venue hears of too. */
const FOR_THE_VENUE: readonly Notice['type'][] = ['paused', 'suspended', 'voided'];

/** The venue's notices that are not about a change of a scope. */
export type VenueNotice =
  | { type: 'blackout_started' | 'blackout_ended'; chain: Chain; from: number; to: number; witnesses: string[] }
  | { type: 'chain_behind' | 'chain_caught_up'; chain: Chain; indexedTo?: number }
  | { type: 'signed_up'; solverId: string }
  | { type: 'policy_changed'; changes: string[]; ignored: string[] };

export const webhookOf = (tx: Tx, recipient: string) =>
  (recipient === VENUE ? tx.peek(venueSettings, {}) : tx.peek(accounts, { solverId: recipient }))?.webhook;

const idOf = (subject: unknown) => `msg_${hashOf(JSON.stringify(subject)).slice(0, 32)}`;

const UNSENT = { state: 'pending', attempts: 0 } as const;

function leaveInOutbox(context: Context, tx: Tx, recipient: string, all: readonly Notice[]): void {
  if (all.length === 0 || !webhookOf(tx, recipient)) return;
  for (let first = 0; first < all.length; first += NOTICES_AN_OUTBOX) {
    const [id, notices] = [newTimedId(context, tx.now), all.slice(first, first + NOTICES_AN_OUTBOX)];
    tx.create(outboxes, { solverId: recipient, id, createdAt: tx.now, notices, dueAt: tx.now });
  }
}

/** Leaves a notice for the venue's webhook, if it has one, in the transaction of what the notice tells. */
export function tellVenue(context: Context, tx: Tx, told: VenueNotice): void {
  const { chain: scope, ...fields } = { chain: undefined, ...told };
  const enforced = !isOn((tx.peek(shadowSwitches, {}) ?? NEVER_SWITCHED).deployment);
  const id = idOf(newTimedId(context, tx.now));
  leaveInOutbox(context, tx, VENUE, [{ ...fields, id, at: tx.now, scope, enforced, delivery: UNSENT }]);
}

/** Gathers the notices of one task's changes. `write` leaves them for the sweep to deliver. */
export function outboxOf(context: Context, tx: Tx) {
  const byRecipient = new Map<string, Notice[]>();
  const add = (recipient: string, notice: Notice) =>
    byRecipient.set(recipient, [...(byRecipient.get(recipient) ?? []), notice]);
  return {
    record(scope: Scope, change: Change, enforced: boolean): void {
      const { solverId } = scope;
      for (const notice of noticesOf(scope, change)) {
        if (enforced) add(solverId, notice);
        // One receiver may serve the venue and a solver, and would take the same id for a repeat.
        if (FOR_THE_VENUE.includes(notice.type)) add(VENUE, { ...notice, id: idOf(notice.id), solverId, enforced });
      }
    },
    write(): void {
      for (const [recipient, notices] of byRecipient) leaveInOutbox(context, tx, recipient, notices);
    },
  };
}
export type Notices = ReturnType<typeof outboxOf>;

/** What a solver's webhook hears of a change. */
function noticesOf(scope: Scope, change: Change): Notice[] {
  const isMaker = scope.key === 'maker';
  const notice = (type: Notice['type'], subject: unknown, fields: Partial<Notice> = {}): Notice => ({
    id: idOf([scope.solverId, scope.key, type, subject, change.at]),
    type,
    at: change.at,
    scope: scope.key,
    delivery: UNSENT,
    ...fields,
  });
  const about = (type: Notice['type'], pauseId: string, fields?: Partial<Notice>) =>
    notice(type, pauseId, { pauseId, ...fields });

  switch (change.type) {
    case 'paused': {
      const { id, reason, endsAt, evidence } = change.pause;
      return [about(isMaker ? 'suspended' : 'paused', id, { reason, endsAt, evidence })];
    }
    case 'ended':
      return [about(isMaker ? 'restored' : 'trial_started', change.pauseId)];
    case 'voided':
      return [
        about('voided', change.pauseId),
        ...(isMaker && change.wasRunning ? [about('restored', change.pauseId)] : []),
      ];
    case 'gives_way':
      return [notice('gives_way', change.until, { orders: change.orders, until: change.until })];
    case 'trial_passed':
      return [notice('trial_passed', change.trial)];
    case 'warning':
      return [notice('warning', change.evidence, { evidence: change.evidence })];
  }
}
