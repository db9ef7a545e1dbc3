import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { count, instant, SOLVER } from './fields.ts';

/** A solver's email address at one time. Whatever carries it stops working when that address changes. */
const tenure = z.object({ solverId: z.string(), email: z.string(), changes: count });
export type Tenure = z.infer<typeof tenure>;

const purpose = z.discriminatedUnion('type', [
  z.object({ type: z.literal('sign-in'), next: z.string().optional() }),
  z.object({ type: z.literal('sign-up'), name: z.string() }),
  z.object({ type: z.literal('change-email'), from: tenure }),
]);
export type Purpose = z.infer<typeof purpose>;

const link = z.object({ hash: z.string(), email: z.string(), purpose, issuedAt: instant, expiresAt: instant });
export type Link = z.infer<typeof link>;

/** Emailed links that are not used yet. */
export const links: Kind<Link, { hash: string }> = {
  key: keyed('link#{hash}'),
  schema: stored(link),
  expiresAt: ({ expiresAt }) => expiresAt,
  whenDamaged: DISPENSABLE,
};

const quota = z.object({ name: z.string(), takenUntil: z.array(instant) });

/** One instant for each link email that still counts against a limit, earliest first. */
export const linkQuotas: Kind<z.infer<typeof quota>, { name: string }> = {
  key: keyed('link-quota#{name}'),
  schema: stored(quota),
  expiresAt: ({ takenUntil }) => takenUntil.at(-1),
};

const solverSession = tenure.extend({ hash: z.string(), expiresAt: instant });
export type SolverSession = z.infer<typeof solverSession>;

export const solverSessions: Kind<SolverSession, { hash: string }> = {
  key: keyed('solver-session#{hash}'),
  schema: stored(solverSession),
  expiresAt: ({ expiresAt }) => expiresAt,
  whenDamaged: DISPENSABLE,
};

const operatorSession = z.object({ hash: z.string(), keyId: z.string(), keyCreatedAt: instant, expiresAt: instant });

export const operatorSessions: Kind<z.infer<typeof operatorSession>, { hash: string }> = {
  key: keyed('operator-session#{hash}'),
  schema: stored(operatorSession),
  expiresAt: ({ expiresAt }) => expiresAt,
  whenDamaged: DISPENSABLE,
};

const emailChange = z.object({
  solverId: z.string(),
  changes: count,
  lastAt: instant,
  /** The link that was last sent to a new address. While it works, that change is waiting. */
  linkHash: z.string().optional(),
});

/** Counted, so that going back to an earlier address does not revive its sessions and links. */
export const emailChanges: Kind<z.infer<typeof emailChange>, { solverId: string }> = {
  key: keyed(SOLVER, 'email-changes'),
  schema: stored(emailChange),
};

/** Absent: sign-up is open. */
export const signUpSwitch: Kind<{ open: boolean }, object> = {
  key: keyed('sign-up'),
  schema: stored(z.object({ open: z.boolean() })),
  // The sign-in page reads it, and must still let solvers in.
  whenDamaged: { readsAs: () => ({ open: false }) },
};
