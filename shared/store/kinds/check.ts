import * as z from 'zod';
import { HOUR } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { instant } from './fields.ts';

/** Something that was done at `at`, or else failed then. */
const attempt = z.object({ at: instant, error: z.string().optional() });
export type Attempt = z.infer<typeof attempt>;

/** When the latest sweep finished, with the error of its first stage that failed. */
export const lastSweeps: Kind<Attempt, object> = {
  key: keyed('last-sweep'),
  schema: stored(attempt),
  // The next sweep's record says all that there is to say.
  whenDamaged: { writes: 'replace' },
};

const probe = z.object({
  id: z.string(),
  email: z.string(),
  askedAt: instant,
  /** When a sweep took it on. No other sweep does, so the email is sent once at most. */
  takenAt: instant.optional(),
  mail: attempt.optional(),
  timer: attempt.optional(),
  firedAt: instant.optional(),
});
export type Probe = z.infer<typeof probe>;

/** An operator's request that the sweep send an email and set a timer, as it would for a pause. */
export const probes: Kind<Probe, { id: string }> = {
  key: keyed('probe#{id}'),
  schema: stored(probe),
  expiresAt: ({ askedAt }) => askedAt + HOUR,
  sparse: ({ askedAt, takenAt }) => dueIn(QUEUES.probes, takenAt === undefined ? askedAt : undefined),
};
