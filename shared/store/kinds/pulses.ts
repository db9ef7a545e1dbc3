import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import { RECORDS_KEPT } from '../../rules/time.ts';
import type { Pulse } from '../../rules/unfilled/blackout.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { alone, chain, instant } from './fields.ts';

export const PULSE_PREFIX = 'pulse#';

const gap = z.object({
  from: instant,
  to: instant,
  closedBy: z.string().optional(),
  orders: z.array(
    z.object({
      solverId: z.string(),
      wasFilling: z.boolean(),
      at: instant,
      windowEndsAt: instant,
      waitEndsAt: instant,
    }),
  ),
});

export const pulses: Kind<Pulse, { chain: Chain }> = {
  key: ({ chain }) => alone(PULSE_PREFIX + chain),
  schema: stored(
    z.object({
      chain,
      latestFill: z.object({ at: instant, recordedAt: instant }).optional(),
      suspects: z.array(z.object({ solverId: z.string(), until: instant })),
      gaps: z.array(gap),
      haltsAt: z.array(instant),
      releasedTo: instant.optional(),
    }),
  ),
  // Anyone can make up a chain. One that is quiet for this long has no order left that its pulse could matter to.
  expiresAt: ({ latestFill, suspects, releasedTo = 0 }) =>
    Math.max(latestFill?.recordedAt ?? 0, releasedTo, ...suspects.map(({ until }) => until)) + 2 * RECORDS_KEPT,
  sparse: ({ gaps, latestFill }) => dueIn(QUEUES.halts, gaps.length > 0 ? latestFill?.recordedAt : undefined),
};
