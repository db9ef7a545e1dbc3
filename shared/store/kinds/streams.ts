import * as z from 'zod';
import { liveUntil, type Presence, type Stream } from '../../rules/makers/streams.ts';
import { FOREVER, RECORDS_KEPT } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { count, instant, SOLVER } from './fields.ts';

export const streams: Kind<Stream, { solverId: string; streamId: string }> = {
  key: keyed('stream#{solverId}#{streamId}'),
  schema: stored(
    z.object({
      solverId: z.string(),
      streamId: z.string(),
      facts: z.array(
        z.object({
          type: z.enum(['stream.connected', 'stream.heartbeat', 'stream.disconnected']),
          at: instant,
          leaseSeconds: count.optional(),
        }),
      ),
      recordedAt: instant,
    }),
  ),
  // The presence counts a live stream without a lease, and only this item can tell it to stop.
  expiresAt: (stream) => (liveUntil(stream) === FOREVER ? undefined : stream.recordedAt + RECORDS_KEPT),
};

export const presences: Kind<Presence, { solverId: string }> = {
  key: keyed(SOLVER, 'presence'),
  schema: stored(
    z.object({
      solverId: z.string(),
      hadStream: z.boolean(),
      unleased: count,
      leases: z.array(z.object({ streamId: z.string(), until: instant })),
      endedAt: instant.optional(),
      lastConnect: z.object({ at: instant, recordedAt: instant }).optional(),
      tamperedAt: instant.optional(),
      tamperedSwapId: z.string().optional(),
    }),
  ),
};

export const streamRestriction = z.object({
  hadStream: z.boolean(),
  liveUntil: instant,
  tampered: z.boolean(),
  endedAt: instant.optional(),
});
