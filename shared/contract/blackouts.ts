import * as z from 'zod';
import { count, instant } from './answer-fields.ts';

const blackoutAnswer = z.object({
  from: instant,
  to: instant.nullable().describe('null while it lasts'),
  state: z
    .enum(['running', 'announced', 'ended', 'undone'])
    .describe('undone: fills that were reported late have shown that it was none'),
  witnesses: z.array(z.object({ solverId: z.string(), name: z.string().nullable() })),
  stoodStill: z.boolean().describe('a reader saw that the chain made no block'),
  excused: count.describe('would-be misses, counted up to 10,000'),
  explanation: z.string(),
});
export type BlackoutAnswer = z.infer<typeof blackoutAnswer>;

export const pulseAnswer = z.object({
  chain: z.string(),
  latestFillAt: instant.nullable().describe('to within a minute'),
  hours: z
    .array(
      z.object({
        from: instant,
        filled: z.array(count).describe('the minutes of this hour, from 0 to 59, in which a fill is dated'),
        failed: z.array(count).describe('those in which an order was opened that became overdue'),
        blackout: z.array(count).describe('those that a blackout touches'),
      }),
    )
    .describe('this hour and the five before it, newest first'),
  blackouts: z.array(blackoutAnswer).describe('the latest ten, newest first'),
});
export type PulseAnswer = z.infer<typeof pulseAnswer>;
