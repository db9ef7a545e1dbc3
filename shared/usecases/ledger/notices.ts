import { createHash } from 'node:crypto';
import type { Change } from '../../rules/scopes/change.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import type { Notice } from '../../store/kinds/notices.ts';
import { outboxes } from '../../store/kinds/notices.ts';
import { newTimedId } from '../../store/store.ts';
import type { Context } from '../context.ts';

/** One correction can void two thousand pauses, whose notices would not fit one item. */
const NOTICES_AN_OUTBOX = 500;

/** Gathers one task's notices. `write` leaves them for the sweep to deliver. */
export function outboxOf(context: Context, tx: Tx) {
  const notices = new Map<string, Notice[]>();
  return {
    record(scope: Scope, change: Change, isEnforced: boolean): void {
      const { solverId } = scope;
      if (!isEnforced || !tx.peek(accounts, { solverId })?.webhook) return;
      notices.set(solverId, [...(notices.get(solverId) ?? []), ...noticesOf(scope, change)]);
    },
    write(): void {
      const { now } = tx;
      for (const [solverId, list] of notices) {
        while (list.length > 0) {
          const id = newTimedId(context, now);
          tx.create(outboxes, { solverId, id, createdAt: now, notices: list.splice(0, NOTICES_AN_OUTBOX), dueAt: now });
        }
      }
    },
  };
}
export type Notices = ReturnType<typeof outboxOf>;

/** What a solver's webhook hears of a change. */
function noticesOf(scope: Scope, change: Change): Notice[] {
  const isMaker = scope.key === 'maker';
  const notice = (type: Notice['type'], subject: unknown, fields: Partial<Notice> = {}): Notice => ({
    id: `msg_${createHash('sha256')
      .update(JSON.stringify([scope.solverId, scope.key, type, subject, change.at]))
      .digest('hex')
      .slice(0, 32)}`,
    type,
    at: change.at,
    scope: scope.key,
    delivery: { state: 'pending', attempts: 0 },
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
      return [];
    case 'trial_passed':
      return [notice('trial_passed', change.trial)];
    case 'warning':
      return [notice('warning', change.evidence, { evidence: change.evidence })];
  }
}
