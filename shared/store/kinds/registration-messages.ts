import * as z from 'zod';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { instant, solverPartition } from './fields.ts';

const message = z.object({ solverId: z.string(), hash: z.string(), expiresAt: instant });

/** Those that are not used yet. Under its solver, a message is out of any rival's reach. */
export const registrationMessages: Kind<z.infer<typeof message>, { solverId: string; hash: string }> = {
  key: ({ solverId, hash }) => ({ pk: solverPartition(solverId), sk: `message#${hash}` }),
  schema: stored(message),
  expiresAt: ({ expiresAt }) => expiresAt,
};
