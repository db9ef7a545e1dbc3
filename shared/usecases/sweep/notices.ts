import { type Due, dueEntries, postpone, retryAt } from '../../store/drain.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type Notice, outboxes, receivers } from '../../store/kinds/notices.ts';
import { getStored } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { SweepContext } from '../context.ts';
import { type Courier, courierFor, type Delivery } from './courier.ts';

const MOST_A_SWEEP = 10_000;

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
          courier ??= await courierFor(context, solverIdOf({ pk }), deadline);
          await emptyOutbox(context, key, courier, deadline);
        } catch (error) {
          await postpone(context, key, error);
        }
      }
    }),
  );
}

async function emptyOutbox(context: SweepContext, key: Key, courier: Courier, deadline: number): Promise<void> {
  const outbox = await getStored(context, outboxes, key);
  if (outbox?.dueAt === undefined || context.clock.now() < outbox.dueAt) return;

  const heldUntil = courier.heldUntil();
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
    const dueAt = attempts.length > 0 ? Math.max(backedOff, restUntil, heldUntil) : undefined;
    tx.put(outboxes, { ...current, notices, dueAt });
  });
}

const isPending = (notice: Notice) => notice.delivery.state === 'pending';
