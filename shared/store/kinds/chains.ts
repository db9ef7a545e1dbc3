import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { address, chain, flag, instant } from './fields.ts';

const progress = z.object({
  chain,
  indexedTo: instant.optional(),
  reportedAt: instant,
  /** The settlers that the chain's reader follows, while it has one. */
  settlers: z.array(address).optional(),
  /** The reader has looked for no fill before this. Set with `settlers`. */
  readFrom: instant.optional(),
  /** The progress that the reader alone has made. */
  readTo: instant.optional(),
  isLagging: flag,
  /** Where it stood when its reader was last sent back, or when a first reader was set. */
  wasReadTo: instant.optional(),
  /** An operator has stopped its reader, and nobody has reported progress since. */
  isReaderStopped: flag,
  /** Set only on the value that a damaged item reads as. It is never stored. */
  isDamaged: flag,
});
/** `indexedTo` is absent once an operator has stopped waiting for the chain's indexer. */
export type ChainProgress = z.infer<typeof progress>;

/** The time from which a chain's lag counts against it. Blocks that its reader was sent back to read are no lag. */
export const furthestRead = ({ indexedTo, wasReadTo = 0 }: ChainProgress): number | undefined =>
  indexedTo === undefined ? undefined : Math.max(indexedTo, wasReadTo);

/** What is left of a chain's progress when the blocks after `at` have to be read again. */
export const notPast = (progress: ChainProgress | undefined, at: number) => ({
  indexedTo: Math.min(at, progress?.indexedTo ?? at),
  readTo: Math.min(at, progress?.readTo ?? at),
});

/** A chain's progress once its reader has been sent back to `startAt`. */
export const sentBack = (progress: ChainProgress | undefined, startAt: number, now: number) => ({
  ...notPast(progress, startAt),
  wasReadTo: (progress && furthestRead(progress)) ?? now,
  isLagging: true as const,
});

export const CHAINS = 'chains';

export const chainProgress: Kind<ChainProgress, { chain: Chain }> = {
  key: keyed(CHAINS, '{chain}'),
  schema: stored(progress),
  // As if nothing of the chain had been read: its orders wait, and their facts are still recorded.
  whenDamaged: {
    readsAs: ({ sk }) => ({ chain: sk as Chain, indexedTo: 0, reportedAt: 0, isLagging: true, isDamaged: true }),
  },
};

/** Exists while any chain has a reader, so that a decision need not look at every chain. Each sweep sees to it. */
export const readersInUse: Kind<{ since: number }, object> = {
  key: keyed('readers-in-use'),
  schema: stored(z.object({ since: instant })),
  whenDamaged: { readsAs: () => ({ since: 0 }) },
};
