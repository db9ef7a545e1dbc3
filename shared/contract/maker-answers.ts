import * as z from 'zod';
import { MAKER_STATUSES } from '../rules/maker.ts';
import { SWAP_OUTCOMES, SWAP_REASONS } from '../rules/swap.ts';
import { count, instant, milliseconds, recorded, text } from './answer-fields.ts';

export const swapAnswer = z.object({
  swapId: z.string(),
  solverId: z.string(),
  outcome: z.enum(SWAP_OUTCOMES),
  reason: z.enum(SWAP_REASONS),
  explanation: z.string(),
  offeredAt: instant,
  deadline: instant,
  excusedBy: text,
  backfilled: z.boolean(),
  offer: z.object({ ...recorded, messageHash: text }),
  submitted: z.object({ ...recorded, messageHash: text, tampered: z.boolean() }).nullable(),
  confirmed: z.object(recorded).nullable(),
  failed: z.object({ ...recorded, detail: text }).nullable(),
  expired: z.object(recorded).nullable(),
});
export type SwapAnswer = z.infer<typeof swapAnswer>;

export const makerAnswer = z.object({
  status: z.enum(MAKER_STATUSES),
  quotesAccepted: z.boolean(),
  receivesSwaps: z.boolean(),
  inOrderbooks: z.boolean(),
  swapHttpStatus: count,
  statusMessage: text,
  suspendedUntil: instant.nullable(),
});
export type MakerAnswer = z.infer<typeof makerAnswer>;

export const streamsAnswer = z.object({ hadStream: z.boolean(), liveUntil: milliseconds, tampered: z.boolean() });
