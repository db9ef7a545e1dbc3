import * as z from 'zod';
import { noticeType } from '../../contract/notice-types.ts';
import { PAUSE_REASONS } from '../../rules/pauses/pause.ts';
import { DAY } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { withTodaysSpellings } from '../upgrades.ts';
import { count, instant, SOLVER, scopeKey } from './fields.ts';
import { evidence } from './pauses.ts';

/** A recipient of notices is a solver, by its id, or the venue. No solver can have this id. */
export const VENUE = '@venue';

const notice = z.object({
  /** The same on every attempt to deliver it. */
  id: z.string(),
  type: noticeType,
  at: instant,
  /** In the venue's outbox: whom it is about, and whether shadow mode was off. */
  solverId: z.string().optional(),
  enforced: z.boolean().optional(),
  scope: scopeKey.optional(),
  pauseId: z.string().optional(),
  reason: z.enum(PAUSE_REASONS).optional(),
  endsAt: instant.optional(),
  evidence: evidence.optional(),
  orders: count.optional(),
  until: instant.optional(),
  from: instant.optional(),
  to: instant.optional(),
  witnesses: z.array(z.string()).optional(),
  indexedTo: instant.optional(),
  changes: z.array(z.string()).optional(),
  ignored: z.array(z.string()).optional(),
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
  /** The recipient. */
  solverId: z.string(),
  /** Sorts by time. */
  id: z.string(),
  createdAt: instant,
  notices: z.array(notice),
  dueAt: instant.optional(),
});
/** The notices of one change, for one recipient's webhook. */
export type Outbox = z.infer<typeof outbox>;

export const OUTBOX_PREFIX = 'outbox#';

export const outboxes: Kind<Outbox, { solverId: string; id: string }> = {
  key: keyed(SOLVER, `${OUTBOX_PREFIX}{id}`),
  schema: stored(outbox),
  upgrades: [withTodaysSpellings],
  expiresAt: ({ createdAt, dueAt }) => (dueAt === undefined ? createdAt + 7 * DAY : undefined),
  sparse: ({ dueAt }) => dueIn(QUEUES.notices, dueAt),
};

const receiver = z.object({
  /** The recipient. */
  solverId: z.string(),
  /** When it answered 410. */
  disabledAt: instant.optional(),
  /** The end of its latest `Retry-After`. */
  restUntil: instant.optional(),
  /** The latest post to the webhook as it is now, and the first of those that have failed since one last succeeded. */
  lastAttempt: z.object({ at: instant, result: z.string(), failingSince: instant.optional() }).optional(),
  /** The latest test, and those of the minute before it. */
  testedAt: z.array(instant).optional(),
});

/** What is known of the server behind a recipient's webhook. */
export const receivers: Kind<z.infer<typeof receiver>, { solverId: string }> = {
  key: keyed(SOLVER, 'receiver'),
  schema: stored(receiver),
  // The next post to the webhook finds out again whether it is gone or busy.
  whenDamaged: { readsAs: () => undefined, writes: 'replace' },
};
