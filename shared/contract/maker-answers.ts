import * as z from 'zod';
import { MAKER_STATUSES } from '../rules/makers/status.ts';
import { SWAP_OUTCOMES, SWAP_REASONS } from '../rules/makers/swap.ts';
import { count, instant, milliseconds, recorded, text } from './answer-fields.ts';

export const swapAnswer = z.object({
  swapId: z.string(),
  solverId: z.string(),
  outcome: z.enum(SWAP_OUTCOMES),
  reason: z.enum(SWAP_REASONS),
  explanation: z.string(),
  offeredAt: instant,
  deadline: instant,
  makerSigner: count.nullable().describe('whose signature the reply needs, counting from 0'),
  excusedBy: text,
  backfilled: z.boolean(),
  offer: z.object({
    ...recorded,
    streamId: text,
    messageHash: text,
    laterVersion: z.boolean().describe('its transaction is of a later version, so the reply is not examined'),
  }),
  submitted: z.object({ ...recorded, messageHash: text, tampered: z.boolean(), unsigned: z.boolean() }).nullable(),
  confirmed: z.object({ ...recorded, txHash: text }).nullable(),
  failed: z.object({ ...recorded, detail: text }).nullable(),
  expired: z.object(recorded).nullable(),
  withdrawn: z.object({ ...recorded, detail: text }).nullable(),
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

/** A maker's part of a reliability report, less its suspension. */
export const makerStandingAnswer = makerAnswer.extend({
  filled: count,
  unfilled: count,
  streamLive: z.boolean(),
  streamEndedAt: instant.nullable().describe('when its last stream ended, if none is live'),
  tampering: z
    .object({ at: instant, swapId: text })
    .nullable()
    .describe('the latest, unless a stream has connected since'),
});
export type MakerStandingAnswer = z.infer<typeof makerStandingAnswer>;

export const streamsAnswer = z.object({
  hadStream: z.boolean(),
  liveUntil: milliseconds,
  tampered: z.boolean(),
  endedAt: milliseconds.optional(),
});

const lastLookSettings = z.object({ swapTimeoutSeconds: count, makerSigner: z.union([count, z.literal(false)]) });

/** The deployment's settings for the last look, and those of each maker that has its own. */
export const lastLookAnswer = lastLookSettings.extend({
  makers: z.array(lastLookSettings.extend({ solverId: z.string() })),
});
export type LastLookAnswer = z.infer<typeof lastLookAnswer>;
