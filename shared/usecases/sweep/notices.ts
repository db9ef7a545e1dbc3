import { eraOf } from '../../rules/shadow.ts';
import { DAY } from '../../rules/time.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type Notice, type Outbox, outboxes } from '../../store/kinds/notices.ts';
import { getAll, getOne } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { noticeView } from '../../views/notice.ts';
import type { SweepContext } from '../context.ts';
import { readShadowSwitches } from '../restrictions.ts';
import { type Due, dueEntries, postpone, retryAt } from './queue.ts';

const MOST_A_SWEEP = 10_000;
const RETRIED_FOR = DAY;

type Delivery = Notice['delivery'];
type Deliver = (outbox: Outbox, notice: Notice) => Promise<Delivery>;

/** Posts the notices that are due. Each solver's go in turn and apart from the others', so a slow receiver delays only itself. */
export async function deliverNotices(context: SweepContext, due: Due, deadline: number): Promise<void> {
  const bySolver = new Map<string, Key[]>();
  for (const key of await dueEntries(context, due, MOST_A_SWEEP)) {
    const keys = bySolver.get(key.pk) ?? [];
    bySolver.set(key.pk, keys);
    keys.push(key);
  }
  await Promise.all(
    [...bySolver].map(async ([pk, keys]) => {
      let deliver: Deliver | undefined;
      // An outbox's key sorts by when it was written, and the queue by when it is due.
      for (const key of keys.toSorted((a, b) => (a.sk < b.sk ? -1 : 1))) {
        if (context.clock.elapsed() >= deadline) return;
        try {
          deliver ??= await courierFor(context, solverIdOf({ pk }));
          await emptyOutbox(context, key, deliver, deadline);
        } catch (error) {
          await postpone(context, key, error);
        }
      }
    }),
  );
}

async function courierFor(context: SweepContext, solverId: string): Promise<Deliver> {
  const [account, shadow] = await Promise.all([getOne(context, accounts, { solverId }), readShadowSwitches(context)]);
  const webhook = account?.webhook;
  // A receiver that does not answer once is not waited for again in the same sweep.
  let unreachable: string | undefined;

  return async (outbox, notice) => {
    if (!webhook) return { ...notice.delivery, state: 'abandoned', result: 'the webhook was removed' };
    if (eraOf(shadow, solverId) === 'shadow') return { ...notice.delivery, state: 'abandoned', result: 'shadow mode' };

    const attempt = { attempts: notice.delivery.attempts + 1, lastAttemptAt: context.clock.now() };
    let status = 0;
    try {
      if (!unreachable)
        status = await context.webhooks.post(webhook, notice.id, JSON.stringify(noticeView(solverId, notice)));
    } catch (error) {
      unreachable = error instanceof Error ? error.message : 'no answer';
    }
    const result = unreachable ?? `HTTP ${status}`;
    if (status >= 200 && status < 300) return { ...attempt, state: 'delivered', result };
    if (attempt.lastAttemptAt < outbox.createdAt + RETRIED_FOR) return { ...attempt, state: 'pending', result };

    context.metrics.add('WebhooksAbandoned');
    context.log.warn('A notice was given up on', { solverId, noticeId: notice.id, result });
    return { ...attempt, state: 'abandoned', result };
  };
}

async function emptyOutbox(context: SweepContext, key: Key, deliver: Deliver, deadline: number): Promise<void> {
  const [outbox] = await getAll(context, outboxes, [key]);
  if (outbox?.dueAt === undefined || context.clock.now() < outbox.dueAt) return;

  const deliveries = new Map<string, Delivery>();
  for (const notice of outbox.notices.filter(isPending)) {
    if (context.clock.elapsed() < deadline) deliveries.set(notice.id, await deliver(outbox, notice));
  }
  await transact(context, (tx) => {
    const current = tx.get(outboxes, outbox);
    if (!current) return;
    const notices = current.notices.map((notice) =>
      isPending(notice) ? { ...notice, delivery: deliveries.get(notice.id) ?? notice.delivery } : notice,
    );
    const attempts = notices.filter(isPending).map(({ delivery }) => delivery.attempts);
    const dueAt = attempts.length > 0 ? retryAt(tx.now, Math.max(0, Math.min(...attempts) - 1)) : undefined;
    tx.put(outboxes, { ...current, notices, dueAt });
  });
}

const isPending = (notice: Notice) => notice.delivery.state === 'pending';
