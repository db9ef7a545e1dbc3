import { iso, isoOrNull } from '../contract/time.ts';
import type { DeliveryAnswer, NoticeBody } from '../contract/webhooks.ts';
import type { Notice, Outbox } from '../store/kinds/notices.ts';
import { evidenceView, scopeKeyView } from './pause.ts';

export const noticeView = (solverId: string, notice: Omit<Notice, 'delivery'>): NoticeBody => ({
  id: notice.id,
  type: notice.type,
  timestamp: iso(notice.at),
  data: {
    solverId,
    ...scopeKeyView(notice.scope),
    pauseId: notice.pauseId ?? null,
    reason: notice.reason ?? null,
    endsAt: isoOrNull(notice.endsAt),
    evidence: notice.evidence ? evidenceView(notice.evidence) : null,
  },
});

export const deliveryViews = ({ solverId, notices, dueAt }: Outbox): DeliveryAnswer[] =>
  notices.toReversed().map((notice) => ({
    ...noticeView(solverId, notice),
    state: notice.delivery.state,
    attempts: notice.delivery.attempts,
    lastAttemptAt: isoOrNull(notice.delivery.lastAttemptAt),
    nextAttemptAt: notice.delivery.state === 'pending' ? isoOrNull(dueAt) : null,
    result: notice.delivery.result ?? null,
  }));
