import * as z from 'zod';
import { PAUSE_REASONS, type Pause } from '../../rules/pause.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { count, era, flag, instant, scopeKey, solverPartition } from './fields.ts';

export interface PauseRecord extends Pause {
  /** The operator's words, on a pause that one started. */
  note?: string;
  voidedAt?: number;
  /** Shadow mode released it before its end. */
  released?: true;
  /** When a sweep should next look at it: first to set its timer, then in case the timer was lost. */
  dueAt?: number;
}

const span = { limit: z.number(), from: instant, to: instant };

export const evidence = z.union([
  z.object({
    ...span,
    orders: z.int(),
    misses: z.int(),
    allowedMisses: z.int(),
    missesInARow: count,
    orderId: z.string().optional(),
  }),
  z.object({ ...span, filled: z.int(), unfilled: z.int(), minSwaps: count, swapId: z.string().optional() }),
]);

export const PAUSE_PREFIX = 'pause#';

export const pauses: Kind<PauseRecord, { solverId: string; id: string }> = {
  key: ({ solverId, id }) => ({ pk: solverPartition(solverId), sk: PAUSE_PREFIX + id }),
  schema: stored(
    z.object({
      id: z.string(),
      solverId: z.string(),
      scope: scopeKey,
      number: count,
      reason: z.enum(PAUSE_REASONS),
      startedAt: instant,
      endsAt: instant,
      era,
      evidence,
      note: z.string().optional(),
      voidedAt: instant.optional(),
      released: flag,
      dueAt: instant.optional(),
    }),
  ),
  sparse: (pause) => dueIn(QUEUES.timers, pause.dueAt),
};
