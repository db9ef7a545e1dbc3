import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { instant, SOLVER } from './fields.ts';

const message = z.object({ solverId: z.string(), hash: z.string(), expiresAt: instant });

/** The messages that are not used yet. Each is keyed by its solver, so no other solver can use it up. */
export const registrationMessages: Kind<z.infer<typeof message>, { solverId: string; hash: string }> = {
  key: keyed(SOLVER, 'message#{hash}'),
  schema: stored(message),
  expiresAt: ({ expiresAt }) => expiresAt,
  whenDamaged: DISPENSABLE,
};
