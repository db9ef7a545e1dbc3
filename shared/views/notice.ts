import { iso, isoOrNull } from '../contract/time.ts';
import type { AnyDelivery, AnyNoticeBody } from '../contract/webhooks.ts';
import { type Notice, type Outbox, VENUE } from '../store/kinds/notices.ts';
import { evidenceView, scopeKeyView } from './pause.ts';
import { explainPause, plural, scopeName, someOf, timeInWords } from './words.ts';

type Told = Omit<Notice, 'delivery'>;

const isoIfAny = (at: number | undefined) => (at === undefined ? undefined : iso(at));

export function noticeView(recipient: string, notice: Told): AnyNoticeBody {
  const solverId = recipient === VENUE ? notice.solverId : recipient;
  const { enforced, orders, witnesses, changes, ignored } = notice;
  return {
    id: notice.id,
    type: notice.type,
    timestamp: iso(notice.at),
    text: `${textOf({ ...notice, solverId })}.`,
    data: {
      solverId: solverId ?? null,
      ...(notice.scope ? scopeKeyView(notice.scope) : { scope: null, chain: null, segment: null }),
      pauseId: notice.pauseId ?? null,
      reason: notice.reason ?? null,
      endsAt: isoOrNull(notice.endsAt),
      evidence: notice.evidence ? evidenceView(notice.evidence) : null,
      enforced,
      orders,
      until: isoIfAny(notice.until),
      from: isoIfAny(notice.from),
      to: isoIfAny(notice.to),
      witnesses,
      indexedTo: isoIfAny(notice.indexedTo),
      changes,
      ignored,
    },
  };
}

/** Ids and figures only. A chat tool would act on a mention or a link in anything that a solver typed. */
function textOf(notice: Told): string {
  const { solverId, reason, evidence, orders = 0, witnesses = [], changes = [], ignored = [] } = notice;
  const where = scopeName(notice.scope ?? 'solver');
  const time = (at = notice.at) => timeInWords(at);
  const inShadow = notice.enforced === false ? ' (not enforced: shadow mode)' : '';
  const cause = reason && evidence ? explainPause({ reason, evidence }) : '';
  const because = `${cause.charAt(0).toLowerCase()}${cause.slice(1, -1)}`;
  switch (notice.type) {
    case 'paused':
      return `Solver ${solverId} is paused on ${where} until ${time(notice.endsAt)}${inShadow}: ${because}`;
    case 'suspended':
      return `Maker ${solverId} is suspended until ${time(notice.endsAt)}${inShadow}: ${because}`;
    case 'voided':
      return notice.scope === 'maker'
        ? `A suspension of maker ${solverId} was voided${inShadow}`
        : `A pause of solver ${solverId} on ${where} was voided${inShadow}`;
    case 'test':
      return 'This is a test notice from Fillwatch';
    case 'trial_started':
      return `The pause of solver ${solverId} on ${where} is over, and its trial has begun`;
    case 'trial_passed':
      return `Solver ${solverId} has passed its trial on ${where}`;
    case 'restored':
      return `Maker ${solverId} is no longer suspended`;
    case 'warning':
      return `One more miss would ${notice.scope === 'maker' ? `suspend maker ${solverId}` : `pause solver ${solverId} on ${where}`}`;
    case 'gives_way':
      return `Solver ${solverId} has left ${plural(orders, 'order')} overdue on ${where}, so other solvers may win there until ${time(notice.until)} or its next fill on time`;
    case 'blackout_started':
      return `${where} has been in a blackout since ${time(notice.from)}: nothing is filled there, and orders of ${someOf(witnesses)} are overdue; misses there are excused, and it ends by itself with the next fill`;
    case 'blackout_ended':
      return `The blackout of ${where} is over, and lasted from ${time(notice.from)} to ${time(notice.to)}`;
    case 'chain_behind':
      return `${where} has been read only to ${time(notice.indexedTo)}, and its unfilled orders wait until it catches up`;
    case 'chain_caught_up':
      return notice.indexedTo === undefined
        ? `Orders to ${where} no longer wait for its indexer`
        : `${where} has caught up, and has been read to ${time(notice.indexedTo)}`;
    case 'signed_up':
      return `Solver ${solverId} has signed up`;
    case 'policy_changed':
      return ignored.length > 0
        ? `After a deployment, part of the policy is ignored: ${someOf(ignored, 1)}`
        : `The operator changed the policy: ${someOf(changes)}`;
  }
}

export const deliveryViews = ({ solverId: recipient, notices, dueAt }: Outbox): AnyDelivery[] =>
  notices.toReversed().map((notice) => ({
    ...noticeView(recipient, notice),
    state: notice.delivery.state,
    attempts: notice.delivery.attempts,
    lastAttemptAt: isoOrNull(notice.delivery.lastAttemptAt),
    nextAttemptAt: notice.delivery.state === 'pending' ? isoOrNull(dueAt) : null,
    result: notice.delivery.result ?? null,
  }));
