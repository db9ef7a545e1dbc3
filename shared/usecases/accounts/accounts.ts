import type { AccountAnswer, AccountRequest } from '../../contract/admin.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { decide } from '../../rules/ledger.ts';
import { nothingToTell } from '../../rules/scopes/scope.ts';
import { type Account, ALL_ACCOUNTS, accounts } from '../../store/kinds/accounts.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { getOne } from '../../store/read.ts';
import { transact, transactAll, valuesOf } from '../../store/transact.ts';
import { ignoredOverride } from '../../views/policy.ts';
import { endTenure } from '../access/sessions.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { layersOf } from '../ledger/conditions.ts';
import { onLedger } from '../ledger/ledger.ts';
import { reviewMail } from '../ledger/mailbox.ts';
import { readScopes } from '../records/reliability.ts';
import { track, unknownSolver } from '../tracking.ts';
import { copyLastLookOverride } from './last-look.ts';

const accountView = (account: Account): AccountAnswer => ({
  solverId: account.solverId,
  name: account.name ?? null,
  email: account.email ?? null,
  emailConfirmed: account.emailConfirmed ?? false,
  policy: account.policy ?? {},
  createdAt: iso(account.createdAt),
});

export async function readAccount(context: Context, solverId: string): Promise<AccountAnswer> {
  const account = await getOne(context, accounts, { solverId });
  if (!account) throw unknownSolver();
  return accountView(account);
}

export const listAccounts = async (context: Context, request: PageRequest): Promise<Page<AccountAnswer>> =>
  mapPage(await getPage(context, accounts, ALL_ACCOUNTS, request), accountView);

/** What the request leaves out stays. */
export async function putAccount(
  context: Context,
  solverId: string,
  request: Omit<AccountRequest, 'note'>,
  operator: Operator,
): Promise<AccountAnswer> {
  const { name, email, emailConfirmed, policy } = request;
  const account = await transact(context, (tx) => {
    const misfits = policy ? ignoredOverride({ ...layersOf(context, tx, solverId), solver: policy }, solverId) : [];
    if (misfits.length > 0) throw new Refusal(400, misfits);
    const before = track(tx, solverId);
    const address = (email ?? before.email) || undefined;
    const isSameAddress = address?.toLowerCase() === before.email?.toLowerCase();
    const after = {
      ...before,
      name: name ?? before.name,
      email: address,
      emailConfirmed: emailConfirmed ?? (isSameAddress ? before.emailConfirmed : false),
      policy: policy ?? before.policy,
    };
    tx.put(accounts, after);
    if (policy) copyLastLookOverride(tx, solverId);
    if (before.email && after.email !== before.email) endTenure(tx, solverId);
    audit(context, tx, operator, 'solver.update', { solverId, name, email, emailConfirmed, policy });
    if (policy) reviewMail(tx, solverId);
    return after;
  });
  if (policy) await reviewScopes(context, solverId);
  return accountView(account);
}

/** A trial's free slots and giving way are stored in the restriction, so new limits reach them now rather than with the next event. */
async function reviewScopes(context: Context, solverId: string): Promise<void> {
  const affected = (await readScopes(context, solverId)).filter((scope) => scope.trial || scope.streak);
  const tasks = affected.map(({ key }) => onLedger(context, (ledger) => decide(ledger, solverId, key, nothingToTell)));
  valuesOf(await transactAll(context, tasks));
}
