import * as z from 'zod';
import { eventsAnswer } from './answers.ts';

const failure = z.object({ status: z.literal('failed'), message: z.string() });
export type EventFailure = z.infer<typeof failure>;

/** What an error in answer to a report adds, so that a sender can go on with the events that are not at fault. */
export const eventsTrouble = z.object({
  results: z
    .array(z.union([eventsAnswer.shape.results.element, failure]))
    .optional()
    .describe('with a 500 to a report: one for each event. Those that are not `failed` are stored'),
  now: z.string().optional().describe("with the code `dated_ahead`: the server's time"),
});
