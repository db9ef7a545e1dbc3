import * as z from 'zod';
import { EVENT_STATUSES } from '../rules/apply.ts';
import { SWAP_OUTCOMES, SWAP_REASONS } from '../rules/makers/swap.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../rules/orders/outcome.ts';
import { SKIP_REASONS } from '../rules/selection/selection.ts';
import { count, milliseconds, text } from './answer-fields.ts';
import { lastLookAnswer, streamsAnswer } from './maker-answers.ts';

// The answers to a report, a selection and a poll, and to any request that fails.

export const errorAnswer = z.object({
  statusCode: count,
  error: z.string(),
  message: z.union([z.string(), z.array(z.string())]),
  code: z.string().optional().describe('what went wrong, for a program to act on'),
});

export const eventsAnswer = z.object({
  results: z.array(
    z.object({
      status: z.enum(EVENT_STATUSES),
      outcome: z.enum([...new Set([...ORDER_OUTCOMES, ...SWAP_OUTCOMES])]).optional(),
      reason: z.enum([...new Set([...ORDER_REASONS, ...SWAP_REASONS])]).optional(),
      message: z.string().optional(),
    }),
  ),
});

export const selectAnswer = z.object({
  winner: text,
  skipped: z.array(z.object({ quoteId: z.string(), reason: z.enum(SKIP_REASONS) })),
  blackouts: z.array(z.string()).describe('the destination chains with an announced blackout'),
});

/** The rules' own `Restriction`, as it is: a client hands it to them with no conversion. */
export const restrictionsAnswer = z.object({
  solvers: z.array(
    z.object({
      solverId: z.string(),
      scopes: z
        .array(
          z.object({
            scope: z.string(),
            pausedUntil: milliseconds.optional(),
            fullUntil: milliseconds.optional(),
            byRule: z.literal(true).optional(),
          }),
        )
        .readonly(),
      streams: streamsAnswer.optional(),
      givesWay: z
        .array(
          z.object({
            chain: z.string(),
            from: milliseconds,
            until: milliseconds,
            fillsLate: z.literal(true).optional(),
          }),
        )
        .readonly()
        .optional(),
    }),
  ),
  blackouts: z.array(z.object({ chain: z.string(), until: milliseconds })).readonly(),
  lastLook: lastLookAnswer,
});
