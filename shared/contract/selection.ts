import * as z from 'zod';
import { type Auction, SWAP_TYPES } from '../rules/selection/selection.ts';
import { chain } from './chain.ts';
import { list, optional } from './parse.ts';
import { amount, label, solverId } from './scalars.ts';
import { segment } from './segment.ts';

export const MAX_QUOTES = 1000;
export const MAX_DESTINATIONS = 100;

export const selectRequest = z.object({
  destinationChains: list(z.array(chain).min(1, 'must name at least one chain'), {
    most: MAX_DESTINATIONS,
    message: `must be at most ${MAX_DESTINATIONS} chains`,
  }),
  segment: optional(segment).describe("the one that the order's opening will name"),
  swapType: optional(z.enum(SWAP_TYPES)).transform((type) => type ?? 'exact-input'),
  lastResort: optional(z.boolean('must be true or false')),
  quotes: list(z.array(z.object({ quoteId: label, solverId, amount })), {
    most: MAX_QUOTES,
    message: 'must be at most 1,000 quotes a selection',
  }),
}) satisfies z.ZodType<Auction>;
