import { eraOf } from '../../rules/operator/shadow.ts';
import type { Tx } from '../../store/draft.ts';
import { type Due, dueEntries, postpone, retryAt } from '../../store/drain.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type Notice, type Outbox, outboxes, receivers, VENUE } from '../../store/kinds/notices.ts';
import { getAll } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { noteReply, type PostResult, postNotice, RETRIED_FOR } from '../accounts/receivers.ts';
import { readRecipient } from '../accounts/webhooks.ts';
import type { SweepContext } from '../context.ts';
import { readShadowSwitches } from '../restrictions.ts';

const MOST_A_SWEEP = 10_000;

type Delivery = Notice['delivery'];

/** Takes one recipient's notices to its webhook, for the length of a sweep. */
interface Courier {
  deliver(outbox: Outbox, notice: Notice): Promise<Delivery>;
  /** Stores what the receiver has lately answered. */
  report(tx: Tx): void;
}

/** Posts the notices that are due. Each recipient's go in turn and apart from the others', so a slow receiver delays only itself. */
export async function deliverNotices(context: SweepContext, due: Due, deadline: number): Promise<void> {
  const byRecipient = new Map<string, Key[]>();
  for (const key of await dueEntries(context, due, MOST_A_SWEEP)) {
    const keys = byRecipient.get(key.pk) ?? [];
    byRecipient.set(key.pk, keys);
    keys.push(key);
  }
  await Promise.all(
    [...byRecipient].map(async ([pk, keys]) => {
      let courier: Courier | undefined;
      // An outbox's key sorts by when it was written, and the queue by when it is due.
      for (const key of keys.toSorted((a, b) => (a.sk < b.sk ? -1 : 1))) {
        if (context.clock.elapsed() >= deadline) return;
        try {
          courier ??= await courierFor(context, solverIdOf({ pk }));
          await emptyOutbox(context, key, courier, deadline);
        } catch (error) {
          await postpone(context, key, error);
        }
      }
    }),
  );
}

async function courierFor(context: SweepContext, recipient: string): Promise<Courier> {
  const [{ webhook, receiver }, shadow] = await Promise.all([
    readRecipient(context, recipient),
    readShadowSwitches(context),
  ]);
  let isGone = receiver?.disabledAt !== undefined;
  // A receiver that is busy or silent is not called again in the same sweep: that one reply stands for the rest.
  let standing: PostResult | undefined;
  let unreported: PostResult | undefined;

  async function deliver(outbox: Outbox, notice: Notice): Promise<Delivery> {
    const abandon = (result: string): Delivery => ({ ...notice.delivery, state: 'abandoned', result });
    if (!webhook) return abandon('the webhook was removed');
    if (isGone) return abandon('the webhook is disabled, since it answered 410');
    if (recipient !== VENUE && eraOf(shadow, recipient) === 'shadow') return abandon('shadow mode');
    const now = context.clock.now();
    if (now < (receiver?.restUntil ?? 0)) return notice.delivery;

    const reply = standing ?? (await postNotice(context, recipient, webhook, notice));
    if (!standing) unreported = reply;
    if (reply.restUntil !== undefined) standing = reply;
    isGone = reply.isGone === true;

    const { result } = reply;
    const attempt = { ...notice.delivery, attempts: notice.delivery.attempts + 1, lastAttemptAt: now, result };
    if (reply.delivered) return { ...attempt, state: 'delivered' };
    if (isGone) return { ...attempt, state: 'abandoned' };
    if (now < outbox.createdAt + RETRIED_FOR) return attempt;

    context.metrics.add('WebhooksAbandoned');
    context.log.warn('A notice was given up on', { recipient, noticeId: notice.id, result });
    return { ...attempt, state: 'abandoned' };
  }

  function report(tx: Tx): void {
    if (webhook && unreported) noteReply(tx, recipient, webhook, unreported);
    tx.afterCommit(() => {
      unreported = undefined;
    });
  }
  return { deliver, report };
}

async function emptyOutbox(context: SweepContext, key: Key, courier: Courier, deadline: number): Promise<void> {
  const [outbox] = await getAll(context, outboxes, [key]);
  if (outbox?.dueAt === undefined || context.clock.now() < outbox.dueAt) return;

  const deliveries = new Map<string, Delivery>();
  for (const notice of outbox.notices.filter(isPending)) {
    if (context.clock.elapsed() < deadline) deliveries.set(notice.id, await courier.deliver(outbox, notice));
  }
  await transact(context, (tx) => {
    courier.report(tx);
    // Read again, since a successful test or a new URL may have lifted the receiver's `Retry-After` meanwhile.
    const { restUntil = 0 } = tx.get(receivers, outbox) ?? {};
    const current = tx.get(outboxes, outbox);
    if (!current) return;
    const notices = current.notices.map((notice) =>
      isPending(notice) ? { ...notice, delivery: deliveries.get(notice.id) ?? notice.delivery } : notice,
    );
    const attempts = notices.filter(isPending).map(({ delivery }) => delivery.attempts);
    const backedOff = retryAt(tx.now, Math.max(0, Math.min(...attempts) - 1));
    const dueAt = attempts.length > 0 ? Math.max(backedOff, restUntil) : undefined;
    tx.put(outboxes, { ...current, notices, dueAt });
  });
}

const isPending = (notice: Notice) => notice.delivery.state === 'pending';
