import { Refusal } from '../../errors.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { signUpSwitch } from '../../store/kinds/sign-in.ts';
import { getOne } from '../../store/read.ts';
import { newId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context, PortalContext } from '../context.ts';
import { tellVenue } from '../ledger/notices.ts';
import { findLink, issueLink, limitAddress, takeLink } from './links.ts';
import { openSolverSession } from './sessions.ts';
import { confirmForAll, listSolversAt } from './sign-in.ts';

const OPEN = { open: true };

const closed = () => new Refusal(403, "Sign-up is closed. Ask the venue's operator for an account.");

export const readSignUp = async (context: Context): Promise<{ open: boolean }> =>
  (await getOne(context, signUpSwitch, {})) ?? OPEN;

/** Closing it also stops the sign-up links that are already out. Sign-in is not affected. */
export const setSignUp = (context: Context, open: boolean, operator: Operator): Promise<{ open: boolean }> =>
  transact(context, (tx) => {
    tx.put(signUpSwitch, { open });
    audit(context, tx, operator, open ? 'signup.open' : 'signup.close');
    return { open };
  });

/** There is no solver until the link is used. No account is read, so nothing can show who has one. */
export async function requestSignUp(context: PortalContext, name: string, email: string): Promise<void> {
  if (!(await readSignUp(context)).open) throw closed();
  const purpose = { type: 'sign-up', name } as const;
  await limitAddress(context, email, purpose);
  await issueLink(context, email, purpose);
}

/** The audit log's name for whoever signs up. No key has this id. */
export const NEWCOMER = { id: 'sign-up', name: 'The solver itself' };
const SIBLINGS_AUDITED = 10;

/** Returns the new solver's first session's secret. An address that has a solver gets another only if it says so. */
export async function signUp(context: Context, token: string, wantsAnother: boolean): Promise<string> {
  const link = await findLink(context, token);
  const siblings = link?.purpose.type === 'sign-up' ? await listSolversAt(context, link.email) : [];
  if (siblings.length > 0 && !wantsAnother) {
    throw new Refusal(409, 'No solver was created, since this address has one by now.');
  }
  const secret = await createSolver(
    context,
    token,
    siblings.slice(-SIBLINGS_AUDITED).map(({ solverId }) => solverId),
  );
  if (link) await confirmForAll(context, link.email);
  return secret;
}

/** The id is random, so that nobody can choose one that the venue already uses. If it is taken, another is drawn. */
async function createSolver(context: Context, token: string, sameEmailAs: readonly string[]): Promise<string> {
  const solverId = `s-${newId(context)}`;
  const secret = await transact(context, (tx) => {
    if (tx.get(accounts, { solverId })) return undefined;
    if (!(tx.get(signUpSwitch, {}) ?? OPEN).open) throw closed();
    const { email, purpose } = takeLink(tx, token, 'sign-up');
    const { name } = purpose;
    tx.put(accounts, { solverId, createdAt: tx.now, signedUp: true, name, email, emailConfirmed: true });
    audit(context, tx, { key: NEWCOMER }, 'solver.signup', { solverId, name, email, sameEmailAs });
    tellVenue(context, tx, { type: 'signed_up', solverId });
    return openSolverSession(tx, solverId, email);
  });
  return secret ?? createSolver(context, token, sameEmailAs);
}
