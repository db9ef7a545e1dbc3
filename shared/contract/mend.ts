import * as z from 'zod';
import { note } from './scalars.ts';

// Not trimmed: an order's id may end in a space.
const keyPart = (text: string) =>
  z.string().min(1, 'must not be empty').max(256, 'must be at most 256 characters').describe(text);

export const mendRequest = z.strictObject({
  pk: keyPart("the item's partition key, as the log gives it"),
  sk: keyPart('its sort key'),
  note,
});

export const mendAnswer = z.object({
  item: z.string(),
  result: z.enum(['rebuilt', 'removed']),
  explanation: z.string().describe('what was lost, and what is left for the operator to do'),
  copy: z.string().describe('the item that keeps the damaged one for 30 days'),
});
export type MendAnswer = z.infer<typeof mendAnswer>;
