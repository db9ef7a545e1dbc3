import { Refusal } from '../../errors.ts';
import { SECOND } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { type Account, accounts, accountsWithEmail } from '../../store/kinds/accounts.ts';
import { scopes } from '../../store/kinds/scopes.ts';
import { emailChanges } from '../../store/kinds/sign-in.ts';
import { getAll, getRange, inIndex } from '../../store/read.ts';
import { transact, transactAll, valuesOf } from '../../store/transact.ts';
import type { Context, PortalContext } from '../context.ts';
import { issueLink, limitAddress, spentLink, takeLink } from './links.ts';
import { accountAt, openSolverSession } from './sessions.ts';

/** The solvers that an address signs in to, oldest first. The index may lag, so the accounts have the last word. */
export async function listSolversAt(context: Context, email: string): Promise<Account[]> {
  const partition = accountsWithEmail(email);
  const listed = await getRange(context, accounts, inIndex('sparse', partition));
  return listed.filter((account) => account.email && accountsWithEmail(account.email) === partition);
}

/**
 * A link proves an address for every solver that has it. The link is spent by now, so a failure here must not cost its
 * user the session: the next sign-in tries again.
 */
export async function confirmForAll(context: Context, email: string): Promise<void> {
  const confirm =
    ({ solverId }: Account) =>
    (tx: Tx) => {
      const account = accountAt(tx, solverId, email);
      if (account) tx.put(accounts, { ...account, emailConfirmed: true });
    };
  try {
    const unconfirmed = (await listSolversAt(context, email)).filter(({ emailConfirmed }) => !emailConfirmed);
    valuesOf(await transactAll(context, unconfirmed.map(confirm)));
  } catch (error) {
    context.log.error('An address was not confirmed for all its solvers', { error });
  }
}

/** Solvers that signed themselves up and have had no order or swap. Anyone can make any number of them. */
async function areNewcomers(context: Context, solvers: readonly Account[]): Promise<boolean> {
  if (!solvers.every(({ signedUp }) => signedUp)) return false;
  const ids = solvers.flatMap(({ solverId }) => (['solver', 'maker'] as const).map((key) => ({ solverId, key })));
  return (await getAll(context, scopes, ids)).length === 0;
}

/** Well above what storing a link and handing it to SES take. */
export const SIGN_IN_ANSWERED_AFTER = 1.5 * SECOND;

/**
 * Emails a link if the address is a solver's. The answer and its timing are the same if it is not, and so a failure to
 * send shows only in the log and the metrics.
 */
export async function requestSignIn(context: PortalContext, email: string, next: string | undefined): Promise<void> {
  const purpose = { type: 'sign-in', next } as const;
  await limitAddress(context, email, purpose);
  const send = async () => {
    const solvers = await listSolversAt(context, email);
    if (solvers.length === 0) return;
    await issueLink(context, email, purpose, (await areNewcomers(context, solvers)) ? 'newcomer-sign-in' : 'sign-in');
  };
  await Promise.all([
    context.clock.sleep(SIGN_IN_ANSWERED_AFTER),
    send().catch((error) => {
      if (error instanceof Refusal && error.status === 429) context.metrics.add('MailFailed');
      context.log.error('A sign-in link was not sent', { error });
    }),
  ]);
}

/**
 * Uses up a link and confirms the address. A sign-up link will do too, since it also proves that the address is theirs.
 */
export async function signIn(
  context: Context,
  token: string,
  solverId: string,
): Promise<{ secret: string; next?: string }> {
  const { email, ...signedIn } = await transact(context, (tx) => {
    const { email, issuedAt, purpose } = takeLink(tx, token, 'sign-in', 'sign-up');
    const account = accountAt(tx, solverId, email);
    const changedAt = tx.get(emailChanges, { solverId })?.lastAt ?? 0;
    if (!account || issuedAt < changedAt) throw spentLink();
    if (!account.emailConfirmed) tx.put(accounts, { ...account, emailConfirmed: true });
    return {
      email,
      secret: openSolverSession(tx, solverId, email),
      next: purpose.type === 'sign-in' ? purpose.next : undefined,
    };
  });
  await confirmForAll(context, email);
  return signedIn;
}
