import { Refusal } from '../../errors.ts';
import { accounts } from '../../store/kinds/accounts.ts';
import { signUpSwitch } from '../../store/kinds/sign-in.ts';
import { getOne } from '../../store/read.ts';
import { newId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context, PortalContext } from '../context.ts';
import { findLink, sendLink, takeLink } from './links.ts';
import { openSolverSession } from './sessions.ts';
import { listSolversAt } from './sign-in.ts';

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

/** There is no solver until the link is used. */
export async function requestSignUp(context: PortalContext, name: string, email: string): Promise<void> {
  if (!(await readSignUp(context)).open) throw closed();
  await sendLink(context, email, { type: 'sign-up', name });
}

/** Returns the new solver's first session's secret. An address that has a solver gets another only if it says so. */
export async function signUp(context: Context, token: string, wantsAnother: boolean): Promise<string> {
  const link = await findLink(context, token);
  if (link?.purpose.type === 'sign-up' && !wantsAnother && (await listSolversAt(context, link.email)).length > 0) {
    throw new Refusal(409, 'No solver was created, since this address has one by now.');
  }
  return createSolver(context, token);
}

/** Its id is one that nobody chooses and nobody has. */
async function createSolver(context: Context, token: string): Promise<string> {
  const solverId = `s-${newId(context)}`;
  const secret = await transact(context, (tx) => {
    if (tx.get(accounts, { solverId })) return undefined;
    if (!(tx.get(signUpSwitch, {}) ?? OPEN).open) throw closed();
    const { email, purpose } = takeLink(tx, token, 'sign-up');
    tx.put(accounts, { solverId, createdAt: tx.now, signedUp: true, name: purpose.name, email, emailConfirmed: true });
    return openSolverSession(tx, solverId, email);
  });
  return secret ?? createSolver(context, token);
}
