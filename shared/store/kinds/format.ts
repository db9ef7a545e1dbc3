import * as z from 'zod';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { formatFromMarker } from '../upgrades.ts';
import { alone, count } from './fields.ts';

/** The format that the whole table has been brought to, and the last solver that an unfinished upgrade has reached. */
export const tableFormats: Kind<{ format: number; cursor?: string }, object> = {
  key: () => alone('last-looks-copied'),
  schema: stored(z.object({ format: count, cursor: z.string().optional() })),
  upgrades: [formatFromMarker],
  // Nothing is upgraded until it is mended, which removes it. The upgrade then runs again, and does no harm.
  standIn: () => ({ format: Number.POSITIVE_INFINITY }),
};
