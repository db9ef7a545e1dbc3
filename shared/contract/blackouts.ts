import * as z from 'zod';
import { count, instant } from './answer-fields.ts';

export const blackoutAnswer = z.object({
  chain: z.string(),
  since: instant.describe('when it began to hold orders'),
  heldOrders: count,
  latestFillAt: instant.nullable().describe("the date of the chain's latest fill, to within a minute"),
  solvers: z
    .array(z.object({ solverId: z.string(), heldOrders: count, givesWay: z.boolean() }))
    .describe('the 20 with most'),
  solverCount: count,
  explanation: z.string(),
});
export type BlackoutAnswer = z.infer<typeof blackoutAnswer>;
