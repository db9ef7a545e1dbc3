import { Refusal } from '../../errors.ts';
import { DAY, HOUR } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { type Account, accounts } from '../../store/kinds/accounts.ts';
import type { ApiKey } from '../../store/kinds/keys.ts';
import {
  emailChanges,
  operatorSessions,
  type SolverSession,
  solverSessions,
  type Tenure,
} from '../../store/kinds/sign-in.ts';
import { getOne } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { hashOf, newSecret } from '../secrets.ts';
import { findKey, findKeyById } from './keys.ts';

export const SESSION_LENGTHS = { solver: 14 * DAY, operator: 12 * HOUR };
export type SessionRole = keyof typeof SESSION_LENGTHS;

export interface SignedIn {
  session: SolverSession;
  account: Account;
}

const isSameEmail = (a: string | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

/** The solver's account, if this is its address now. */
export function accountAt(tx: Tx, solverId: string, email: string): Account | undefined {
  const account = tx.get(accounts, { solverId });
  return isSameEmail(account?.email, email) ? account : undefined;
}

const tenureOf = (tx: Tx, solverId: string, email: string): Tenure => ({
  solverId,
  email,
  changes: tx.get(emailChanges, { solverId })?.changes ?? 0,
});

/** The solver's account, if its address has not changed since. */
export function accountDuring(tx: Tx, { solverId, email, changes }: Tenure): Account | undefined {
  const account = accountAt(tx, solverId, email);
  return tenureOf(tx, solverId, email).changes === changes ? account : undefined;
}

export const isCurrent = (context: Context, tenure: Tenure): Promise<boolean> =>
  transact(context, (tx) => accountDuring(tx, tenure) !== undefined);

/** Ends every session and link of the address that the solver had until now. */
export function endTenure(tx: Tx, solverId: string): void {
  const before = tx.get(emailChanges, { solverId });
  tx.put(emailChanges, { ...before, solverId, changes: (before?.changes ?? 0) + 1, lastAt: tx.now });
}

/** Returns the session's secret, of which only the hash is stored. */
export function openSolverSession(tx: Tx, solverId: string, email: string): string {
  const secret = newSecret();
  const expiresAt = tx.now + SESSION_LENGTHS.solver;
  tx.create(solverSessions, { ...tenureOf(tx, solverId, email), hash: hashOf(secret), expiresAt });
  return secret;
}

export const findSolverSession = (context: Context, secret: string): Promise<SignedIn | undefined> =>
  transact(context, (tx) => {
    const session = tx.get(solverSessions, { hash: hashOf(secret) });
    const account = session && accountDuring(tx, session);
    return session && account && { session, account };
  });

/** Whoever has shown that an address is theirs may act for any solver that has it. Switching does not extend the session. */
export const switchSolver = (context: Context, session: SolverSession, solverId: string): Promise<void> =>
  transact(context, (tx) => {
    const current = tx.get(solverSessions, session);
    const account = accountAt(tx, solverId, session.email);
    if (!current || !account) throw new Refusal(404, 'That solver does not have your email address.');
    tx.put(accounts, { ...account, emailConfirmed: true });
    tx.put(solverSessions, { ...current, ...tenureOf(tx, solverId, session.email) });
  });

/** The browser gets a secret of its own, so the key is never kept there. */
export async function openOperatorSession(context: Context, keySecret: string): Promise<string> {
  const key = await findKey(context, keySecret);
  if (key?.role !== 'operator') throw new Refusal(401, 'key: is not an operator key, or has been revoked');
  const secret = newSecret();
  const session = { hash: hashOf(secret), keyId: key.id, keyCreatedAt: key.createdAt };
  await transact(context, (tx) =>
    tx.create(operatorSessions, { ...session, expiresAt: tx.now + SESSION_LENGTHS.operator }),
  );
  return secret;
}

/** The key that the session was opened with. One that was revoked and then made again is another key. */
export async function findOperatorSession(context: Context, secret: string): Promise<ApiKey | undefined> {
  const session = await getOne(context, operatorSessions, { hash: hashOf(secret) });
  const key = session && (await findKeyById(context, session.keyId));
  return key?.createdAt === session?.keyCreatedAt ? key : undefined;
}

export const closeSession = (context: Context, role: SessionRole, secret: string): Promise<void> =>
  transact(context, (tx) => {
    const id = { hash: hashOf(secret) };
    return role === 'solver' ? tx.delete(solverSessions, id) : tx.delete(operatorSessions, id);
  });
