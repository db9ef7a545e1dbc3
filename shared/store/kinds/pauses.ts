import * as z from 'zod';
import type { VoidCause } from '../../rules/pauses/correction.ts';
import { PAUSE_REASONS, type Pause } from '../../rules/pauses/pause.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { byTime, dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { pauseWithPeriod, withTodaysSpellings } from '../upgrades.ts';
import { count, era, excuse, flag, instant, mark, SOLVER, scopeKey } from './fields.ts';

export interface PauseRecord extends Pause {
  /** The operator's words, on a pause that one started. */
  note?: string;
  voidedAt?: number;
  voidedBy?: VoidCause;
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
    fills: z.int().optional(),
    pending: z.int().optional(),
    misses: z.int(),
    allowedMisses: z.int(),
    missesInARow: count,
    orderId: z.string().optional(),
  }),
  z.object({ ...span, filled: z.int(), unfilled: z.int(), minSwaps: count, swapId: z.string().optional() }),
]);

export const voidCause = z.object({ correctedId: z.string(), excusedBy: excuse, withPauseId: z.string() }).partial();

export const PAUSE_PREFIX = 'pause#';
export const PAUSES = 'pauses';
export const voidedByIncident = (id: string) => `voided#${id}`;

export const pauses: Kind<PauseRecord, { solverId: string; id: string }> = {
  key: keyed(SOLVER, `${PAUSE_PREFIX}{id}`),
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
      periodFrom: mark,
      voidedAt: instant.optional(),
      voidedBy: voidCause.optional(),
      released: flag,
      dueAt: instant.optional(),
    }),
  ),
  upgrades: [withTodaysSpellings, pauseWithPeriod],
  list: ({ startedAt }) => byTime(PAUSES, startedAt),
  sparse: ({ voidedBy, startedAt, dueAt }) =>
    voidedBy?.excusedBy?.type === 'incident'
      ? byTime(voidedByIncident(voidedBy.excusedBy.id), startedAt)
      : dueIn(QUEUES.timers, dueAt),
  whenDamaged: { failsTheRest: true },
};
