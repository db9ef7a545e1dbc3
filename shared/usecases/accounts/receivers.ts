import { ReceiverBusy, type Webhook } from '../../outbound/ports.ts';
import { DAY } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { type Notice, receivers } from '../../store/kinds/notices.ts';
import { noticeView } from '../../views/notice.ts';
import type { PortalContext } from '../context.ts';

export const RETRIED_FOR = DAY;

/** What came of posting one notice. */
export interface PostResult {
  delivered: boolean;
  /** The receiver's HTTP status, or why there was none. */
  result: string;
  /** It answered 410: it wants no more notices. */
  isGone?: boolean;
  /** It did not answer, or asked for a rest: nothing more is posted before this instant, nor in the same sweep. */
  restUntil?: number;
}

export async function postNotice(
  context: PortalContext,
  solverId: string,
  webhook: Webhook,
  notice: Omit<Notice, 'delivery'>,
): Promise<PostResult> {
  try {
    const status = await context.webhooks.post(webhook, notice.id, JSON.stringify(noticeView(solverId, notice)));
    return { delivered: status >= 200 && status < 300, result: `HTTP ${status}`, isGone: status === 410 };
  } catch (error) {
    const wait = error instanceof ReceiverBusy ? Math.min(error.wait, RETRIED_FOR) : 0;
    const result = error instanceof Error ? error.message : 'no answer';
    return { delivered: false, result, restUntil: context.clock.now() + wait };
  }
}

/** Remembers what a reply means for later notices, unless the webhook has been changed since it was called. */
export function heed(
  tx: Tx,
  solverId: string,
  called: Webhook,
  { delivered, isGone, restUntil = 0 }: PostResult,
): void {
  if (tx.get(accounts, { solverId })?.webhook?.secret !== called.secret) return;
  const receiver = { ...tx.get(receivers, { solverId }), solverId };
  if (delivered) reopen(tx, solverId);
  else if (isGone) tx.put(receivers, { ...receiver, disabledAt: tx.now });
  else if (restUntil > tx.now) tx.put(receivers, { ...receiver, restUntil });
}

/** Lets notices through again after a 410 or a `Retry-After`. */
export function reopen(tx: Tx, solverId: string): void {
  const receiver = tx.get(receivers, { solverId });
  if (receiver) tx.put(receivers, { ...receiver, disabledAt: undefined, restUntil: undefined });
}
