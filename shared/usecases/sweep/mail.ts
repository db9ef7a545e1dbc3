import { MailRefused } from '../../outbound/ports.ts';
import type { ScopeKey } from '../../rules/ids.ts';
import { type Era, isEnforced } from '../../rules/operator/shadow.ts';
import { planMail } from '../../rules/pauses/mail.ts';
import { MINUTE } from '../../rules/time.ts';
import { unlessDamaged } from '../../store/damage.ts';
import type { Tx } from '../../store/draft.ts';
import { retryAt } from '../../store/drain.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type Mailbox, mailboxes, suppressions, UNTOLD_KEPT } from '../../store/kinds/mail.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { getStored } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import { type Lifted, pauseEmail } from '../../views/pause-email.ts';
import type { SweepContext } from '../context.ts';
import { conditionsOf } from '../ledger/conditions.ts';
import { sequelIn } from '../records/sequel.ts';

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
  const abandonedAt = await alarmIfAbandoned(context, solverId);
  const claimed = await transact(context, (tx) => claim(context, tx, solverId, abandonedAt));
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

/** The alarm comes before the claim is cleared, so that a crash in between cannot lose it. */
async function alarmIfAbandoned(context: SweepContext, solverId: string): Promise<number | undefined> {
  const sending = (await getStored(context, mailboxes, mailboxes.key({ solverId })))?.sending;
  if (!sending || context.clock.now() < sending.at + CLAIM_ABANDONED) return undefined;
  context.metrics.add('MailUncertain');
  context.log.error('A pause email may not have been sent', { solverId });
  return sending.at;
}

function claim(context: SweepContext, tx: Tx, solverId: string, abandonedAt: number | undefined) {
  const { now } = tx;
  const found = tx.get(mailboxes, { solverId });
  if (found?.dueAt === undefined || now < found.dueAt) return undefined;
  if (found.sending && found.sending.at !== abandonedAt) {
    tx.put(mailboxes, { ...found, dueAt: found.sending.at + CLAIM_ABANDONED });
    return undefined;
  }
  const stored = found.sending ? closed(found, found.sending.at + CLAIM_ABANDONED) : found;

  const { policy, era } = conditionsOf(context, tx, solverId);
  const account = tx.peek(accounts, { solverId });
  const to = account?.emailConfirmed ? account.email : undefined;
  const reachable = to !== undefined && !tx.peek(suppressions, { email: to });
  const untold = (reachable ? stored.untold : [])
    // A pause seems absent only if it was read while it was being committed. `get` guards that absence, which brings a retry.
    .flatMap((id) => tx.peek(pauses, { solverId, id }) ?? tx.get(pauses, { solverId, id }) ?? [])
    .filter((pause) => pause.voidedAt === undefined && isEnforced(pause.era, era));
  const lifted = reachable ? liftedOf(tx, stored, era) : [];
  // A lifted pause is worth an email of its own only while the solver still expects it to run. Later it joins the next.
  const misleading = lifted.filter(({ toldEndsAt }) => now < toldEndsAt);
  const plan = planMail([...untold, ...misleading], stored.slotTakenAt, policy, now);
  const mailbox = { ...stored, untold: untold.filter((pause) => plan.held.includes(pause)).map(({ id }) => id) };

  if (!account || !to || plan.tell.length === 0) {
    tx.put(mailboxes, { ...mailbox, dueAt: plan.held.length > 0 ? plan.heldUntil : undefined });
    return undefined;
  }
  const tell = untold.filter((pause) => plan.tell.includes(pause));
  const stillTold = (stored.told ?? []).filter(({ id }) => !lifted.some((pause) => pause.id === id));
  const told = [...stillTold, ...tell.map(({ id, endsAt }) => ({ id, endsAt }))].filter(({ endsAt }) => now < endsAt);
  tx.put(mailboxes, {
    ...mailbox,
    told: told.slice(-UNTOLD_KEPT),
    slotTakenAt: plan.takesSlot ? now : stored.slotTakenAt,
    sending: { at: now, pauseIds: tell.map(({ id }) => id), slotBefore: stored.slotTakenAt, toldBefore: stored.told },
    dueAt: now + CLAIM_ABANDONED,
  });
  const news = {
    pauses: tell,
    lifted,
    policyOf: (key: ScopeKey) => conditionsOf(context, tx, solverId, key).policy,
    sequelOf: (pause: PauseRecord) => sequelIn(context, tx, pause),
  };
  return { mail: { to, ...pauseEmail(account, news, context.site, now) }, at: now };
}

/** The emailed pauses that have since been voided or ended early. */
const liftedOf = (tx: Tx, { solverId, told = [] }: Mailbox, era: Era): Lifted[] =>
  told.flatMap(({ id, endsAt: toldEndsAt }) => {
    const pause = unlessDamaged(() => tx.peek(pauses, { solverId, id }));
    const isLifted = pause && isEnforced(pause.era, era) && (pause.voidedAt !== undefined || pause.endsAt < toldEndsAt);
    return isLifted ? { ...pause, toldEndsAt } : [];
  });

/** The 24 hours until the next email count from the end of the send, which may come long after the slot was claimed. */
const closed = (mailbox: Mailbox, at: number): Mailbox => ({
  ...mailbox,
  slotTakenAt: mailbox.slotTakenAt === mailbox.sending?.slotBefore ? mailbox.slotTakenAt : at,
  sending: undefined,
  refusals: 0,
  // A pause may have been lifted while its email was on its way.
  dueAt: mailbox.untold.length > 0 || mailbox.told?.length ? at : undefined,
});

function released(mailbox: Mailbox, sending: NonNullable<Mailbox['sending']>, now: number): Mailbox {
  const free = { ...mailbox, slotTakenAt: sending.slotBefore, told: sending.toldBefore };
  if (mailbox.refusals >= MOST_REFUSALS) return closed(free, now);
  return {
    ...free,
    untold: [...sending.pauseIds, ...mailbox.untold].slice(-UNTOLD_KEPT),
    sending: undefined,
    refusals: mailbox.refusals + 1,
    dueAt: retryAt(now, mailbox.refusals),
  };
}
