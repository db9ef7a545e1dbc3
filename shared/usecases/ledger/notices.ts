import { createHash } from 'node:crypto';
import type { Change } from '../../rules/scopes/change.ts';
import type { Scope } from '../../rules/scopes/scope.ts';
import type { Notice } from '../../store/kinds/notices.ts';

/** What a solver's webhook hears of a change. */
export function noticesOf(scope: Scope, change: Change): Notice[] {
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
    case 'trial_passed':
      return [notice('trial_passed', change.trial)];
    case 'warning':
      return [notice('warning', change.evidence, { evidence: change.evidence })];
  }
}
