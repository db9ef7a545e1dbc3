import * as z from 'zod';
import { count, instant } from './answer-fields.ts';

export const identityAnswer = z.object({
  id: count,
  address: z.string(),
  chain: z.string(),
  solverId: z.union([z.string(), z.number()]),
  createdAt: instant,
  updatedAt: instant,
});
export type IdentityAnswer = z.infer<typeof identityAnswer>;
