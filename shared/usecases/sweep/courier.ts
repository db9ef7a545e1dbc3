import type { Webhook } from '../../outbound/ports.ts';
import { eraOf } from '../../rules/operator/shadow.ts';
import { HOUR, SECOND } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { type Notice, type Outbox, VENUE } from '../../store/kinds/notices.ts';
import { noteReply, type PostResult, postNotice, RETRIED_FOR } from '../accounts/receivers.ts';
import { readRecipient } from '../accounts/webhooks.ts';
import type { SweepContext } from '../context.ts';
import { readShadowSwitches } from '../restrictions.ts';

/** A `Retry-After` of up to this is waited out within the sweep. A chat tool takes about one post a second. */
const SHORT_WAIT = 5 * SECOND;

export type Delivery = Notice['delivery'];

/** Takes one recipient's notices to its webhook, for the length of a sweep. */
export interface Courier {
  deliver(outbox: Outbox, notice: Notice): Promise<Delivery>;
  /** When to come back with the notices that are not posted in this sweep, since the receiver is busy or silent. */
  heldUntil(): number;
  /** Stores what the receiver has lately answered. */
  report(tx: Tx): void;
}

export async function courierFor(context: SweepContext, recipient: string, deadline: number): Promise<Courier> {
  const { clock } = context;
  const [{ webhook, receiver }, shadow] = await Promise.all([
    readRecipient(context, recipient),
    readShadowSwitches(context),
  ]);
  let latest: PostResult | undefined;
  let hasTakenAny = false;
  let unreported: PostResult[] = [];
  /** A receiver that is busy or silent is not called again in the same sweep. */
  const isResting = () => latest?.restUntil !== undefined;

  async function post(to: Webhook, notice: Notice): Promise<Delivery> {
    const lastAttemptAt = clock.now();
    latest = await postNotice(context, recipient, to, notice);
    unreported.push(latest);
    hasTakenAny ||= latest.delivered;
    const state = latest.delivered ? 'delivered' : latest.isGone ? 'abandoned' : 'pending';
    return { ...notice.delivery, state, attempts: notice.delivery.attempts + 1, lastAttemptAt, result: latest.result };
  }

  async function postInTurn(to: Webhook, notice: Notice): Promise<Delivery> {
    const delivery = await post(to, notice);
    const wait = (latest?.restUntil ?? 0) - clock.now();
    // A sweep with no deadline runs on a manual clock, where sleeping brings the end of the wait no nearer.
    const hasTime = Number.isFinite(deadline) && clock.elapsed() + wait < deadline;
    if (wait <= 0 || wait > SHORT_WAIT || !hasTime) return delivery;
    await clock.sleep(wait);
    return post(to, { ...notice, delivery });
  }

  async function deliver(outbox: Outbox, notice: Notice): Promise<Delivery> {
    const abandon = (result: string): Delivery => ({ ...notice.delivery, state: 'abandoned', result });
    if (!webhook) return abandon('the webhook was removed');
    if (latest?.isGone || receiver?.disabledAt !== undefined) {
      return abandon('the webhook is disabled, since it answered 410');
    }
    if (recipient !== VENUE && eraOf(shadow, recipient) === 'shadow') return abandon('shadow mode');
    if (clock.now() < (receiver?.restUntil ?? 0)) return notice.delivery;

    const delivery = isResting() ? notice.delivery : await postInTurn(webhook, notice);
    // A receiver that takes notices, and only limits their rate, gets them all however long that takes.
    const awaitsItsTurn = hasTakenAny && isResting();
    if (delivery.state !== 'pending' || awaitsItsTurn || clock.now() < outbox.createdAt + RETRIED_FOR) return delivery;

    const result = delivery.result ?? `never posted, since the notices before it failed: ${latest?.result}`;
    context.metrics.add('WebhooksAbandoned');
    context.log.warn('A notice was given up on', { recipient, noticeId: notice.id, result });
    return { ...delivery, state: 'abandoned', result };
  }

  /**
   * When to try the notices that were not posted because an earlier one failed. They wait for half as long as the
   * receiver has been failing. So they come due before the failed notice does, and one bad notice cannot block them.
   */
  function heldUntil(): number {
    if (hasTakenAny || !isResting()) return 0;
    const now = clock.now();
    const failingFor = now - (receiver?.lastAttempt?.failingSince ?? now);
    return now + Math.min(Math.floor(failingFor / 2), HOUR);
  }

  function report(tx: Tx): void {
    if (webhook) for (const reply of unreported) noteReply(tx, recipient, webhook, reply);
    tx.afterCommit(() => {
      unreported = [];
    });
  }
  return { deliver, heldUntil, report };
}
