import * as z from 'zod';
import { address, isTwentyBytes } from './address.ts';
import { auditNote } from './admin.ts';
import { count, instant } from './answer-fields.ts';
import { whole } from './event-fields.ts';
import { list, optional } from './parse.ts';
import { httpUrl } from './webhooks.ts';

const MAX_SETTLERS = 20;

const settler = address.refine(isTwentyBytes, 'must be an EVM address, of 20 bytes');

export const readerRequest = z.strictObject({
  settlers: list(z.array(settler).min(1, 'must name at least one settler'), {
    most: MAX_SETTLERS,
    message: `must name at most ${MAX_SETTLERS} settlers`,
  }),
  confirmations: whole(0, 10_000),
  url: optional(httpUrl).describe("the chain's RPC endpoint; left out: the one that is stored"),
  note: auditNote,
});
export type ReaderRequest = z.output<typeof readerRequest>;

const chainState = z.object({
  state: z.enum(['current', 'starting', 'behind', 'stalled', 'failing', 'stopped', 'unwatched']),
  cause: z.string().nullable().describe('why it is not current, in a sentence'),
});
export type ChainState = z.infer<typeof chainState>;

export const chainAnswer = z.object({
  chain: z.string(),
  ...chainState.shape,
  hasReader: z.boolean(),
  indexedTo: instant.nullable().describe('null, like the next two, for a chain that is unwatched'),
  lagSeconds: count.nullable(),
  reportedAt: instant.nullable(),
});
export type ChainAnswer = z.infer<typeof chainAnswer>;

export const readerAnswer = z.object({
  chain: z.string(),
  ...chainState.shape,
  settlers: z.array(z.string()),
  confirmations: count,
  setAt: instant,
  block: count.nullable().describe('the last one read in full; null until the first run'),
  lagSeconds: count.describe("that block's age"),
  ranAt: instant.nullable(),
  failing: z.boolean().describe('whether the latest run ended in lastError'),
  lastError: z.object({ at: instant, message: z.string() }).nullable(),
});
export type ReaderAnswer = z.infer<typeof readerAnswer>;
