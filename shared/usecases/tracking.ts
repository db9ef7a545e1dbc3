import { Refusal } from '../errors.ts';
import type { Tx } from '../store/draft.ts';
import { type Account, accounts } from '../store/kinds/accounts.ts';

/** A solver is tracked from its first mention. */
export function track(tx: Tx, solverId: string): Account {
  const account = tx.peek(accounts, { solverId });
  if (account) return account;
  const created = { solverId, createdAt: tx.now };
  tx.put(accounts, created);
  return created;
}

export const unknownSolver = () => new Refusal(404, 'solverId: no such solver has been mentioned yet');

/** For an operator's action, which under a misspelt id would touch nobody and say that it had worked. */
export function requireTracked(tx: Tx, solverId: string): void {
  if (!tx.peek(accounts, { solverId })) throw unknownSolver();
}
