import * as z from 'zod';
import { type Auction, SWAP_TYPES } from '../rules/selection.ts';
import { chain } from './chain.ts';
import { optional } from './parse.ts';
import { amount, label, solverId } from './scalars.ts';

export const MAX_QUOTES = 1000;
export const MAX_CHAINS = 100;

export const selectRequest = z.object({
  destinationChains: z
    .array(chain)
    .min(1, 'must name at least one chain')
    .max(MAX_CHAINS, `must be at most ${MAX_CHAINS} chains`),
  swapType: optional(z.enum(SWAP_TYPES)).transform((type) => type ?? 'exact-input'),
  quotes: z
    .array(z.object({ quoteId: label, solverId, amount }))
    .max(MAX_QUOTES, 'must be at most 1,000 quotes a selection'),
}) satisfies z.ZodType<Auction>;
