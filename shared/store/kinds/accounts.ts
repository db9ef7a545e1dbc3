import * as z from 'zod';
import type { PolicyOverride } from '../../rules/policy.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { byTime } from '../queues.ts';
import { inIndex } from '../read.ts';
import { stored } from '../stored.ts';
import { flag, instant, SOLVER, webhook } from './fields.ts';
import { policyOverride } from './policy.ts';

const account = z.object({
  solverId: z.string(),
  createdAt: instant,
  /** It signed itself up, which anyone can do. */
  signedUp: flag,
  name: z.string().optional(),
  email: z.string().optional(),
  emailConfirmed: z.boolean().optional(),
  policy: policyOverride.optional(),
  webhook: webhook.optional(),
});
export type Account = Omit<z.infer<typeof account>, 'policy'> & { policy?: PolicyOverride };

const SOLVERS = 'solvers';
/** Every account, by when it was made. */
export const ALL_ACCOUNTS = inIndex('list', SOLVERS);
export const accountsWithEmail = (email: string) => `email#${email.toLowerCase()}`;

export const accounts: Kind<Account, { solverId: string }> = {
  key: keyed(SOLVER, 'account'),
  schema: stored(account),
  list: ({ createdAt }) => byTime(SOLVERS, createdAt),
  sparse: ({ email, createdAt }) => (email ? byTime(accountsWithEmail(email), createdAt) : undefined),
};
