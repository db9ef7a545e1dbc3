import * as z from 'zod';
import { RECORDS_KEPT } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { instant } from './fields.ts';

const copy = z.object({ id: z.string(), at: instant, item: z.unknown() });

/** What a damaged item held when it was mended. It may hold secrets, and so is never answered. */
export const damagedCopies: Kind<z.infer<typeof copy>, { id: string }> = {
  key: keyed('damaged#{id}'),
  schema: stored(copy),
  expiresAt: ({ at }) => at + RECORDS_KEPT,
};
