import * as z from 'zod';
import { RECORDS_KEPT } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import { DISPENSABLE, type Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { count, flag, instant, SOLVER } from './fields.ts';

const excluded = z.object({
  solverId: z.string(),
  of: z.enum(['orders', 'swaps']),
  counts: z.array(z.object({ start: instant, reason: z.string(), count })),
  /** Set while it has enough suspect orders: when a sweep next compares them with all of the solver's. */
  dueAt: instant.optional(),
  /** At the last comparison they were half or fewer. */
  cleared: flag,
});
export type Exclusions = z.infer<typeof excluded>;

/** The solvers with enough suspect orders, those that are not cleared first. */
export const SUSPECT_EXCLUSIONS = 'suspect-exclusions';

/** Apart from the solver's scope, so that an order which is not excluded neither reads nor writes it. */
export const exclusions: Kind<Exclusions, Pick<Exclusions, 'solverId' | 'of'>> = {
  key: keyed(SOLVER, 'excluded#{of}'),
  schema: stored(excluded),
  expiresAt: ({ counts }) => Math.max(0, ...counts.map(({ start }) => start)) + RECORDS_KEPT,
  list: ({ dueAt, cleared }) =>
    dueAt === undefined ? undefined : { partition: SUSPECT_EXCLUSIONS, sort: cleared ? '1' : '0' },
  sparse: ({ dueAt }) => dueIn(QUEUES.exclusions, dueAt),
  whenDamaged: DISPENSABLE,
};
