import * as z from 'zod';
import { SCOPE_KINDS } from '../rules/ids.ts';
import { PAUSE_REASONS } from '../rules/pauses/pause.ts';
import { count, instant, text } from './answer-fields.ts';

const span = { limit: count, from: instant, to: instant };

export const evidenceAnswer = z.union([
  z.object({
    ...span,
    orders: count,
    fills: count.optional(),
    pending: count.optional(),
    misses: count,
    allowedMisses: count,
    missesInARow: count,
    orderId: text,
  }),
  z.object({ ...span, filled: count, unfilled: count, minSwaps: count, swapId: text }),
]);
export type EvidenceAnswer = z.infer<typeof evidenceAnswer>;

export const enforced = z.boolean().describe('false if shadow mode keeps it from affecting selection');

export const scopeFields = { scope: z.enum(SCOPE_KINDS), chain: text, segment: text };

export const pauseAnswer = z.object({
  id: z.string(),
  ...scopeFields,
  reason: z.enum(PAUSE_REASONS),
  explanation: z.string(),
  state: z.enum(['running', 'ended', 'voided']),
  startedAt: instant,
  endsAt: instant,
  voidedAt: instant.nullable(),
  voidedBy: z
    .object({
      correctedId: text.describe('the order or swap whose correction voided it; null if an operator did'),
      excusedBy: text.describe('what excused that order or swap, if that was the correction'),
      withPauseId: text.describe('the pause that it fell with, which had led to the trial that it failed'),
      explanation: z.string(),
    })
    .nullable(),
  enforced,
  note: text,
  evidence: evidenceAnswer,
});
export type PauseAnswer = z.infer<typeof pauseAnswer>;

export const solversPauseAnswer = pauseAnswer.extend({ solverId: z.string() });
export type SolversPauseAnswer = z.infer<typeof solversPauseAnswer>;
