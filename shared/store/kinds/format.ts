import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { formatFromMarker } from '../upgrades.ts';
import { count, instant } from './fields.ts';

/** The last entry that a step has dealt with. */
const cursor = z.string().optional();

const step = z.discriminatedUnion('of', [
  z.object({ of: z.enum(['chains', 'readers']) }),
  z.object({ of: z.literal('solvers'), cursor }),
  z.object({ of: z.literal('queue'), queue: z.string(), cursor }),
]);
export type UpgradeStep = z.infer<typeof step>;

const tableFormat = z.object({
  /** The format that the whole table has been brought to. */
  format: count,
  /** What is left of an unfinished pass of the upgrade. */
  steps: z.array(step).optional(),
  /** When the pass is repeated, and how long after the last one that is. */
  recheck: z.object({ at: instant, after: count }).optional(),
});
export type TableFormat = z.infer<typeof tableFormat>;

export const tableFormats: Kind<TableFormat, object> = {
  key: keyed('last-looks-copied'),
  schema: stored(tableFormat),
  upgrades: [formatFromMarker],
  // Nothing is upgraded until it is mended, which removes it. The upgrade then runs again, and does no harm.
  whenDamaged: { readsAs: () => ({ format: Number.POSITIVE_INFINITY }) },
};
