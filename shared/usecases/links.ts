import { Refusal } from '../errors.ts';
import { MINUTE } from '../rules/time.ts';
import type { Tx } from '../store/draft.ts';
import { suppressions } from '../store/kinds/mail.ts';
import { type Link, linkQuotas, links, type Purpose } from '../store/kinds/sign-in.ts';
import { getOne } from '../store/read.ts';
import { transact } from '../store/transact.ts';
import { linkEmail } from '../views/link-email.ts';
import { counted } from '../views/words.ts';
import { type Context, type Mail, MailRefused, type PortalContext } from './context.ts';
import { hashOf, newSecret } from './keys.ts';

/** Also how long an email counts against the limits: an address that is refused a link still has one that works. */
export const LINK_LIFETIME = 30 * MINUTE;
export const LINK_LIMITS = { perAddress: 5, overall: 100 };

/** `a+1@x` and `a+2@x` fill the same inbox. */
const inboxOf = (email: string) => email.toLowerCase().replace(/\+[^@]*@/, '@');

function takeQuota(tx: Tx, name: string, most: number, whose: string): void {
  const taken = (tx.get(linkQuotas, { name })?.takenUntil ?? []).filter((until) => until > tx.now);
  const freeAt = taken.at(-most);
  if (freeAt !== undefined) {
    const wait = counted(Math.ceil((freeAt - tx.now) / MINUTE), 'minute');
    throw new Refusal(
      429,
      `Too many links have been sent ${whose}. Use one you already have, or try again in ${wait}.`,
    );
  }
  tx.put(linkQuotas, { name, takenUntil: [...taken, tx.now + LINK_LIFETIME] });
}

/**
 * Emails a single-use link. No account is read, and an address with none gets the same email, so neither the answer,
 * the limits nor the time taken can show who has one. The link's page looks that up, for whoever can read the mail.
 */
export async function sendLink(context: PortalContext, email: string, purpose: Purpose): Promise<void> {
  const token = newSecret();
  await transact(context, (tx) => {
    takeQuota(tx, inboxOf(email), LINK_LIMITS.perAddress, 'to this address');
    takeQuota(tx, 'overall', LINK_LIMITS.overall, 'just now');
    tx.create(links, { hash: hashOf(token), email, purpose, issuedAt: tx.now, expiresAt: tx.now + LINK_LIFETIME });
  });
  await sendUnlessSuppressed(context, { to: email, ...linkEmail(context.site, purpose, token, LINK_LIFETIME) });
}

export async function sendUnlessSuppressed(context: PortalContext, mail: Mail): Promise<void> {
  if (await getOne(context, suppressions, { email: mail.to })) return;
  await context.mailer.send(mail).catch((cause) => {
    context.metrics.add(cause instanceof MailRefused ? 'MailFailed' : 'MailUncertain');
    throw new Refusal(503, 'The email could not be sent just now. Try again in a few minutes.', { cause });
  });
  context.metrics.add('MailSent');
}

export const spentLink = () => new Refusal(400, 'This link has been used or has expired. Ask for a new one.');

/** Looks without using it up. */
export const findLink = (context: Context, token: string): Promise<Link | undefined> =>
  getOne(context, links, { hash: hashOf(token) });

/** Uses a link up, in the transaction of what it allows. If that is refused, the link stays. */
export function takeLink<Type extends Purpose['type']>(tx: Tx, token: string, type: Type) {
  const link = tx.get(links, { hash: hashOf(token) });
  if (link?.purpose.type !== type) throw spentLink();
  tx.delete(links, link);
  return link as Link & { purpose: { type: Type } };
}
