import { ReceiverBusy, type Webhook } from '../../outbound/ports.ts';
import { DAY } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { type Notice, receivers } from '../../store/kinds/notices.ts';
import { noticeView } from '../../views/notice.ts';
import type { PortalContext } from '../context.ts';
import { webhookOf } from '../ledger/notices.ts';

export const RETRIED_FOR = DAY;

/** Lets notices through again after a 410 or a `Retry-After`. */
export const OPEN = { disabledAt: undefined, restUntil: undefined };

export const receiverOf = (tx: Tx, solverId: string) => ({ ...tx.get(receivers, { solverId }), solverId });

/** What came of posting one notice. */
export interface PostResult {
  delivered: boolean;
  /** The receiver's HTTP status, or why there was none. */
  result: string;
  /** It answered 410: it wants no more notices. */
  isGone?: boolean;
  /**
   * Set if the receiver did not answer, or sent `Retry-After`. Nothing more is posted to it before this instant, or in
   * the same sweep.
   */
  restUntil?: number;
}

/** What a receiver answers when it cannot read the body. */
const BODY_REFUSED = [400, 406, 415, 422];

/** Advice for a receiver that refuses the body. It is added to the delivery's result, so it shows wherever that does. */
function adviceFor({ url, format }: Webhook): string | undefined {
  const { hostname, pathname } = new URL(url);
  if (/(^|\.)discord(app)?\.com$/.test(hostname) && !pathname.endsWith('/slack')) {
    return `Discord needs /slack at the end of the URL's path, and the format "text"`;
  }
  return format === 'text' ? undefined : `if this is a chat tool, set the webhook's format to "text"`;
}

export async function postNotice(
  context: PortalContext,
  recipient: string,
  webhook: Webhook,
  notice: Omit<Notice, 'delivery'>,
): Promise<PostResult> {
  try {
    const whole = noticeView(recipient, notice);
    const body = webhook.format === 'text' ? { text: whole.text } : whole;
    const status = await context.webhooks.post(webhook, notice.id, JSON.stringify(body));
    const advice = BODY_REFUSED.includes(status) ? adviceFor(webhook) : undefined;
    const result = advice ? `HTTP ${status}; ${advice}` : `HTTP ${status}`;
    return { delivered: status >= 200 && status < 300, result, isGone: status === 410 };
  } catch (error) {
    const wait = error instanceof ReceiverBusy ? Math.min(error.wait, RETRIED_FOR) : 0;
    const result = error instanceof Error ? error.message : 'no answer';
    return { delivered: false, result, restUntil: context.clock.now() + wait };
  }
}

/** Remembers what a reply means for later notices, unless the webhook has been changed since it was called. */
export function noteReply(tx: Tx, recipient: string, called: Webhook, reply: PostResult): void {
  const receiver = receiverOf(tx, recipient);
  if (webhookOf(tx, recipient)?.secret !== called.secret) return;
  const failingSince = reply.delivered ? undefined : (receiver.lastAttempt?.failingSince ?? tx.now);
  const held = {
    disabledAt: reply.isGone ? tx.now : receiver.disabledAt,
    restUntil: reply.restUntil ?? receiver.restUntil,
  };
  const lastAttempt = { at: tx.now, result: reply.result, failingSince };
  tx.put(receivers, { ...receiver, ...(reply.delivered ? OPEN : held), lastAttempt });
}
