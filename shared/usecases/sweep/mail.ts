import { planMail } from '../../rules/mail.ts';
import { isEnforced } from '../../rules/shadow.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type Mailbox, mailboxes, suppressions, UNTOLD_KEPT } from '../../store/kinds/mail.ts';
import { pauses } from '../../store/kinds/pauses.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { pauseEmail } from '../../views/pause-email.ts';
import { type Mail, MailRefused, type SweepContext } from '../context.ts';
import { momentOf } from '../ledger.ts';
import { retryAt } from './queue.ts';

/** Longer than any sweep runs: a claim this old belongs to one that died. */
const CLAIM_ABANDONED = 5 * MINUTE;
/** About two days of retries. */
const MOST_REFUSALS = 50;

/**
 * Emails a solver the pauses that it has not been told of. SES cannot tell a repeat from a new email, so the day's slot
 * is claimed first: a definite refusal gives it back, and an unknown result keeps it and raises an alarm.
 */
export async function sendPauseMail(context: SweepContext, key: Key): Promise<void> {
  const solverId = solverIdOf(key);
  const claimed = await transact(context, (tx) => claim(context, tx, solverId));
  if (!claimed) return;

  let refused = false;
  try {
    await context.mailer.send(claimed.mail);
    context.metrics.add('MailSent');
  } catch (error) {
    refused = error instanceof MailRefused;
    context.metrics.add(refused ? 'MailFailed' : 'MailUncertain');
    context.log.error(refused ? 'A pause email was refused' : 'A pause email may not have been sent', {
      solverId,
      error,
    });
  }
  await transact(context, (tx) => {
    const mailbox = tx.get(mailboxes, { solverId });
    if (mailbox?.sending?.at !== claimed.at) return;
    tx.put(mailboxes, refused ? released(mailbox, mailbox.sending, tx.now) : closed(mailbox, tx.now));
  });
}

function claim(context: SweepContext, tx: Tx, solverId: string): { mail: Mail; at: number } | undefined {
  const { now } = tx;
  const stored = tx.get(mailboxes, { solverId });
  if (stored?.dueAt === undefined || now < stored.dueAt) return undefined;
  if (stored.sending && now < stored.sending.at + CLAIM_ABANDONED) {
    tx.put(mailboxes, { ...stored, dueAt: stored.sending.at + CLAIM_ABANDONED });
    return undefined;
  }
  if (stored.sending) {
    tx.afterCommit(() => {
      context.metrics.add('MailUncertain');
      context.log.error('A pause email may not have been sent', { solverId });
    });
  }

  const { policy, era } = momentOf(context, tx, solverId);
  const account = tx.peek(accounts, { solverId });
  const to = account?.emailConfirmed ? account.email : undefined;
  const reachable = to !== undefined && !tx.peek(suppressions, { email: to });
  const untold = (reachable ? stored.untold : [])
    .flatMap((id) => tx.peek(pauses, { solverId, id }) ?? [])
    .filter((pause) => pause.voidedAt === undefined && isEnforced(pause.era, era));
  const { tell, takesSlot, held, heldUntil } = planMail(untold, stored.slotTakenAt, policy, now);
  const mailbox = { ...stored, untold: held.map((pause) => pause.id), sending: undefined };

  if (!account || !to || tell.length === 0) {
    tx.put(mailboxes, { ...mailbox, dueAt: held.length > 0 ? heldUntil : undefined });
    return undefined;
  }
  tx.put(mailboxes, {
    ...mailbox,
    slotTakenAt: takesSlot ? now : stored.slotTakenAt,
    sending: { at: now, pauseIds: tell.map((pause) => pause.id), slotBefore: stored.slotTakenAt },
    dueAt: now + CLAIM_ABANDONED,
  });
  return { mail: { to, ...pauseEmail(account, tell, policy, context.site, now) }, at: now };
}

const closed = (mailbox: Mailbox, now: number): Mailbox => ({
  ...mailbox,
  sending: undefined,
  refusals: 0,
  dueAt: mailbox.untold.length > 0 ? now : undefined,
});

function released(mailbox: Mailbox, sending: NonNullable<Mailbox['sending']>, now: number): Mailbox {
  const free = { ...mailbox, slotTakenAt: sending.slotBefore };
  if (mailbox.refusals >= MOST_REFUSALS) return closed(free, now);
  return {
    ...free,
    untold: [...sending.pauseIds, ...mailbox.untold].slice(-UNTOLD_KEPT),
    sending: undefined,
    refusals: mailbox.refusals + 1,
    dueAt: retryAt(now, mailbox.refusals),
  };
}
