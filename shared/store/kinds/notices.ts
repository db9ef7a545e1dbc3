import * as z from 'zod';
import { noticeType } from '../../contract/webhooks.ts';
import { PAUSE_REASONS } from '../../rules/pauses/pause.ts';
import { DAY } from '../../rules/time.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { count, instant, scopeKey, solverPartition } from './fields.ts';
import { evidence } from './pauses.ts';

const notice = z.object({
  /** The same on every attempt to deliver it. */
  id: z.string(),
  type: noticeType,
  at: instant,
  scope: scopeKey,
  pauseId: z.string().optional(),
  reason: z.enum(PAUSE_REASONS).optional(),
  endsAt: instant.optional(),
  evidence: evidence.optional(),
  delivery: z.object({
    state: z.enum(['pending', 'delivered', 'abandoned']),
    attempts: count,
    lastAttemptAt: instant.optional(),
    /** The receiver's HTTP status, or why there was none. */
    result: z.string().optional(),
  }),
});
export type Notice = z.infer<typeof notice>;

const outbox = z.object({
  solverId: z.string(),
  /** Sorts by time. */
  id: z.string(),
  createdAt: instant,
  notices: z.array(notice),
  dueAt: instant.optional(),
});
/** The notices of one change, for the solver's webhook. */
export type Outbox = z.infer<typeof outbox>;

export const OUTBOX_PREFIX = 'outbox#';

export const outboxes: Kind<Outbox, { solverId: string; id: string }> = {
  key: ({ solverId, id }) => ({ pk: solverPartition(solverId), sk: OUTBOX_PREFIX + id }),
  schema: stored(outbox),
  expiresAt: ({ createdAt, dueAt }) => (dueAt === undefined ? createdAt + 7 * DAY : undefined),
  sparse: ({ dueAt }) => dueIn(QUEUES.notices, dueAt),
};

const receiver = z.object({
  solverId: z.string(),
  /** When it answered 410. */
  disabledAt: instant.optional(),
  /** The end of its latest `Retry-After`. */
  restUntil: instant.optional(),
  /** The latest test, and those of the minute before it. */
  testedAt: z.array(instant).optional(),
});

/** What is known of the server behind a solver's webhook. */
export const receivers: Kind<z.infer<typeof receiver>, { solverId: string }> = {
  key: ({ solverId }) => ({ pk: solverPartition(solverId), sk: 'receiver' }),
  schema: stored(receiver),
};
