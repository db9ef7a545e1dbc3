import { Refusal } from '../../errors.ts';
import type { Tx } from '../../store/draft.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { type ApiKey, apiKeys } from '../../store/kinds/keys.ts';
import { emailChanges, type Link, links, type SolverSession, solverSessions } from '../../store/kinds/sign-in.ts';
import { getOne } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { emailChangedEmail } from '../../views/link-email.ts';
import type { Context, PortalContext } from '../context.ts';
import { track } from '../tracking.ts';
import { createKey, listKeys } from './keys.ts';
import { issueLink, limitAddress, sendUnlessSuppressed, spentLink, takeLink } from './links.ts';
import { accountDuring, endTenure, openSolverSession } from './sessions.ts';
import { confirmForAll } from './sign-in.ts';
import { isSuppressed } from './suppressions.ts';

// What a signed-in solver can do to its own account.

export const MOST_OWN_KEYS = 10;

export const rename = (context: Context, solverId: string, name: string): Promise<void> =>
  transact(context, (tx) => tx.put(accounts, { ...track(tx, solverId), name }));

/** The count comes from an index, so requests made at the same moment can go a little past the cap. */
export async function createOwnKey(context: Context, solverId: string, name: string | undefined): Promise<string> {
  if ((await listKeys(context, { limit: MOST_OWN_KEYS }, solverId)).data.length === MOST_OWN_KEYS) {
    throw new Refusal(409, `A solver can have ${MOST_OWN_KEYS} keys. Revoke one first.`);
  }
  return (await createKey(context, { role: 'solver', solverId, name }, undefined)).key;
}

export async function readOwnKey(context: Context, solverId: string, id: string): Promise<ApiKey> {
  const key = await getOne(context, apiKeys, { id });
  if (key?.solverId !== solverId) throw new Refusal(404, 'There is no such key. It may have been revoked already.');
  return key;
}

/** Nothing changes until the new address is confirmed. */
export async function requestEmailChange(context: PortalContext, session: SolverSession, to: string): Promise<void> {
  const { solverId, email, changes } = session;
  if (to === email) throw new Refusal(400, 'email: is your address already');
  const purpose = { type: 'change-email', from: { solverId, email, changes } } as const;
  await limitAddress(context, to, purpose);
  if (await isSuppressed(context, to)) {
    const remedy = "Use another, or ask the venue's operator to allow it again";
    throw new Refusal(409, `email: mail to this address has stopped, after a bounce or a complaint. ${remedy}`);
  }
  const linkHash = await issueLink(context, to, purpose);
  await transact(context, (tx) => replaceWaitingLink(tx, solverId, linkHash));
}

/** One change waits at a time, so the link that went to a mistyped address stops working. */
function replaceWaitingLink(tx: Tx, solverId: string, linkHash: string | undefined): void {
  const before = tx.get(emailChanges, { solverId }) ?? { solverId, changes: 0, lastAt: 0 };
  if (before.linkHash && before.linkHash !== linkHash) tx.delete(links, { hash: before.linkHash });
  tx.put(emailChanges, { ...before, linkHash });
}

/** The link of the change that is waiting to be confirmed. */
function waitingLink(tx: Tx, solverId: string): Link | undefined {
  const hash = tx.get(emailChanges, { solverId })?.linkHash;
  const link = hash === undefined ? undefined : tx.get(links, { hash });
  return link?.purpose.type === 'change-email' && accountDuring(tx, link.purpose.from) ? link : undefined;
}

export const readEmailChange = (context: Context, solverId: string): Promise<Link | undefined> =>
  transact(context, (tx) => waitingLink(tx, solverId));

/** `to` is the new address that the page showed. Another tab may have confirmed or replaced that change since. */
export const cancelEmailChange = (context: Context, solverId: string, to: string): Promise<void> =>
  transact(context, (tx) => {
    if (waitingLink(tx, solverId)?.email === to) return replaceWaitingLink(tx, solverId, undefined);
    const now = tx.get(accounts, { solverId })?.email;
    throw new Refusal(
      409,
      `The change to ${to} is no longer waiting, so nothing was cancelled. The address is ${now}.`,
    );
  });

/**
 * It takes the solver's session as well as the link, or a mistyped address would hand the solver to a stranger.
 * The old address's sessions and links no longer open this solver. Returns the new address, and a new session's secret.
 */
export async function changeEmail(context: PortalContext, token: string, session: SolverSession) {
  const { solverId } = session;
  const { secret, email } = await transact(context, (tx) => {
    const { email, purpose } = takeLink(tx, token, 'change-email');
    const account = accountDuring(tx, purpose.from);
    if (account?.solverId !== solverId) throw spentLink();
    tx.put(accounts, { ...account, email, emailConfirmed: true });
    endTenure(tx, solverId);
    tx.delete(solverSessions, session);
    return { secret: openSolverSession(tx, solverId, email), email };
  });
  await confirmForAll(context, email);
  await sendUnlessSuppressed(context, { to: session.email, ...emailChangedEmail(solverId, email) }).catch((error) =>
    context.log.error('An old address was not told of its change', { solverId, error }),
  );
  return { secret, email };
}
