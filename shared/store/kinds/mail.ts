import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { byTime, dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { count, instant, SOLVER } from './fields.ts';

const told = z.array(z.object({ id: z.string(), endsAt: instant })).optional();

const mailbox = z.object({
  solverId: z.string(),
  /** The ids of pauses not yet told, oldest first. */
  untold: z.array(z.string()),
  /** The pauses that were running when they were emailed, each with the end that the solver was given. */
  told,
  slotTakenAt: instant.optional(),
  /** A sweep has claimed these pauses and has not yet recorded what SES answered. */
  sending: z
    .object({ at: instant, pauseIds: z.array(z.string()), slotBefore: instant.optional(), toldBefore: told })
    .optional(),
  refusals: count,
  dueAt: instant.optional(),
});
export type Mailbox = z.infer<typeof mailbox>;

/** A maker suspended every ten minutes of a day has 144. Past this bound an email leaves out the oldest. */
export const UNTOLD_KEPT = 200;

export const mailboxes: Kind<Mailbox, { solverId: string }> = {
  key: keyed(SOLVER, 'mailbox'),
  schema: stored(mailbox),
  sparse: ({ dueAt }) => dueIn(QUEUES.mail, dueAt),
  // A pause can still be lifted, but none starts that the solver would not be told of.
  whenDamaged: { readsAs: () => undefined },
};

const suppression = z.object({ email: z.string(), cause: z.enum(['bounce', 'complaint']), at: instant });
export type Suppression = z.infer<typeof suppression>;

export const SUPPRESSIONS = 'suppressions';

/** Addresses that get no more mail. */
export const suppressions: Kind<Suppression, { email: string }> = {
  key: keyed('suppressed#{email}', '-', (email) => email.toLowerCase()),
  schema: stored(suppression),
  list: ({ at }) => byTime(SUPPRESSIONS, at),
};
