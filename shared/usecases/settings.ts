import { Refusal } from '../errors.ts';
import { accounts } from '../store/kinds/accounts.ts';
import { type SolverSession, solverSessions } from '../store/kinds/sign-in.ts';
import { transact } from '../store/transact.ts';
import { emailChangedEmail } from '../views/link-email.ts';
import type { Context, PortalContext } from './context.ts';
import { createKey, listKeys } from './keys.ts';
import { sendLink, sendUnlessSuppressed, spentLink, takeLink } from './links.ts';
import { accountDuring, endTenure, openSolverSession } from './sessions.ts';
import { track } from './tracking.ts';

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

/** Nothing changes until the new address is confirmed. */
export async function requestEmailChange(context: PortalContext, session: SolverSession, to: string): Promise<void> {
  const { solverId, email, changes } = session;
  if (to === email) throw new Refusal(400, 'email: is your address already');
  await sendLink(context, to, { type: 'change-email', from: { solverId, email, changes } });
}

/**
 * It takes the solver's session as well as the link, or a mistyped address would hand the solver to a stranger.
 * Every session and link of the old address ends. Returns the secret of a new session.
 */
export async function changeEmail(context: PortalContext, token: string, session: SolverSession): Promise<string> {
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
  await sendUnlessSuppressed(context, { to: session.email, ...emailChangedEmail(solverId, email) }).catch((error) =>
    context.log.error('An old address was not told of its change', { solverId, error }),
  );
  return secret;
}
