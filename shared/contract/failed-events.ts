import * as z from 'zod';
import { eventsAnswer } from './answers.ts';

const failure = z.object({
  status: z.literal('failed'),
  message: z.string(),
  chains: z
    .array(z.string())
    .optional()
    .describe('for a fill, the chains that it may be on; absent if that is unknown'),
});
export type EventFailure = z.infer<typeof failure>;

/** What an error in answer to a report adds, so that a sender can go on with the events that are not at fault. */
export const eventsTrouble = z.object({
  results: z
    .array(z.union([eventsAnswer.shape.results.element, failure]))
    .optional()
    .describe('with a 500 to a report: one for each event. Those that are not `failed` are stored'),
  now: z.string().optional().describe("with a 400 for events that are dated ahead: the server's time"),
});

/** A fill that is not stored. */
export interface MissingFill {
  at: number;
  chains?: readonly string[];
}

/** Progress says that every fill of its chain up to its time is stored, so it must not get ahead of one that is not. */
export const wouldPass = (progress: { chain: string; at: number }, fill: MissingFill): boolean =>
  fill.at <= progress.at && (fill.chains?.includes(progress.chain) ?? true);
