import * as z from 'zod';
import type { LastLookSettings } from '../../rules/makers/swap.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { count } from './fields.ts';

/** A partition of their own: clients read it with the restrictions, and selection does not. */
export const LAST_LOOKS = 'last-looks';

/** A copy of the part of an account's policy that the last look needs. Most accounts have none. */
export const lastLookOverrides: Kind<Partial<LastLookSettings> & { solverId: string }, { solverId: string }> = {
  key: keyed(LAST_LOOKS, 'solver#{solverId}'),
  schema: stored(
    z.object({
      solverId: z.string(),
      swapTimeoutSeconds: count.optional(),
      makerSigner: z.union([count, z.literal(false)]).optional(),
    }),
  ),
};
