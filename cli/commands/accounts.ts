import type { AccountAnswer, KeyAnswer } from '../../shared/contract/admin.ts';
import { chainName } from '../../shared/contract/chain-names.ts';
import type { IdentityAnswer } from '../../shared/contract/identity-answer.ts';
import type { List } from '../../shared/contract/lists.ts';
import type { UnownedAnswer } from '../../shared/contract/registration.ts';
import { readPolicyFile } from '../../shared/json-file.ts';
import { admin, itemsOf, listCommand, type Noted, path, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { fields, table, when } from '../terminal/tables.ts';

// Who is who: keys, solvers' accounts and their addresses.

export const listKeys = listCommand<KeyAnswer>('/keys', {
  Id: (key) => key.id,
  Role: (key) => key.role,
  Solver: (key) => key.solverId,
  Name: (key) => key.name,
  Created: (key) => when(key.createdAt),
});

/** The key alone goes to standard output, so that a script can capture it. */
export async function createKey(role: string, options: Noted & { solver?: string; name?: string }): Promise<void> {
  const { solver: solverId, name, note } = options;
  const body = { role, solverId, name, note };
  const made = await admin<KeyAnswer & { key: string }>(options, 'POST', '/keys', { body });
  remark(`Made the ${made.role} key ${made.id}. It is shown only this once.`);
  show(options, made, ({ key }) => [key]);
}

export async function revokeKey(id: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/keys/${id}`, { query: { note: options.note } });
  show(options, { revoked: id }, () => [`Revoked the key ${id}. It stops working within 30 seconds.`]);
}

const emailOf = ({ email, emailConfirmed }: AccountAnswer) =>
  email && `${email} (${emailConfirmed ? 'confirmed' : 'not confirmed'})`;

const ownLimitsOf = ({ policy }: AccountAnswer) => (Object.keys(policy).length > 0 ? JSON.stringify(policy) : null);

const accountLines = (account: AccountAnswer) =>
  fields({
    Solver: account.solverId,
    Name: account.name,
    Email: emailOf(account),
    'Own limits': ownLimitsOf(account),
    Since: when(account.createdAt),
  });

export const listAccounts = listCommand<AccountAnswer>('/solvers', {
  Solver: (row) => row.solverId,
  Name: (row) => row.name,
  Email: emailOf,
  'Own limits': ownLimitsOf,
});

export async function showAccount(solverId: string, options: Remote): Promise<void> {
  show(options, await admin<AccountAnswer>(options, 'GET', path`/solvers/${solverId}`), accountLines);
}

interface AccountOptions extends Noted {
  name?: string;
  email?: string;
  emailConfirmed?: boolean;
  /** False for `--no-policy`. */
  policy?: string | false;
}

export async function setAccount(solverId: string, options: AccountOptions): Promise<void> {
  const { name, email, emailConfirmed, note } = options;
  const policy =
    typeof options.policy === 'string' ? readPolicyFile(options.policy) : options.policy === false ? {} : null;
  const body = { name, email, emailConfirmed, policy, note };
  show(options, await admin<AccountAnswer>(options, 'PUT', path`/solvers/${solverId}`, { body }), accountLines);
}

export async function listAddresses(solverId: string, options: Remote): Promise<void> {
  const data = itemsOf(await admin<List<IdentityAnswer>>(options, 'GET', path`/solvers/${solverId}/addresses`));
  show(options, data, (rows) =>
    table(rows, {
      Address: (row) => row.address,
      Chain: (row) => chainName(row.chain),
      Registered: (row) => when(row.createdAt),
    }),
  );
}

export async function addAddress(solverId: string, account: string, options: Noted & { chain: string }): Promise<void> {
  const body = { account, chain: options.chain, note: options.note };
  const added = await admin<IdentityAnswer>(options, 'POST', path`/solvers/${solverId}/addresses`, { body });
  show(options, added, ({ address }) => [`Registered ${address} to ${solverId}.`]);
}

export async function removeAddress(solverId: string, account: string, options: Noted): Promise<void> {
  await admin(options, 'DELETE', path`/solvers/${solverId}/addresses/${account}`, { query: { note: options.note } });
  show(options, { removed: account }, () => [`Took ${account} from ${solverId}.`]);
}

export const listUnowned = listCommand<UnownedAnswer>('/unowned-addresses', {
  Address: (row) => row.address,
  Chain: (row) => chainName(row.chain),
  Seen: (row) => when(row.seenAt),
  'Quoted by': (row) => row.quotedBy && row.quotedBy + (row.namedInQuote ? ', which named it' : ''),
  'Filled for': (row) => row.filledFor,
  'In order': (row) => row.orderId,
});
