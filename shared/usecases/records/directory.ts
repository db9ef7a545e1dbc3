import { type Account, ALL_ACCOUNTS, accounts } from '../../store/kinds/accounts.ts';
import { getPage, type Page } from '../../store/page.ts';
import { getAll, scan } from '../../store/read.ts';
import type { Context } from '../context.ts';

/** Counting reads an index entry for each, and anyone can sign up. */
export const MOST_COUNTED = 20_000;

export const countSolvers = async (context: Context): Promise<number> =>
  (await scan(context, ALL_ACCOUNTS, MOST_COUNTED)).length;

/** The names of those of these solvers that have one, by id. */
export async function readNames(context: Context, of: readonly { solverId: string }[]): Promise<Map<string, string>> {
  const found = await getAll(context, accounts, of);
  return new Map(found.flatMap((account) => (account.name ? [[account.solverId, account.name]] : [])));
}

/** The newest solvers that have these letters in their id, name or email, in any case. */
export async function searchSolvers(
  context: Context,
  letters: string,
  limit: number,
): Promise<Page<Pick<Account, 'solverId' | 'name' | 'email'>>> {
  const matches = ({ solverId, name, email }: Account) =>
    [solverId, name, email].some((text) => text?.toLowerCase().includes(letters.toLowerCase()));
  return getPage(context, accounts, ALL_ACCOUNTS, { limit }, matches);
}
