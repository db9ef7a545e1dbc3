import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { chain, instant } from './fields.ts';

const progress = z.object({ chain, indexedTo: instant.optional(), reportedAt: instant });
/** `indexedTo` is absent once an operator has stopped waiting for the chain's indexer. */
export type ChainProgress = z.infer<typeof progress>;

export const CHAINS = 'chains';

export const chainProgress: Kind<ChainProgress, { chain: Chain }> = {
  key: ({ chain }) => ({ pk: CHAINS, sk: chain }),
  schema: stored(progress),
};
