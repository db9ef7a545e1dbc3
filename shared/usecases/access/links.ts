import { Refusal } from '../../errors.ts';
import { MailRefused } from '../../outbound/ports.ts';
import { MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { type Link, linkQuotas, links, type Purpose } from '../../store/kinds/sign-in.ts';
import { getOne } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import type { Mail } from '../../views/email.ts';
import { linkEmail } from '../../views/link-email.ts';
import { plural } from '../../views/words.ts';
import type { Context, PortalContext } from '../context.ts';
import { hashOf, newSecret } from '../secrets.ts';
import { isSuppressed } from './suppressions.ts';

/** Also how long an email counts against the limits. */
export const LINK_LIFETIME = 30 * MINUTE;
export const LINK_LIMITS = { perAddress: 5, overall: 100 };

function takeQuota(tx: Tx, name: string, most: number, whose: string): void {
  const taken = (tx.get(linkQuotas, { name })?.takenUntil ?? []).filter((until) => until > tx.now);
  const freeAt = taken.at(-most);
  if (freeAt !== undefined) {
    const wait = plural(Math.ceil((freeAt - tx.now) / MINUTE), 'minute');
    throw new Refusal(429, `Too many links have been asked for ${whose}. Try again in ${wait}.`);
  }
  tx.put(linkQuotas, { name, takenUntil: [...taken, tx.now + LINK_LIFETIME] });
}

/**
 * Each pool has its own overall limit. Anyone can use up the pools for newcomers and for new addresses, and that must
 * not keep a working solver from signing in.
 */
type Pool = 'sign-in' | 'newcomer-sign-in' | 'new-address';

const poolOf = ({ type }: Purpose): Pool => (type === 'sign-in' ? 'sign-in' : 'new-address');

/** Counts a request against its address's limit. `a+1@x` and `a+2@x` fill one inbox, and can be two solvers' addresses. */
export function limitAddress(context: Context, email: string, purpose: Purpose): Promise<void> {
  const inbox = (purpose.type === 'sign-in' ? email : email.replace(/\+[^@]*@/, '@')).toLowerCase();
  return transact(context, (tx) =>
    takeQuota(tx, `${poolOf(purpose)}#${inbox}`, LINK_LIMITS.perAddress, 'at this address'),
  );
}

/** Emails a single-use link, within the overall limit. Returns the hash that it is stored under. */
export async function issueLink(
  context: PortalContext,
  email: string,
  purpose: Purpose,
  pool = poolOf(purpose),
): Promise<string> {
  const token = newSecret();
  const hash = hashOf(token);
  await transact(context, (tx) => {
    takeQuota(tx, pool, LINK_LIMITS.overall, 'just now');
    tx.create(links, { hash, email, purpose, issuedAt: tx.now, expiresAt: tx.now + LINK_LIFETIME });
  });
  await sendUnlessSuppressed(context, { to: email, ...linkEmail(context.site, purpose, token, LINK_LIFETIME) });
  return hash;
}

export async function sendUnlessSuppressed(context: PortalContext, mail: Mail): Promise<void> {
  if (await isSuppressed(context, mail.to)) return;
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
export function takeLink<Type extends Purpose['type']>(tx: Tx, token: string, ...types: Type[]) {
  const link = tx.get(links, { hash: hashOf(token) });
  if (!link || !types.some((type) => type === link.purpose.type)) throw spentLink();
  tx.delete(links, link);
  return link as Link & { purpose: Extract<Purpose, { type: Type }> };
}
