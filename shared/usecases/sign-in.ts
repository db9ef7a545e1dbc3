import { type Account, accounts, accountsWithEmail } from '../store/kinds/accounts.ts';
import { pauses } from '../store/kinds/pauses.ts';
import { emailChanges } from '../store/kinds/sign-in.ts';
import { getAll, getRange, within } from '../store/read.ts';
import { transact } from '../store/transact.ts';
import type { Context } from './context.ts';
import { spentLink, takeLink } from './links.ts';
import { accountAt, openSolverSession } from './sessions.ts';

/** The solvers that an address signs in to, oldest first. The index may lag, so the accounts have the last word. */
export async function listSolversAt(context: Context, email: string): Promise<Account[]> {
  const partition = accountsWithEmail(email);
  const listed = await getRange(context, accounts, { ...within(partition), index: 'sparse' });
  return listed.filter((account) => account.email && accountsWithEmail(account.email) === partition);
}

/** A pause's link does not name its solver, and several solvers may share the address that it was sent to. */
export async function withPause(context: Context, solvers: readonly Account[], id: string): Promise<Account[]> {
  const keys = solvers.map(({ solverId }) => pauses.key({ solverId, id }));
  const found = await getAll(context, pauses, keys);
  return solvers.filter((_, i) => found[i]);
}

/** Uses a sign-in link, which also confirms the address. */
export const signIn = (context: Context, token: string, solverId: string): Promise<{ secret: string; next?: string }> =>
  transact(context, (tx) => {
    const { email, issuedAt, purpose } = takeLink(tx, token, 'sign-in');
    const account = accountAt(tx, solverId, email);
    const changedAt = tx.get(emailChanges, { solverId })?.lastAt ?? 0;
    if (!account || issuedAt < changedAt) throw spentLink();
    if (!account.emailConfirmed) tx.put(accounts, { ...account, emailConfirmed: true });
    return { secret: openSolverSession(tx, solverId, email), next: purpose.next };
  });
