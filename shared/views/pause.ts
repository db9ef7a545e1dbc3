import type { EvidenceAnswer, PauseAnswer } from '../contract/pause-answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import { chainOf, kindOf, type ScopeKey, segmentOf } from '../rules/ids.ts';
import { nameOfExcuse } from '../rules/operator/excuse.ts';
import { isEnforced } from '../rules/operator/shadow.ts';
import type { Evidence } from '../rules/pauses/pause.ts';
import type { Conditions } from '../rules/scopes/scope.ts';
import type { PauseRecord } from '../store/kinds/pauses.ts';
import { explainPause, explainVoiding } from './words.ts';

export const scopeKeyView = (key: ScopeKey): Pick<PauseAnswer, 'scope' | 'chain' | 'segment'> => ({
  scope: kindOf(key),
  chain: chainOf(key) ?? null,
  segment: segmentOf(key) ?? null,
});

export function evidenceView(evidence: Evidence): EvidenceAnswer {
  const span = { from: iso(evidence.from), to: iso(evidence.to) };
  return 'filled' in evidence
    ? { ...evidence, ...span, swapId: evidence.swapId ?? null }
    : { ...evidence, ...span, orderId: evidence.orderId ?? null };
}

export function pauseView(pause: PauseRecord, { now, era }: Pick<Conditions, 'now' | 'era'>): PauseAnswer {
  const { voidedBy } = pause;
  const state = pause.voidedAt !== undefined ? 'voided' : now < pause.endsAt ? 'running' : 'ended';
  return {
    id: pause.id,
    ...scopeKeyView(pause.scope),
    reason: pause.reason,
    explanation: explainPause(pause),
    state,
    startedAt: iso(pause.startedAt),
    endsAt: iso(pause.endsAt),
    voidedAt: isoOrNull(pause.voidedAt),
    voidedBy: voidedBy
      ? {
          correctedId: voidedBy.correctedId ?? null,
          excusedBy: voidedBy.excusedBy ? nameOfExcuse(voidedBy.excusedBy) : null,
          withPauseId: voidedBy.withPauseId ?? null,
          explanation: explainVoiding(voidedBy, pause.scope),
        }
      : null,
    enforced: state === 'running' ? isEnforced(pause.era, era) : pause.era !== 'shadow' && !pause.released,
    note: pause.note ?? null,
    evidence: evidenceView(pause.evidence),
  };
}
