import type { Address } from './ids.ts';

/** How far a chain has been read. With a reader of Fillwatch's own, also for which settlers and from when. */
export interface Progress {
  indexedTo?: number;
  settlers?: readonly Address[];
  readFrom?: number;
  /** How far the reader itself has got. The venue's reports can take `indexedTo` further, and they hold no deposits. */
  readTo?: number;
  /** The reader's latest run did not read as far as its node's confirmed block. */
  isLagging?: true;
  /** What is known of the chain cannot be read, so it may have a reader, and that may follow any settler. */
  isDamaged?: true;
}

export const hasReader = (progress: Progress | undefined): boolean =>
  progress?.settlers !== undefined || progress?.isDamaged === true;

export const follows = (progress: Progress | undefined, settler: Address): boolean =>
  progress?.settlers?.includes(settler) ?? progress?.isDamaged === true;
