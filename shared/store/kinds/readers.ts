import * as z from 'zod';
import type { Chain } from '../../rules/ids.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { readerAtItsStart } from '../upgrades.ts';
import { address, chain, count, flag, instant } from './fields.ts';

const block = z.object({ number: count, hash: z.string(), at: instant });

const reader = z.object({
  chain,
  settlers: z.array(address),
  confirmations: count,
  setAt: instant,
  /** A random id that every change replaces. A run that finds an id other than its own has been overtaken, and stops. */
  turn: z.string(),
  /** Where it starts while it has no place. */
  startAt: instant,
  /** The last block whose logs are stored in full. */
  place: block.optional(),
  /** Earlier places, oldest first, to go back to after a reorganisation. */
  trail: z.array(block),
  /** The newest block that it has found confirmed, and when. */
  seen: z.object({ block, at: instant }).optional(),
  /** What it has learnt of the node's cap on ranges. Absent until a range is refused. */
  width: z.object({ answered: count, step: count }).optional(),
  /** The time of the newest block that it has ever seen. */
  headAt: instant.optional(),
  /** When a run last saw a new block. A chain's blocks may be dated minutes behind the clock. */
  headSeenAt: instant.optional(),
  /** The `setAt` of the endpoint that is known to be this chain's. */
  checkedEndpoint: instant.optional(),
  ranAt: instant.optional(),
  lastError: z.object({ at: instant, message: z.string() }).optional(),
  failing: flag,
});
export type Reader = z.infer<typeof reader>;

export const READERS = 'readers';

/** Apart from the chain's progress, which every due order reads. */
export const readers: Kind<Reader, { chain: Chain }> = {
  key: keyed(READERS, '{chain}'),
  schema: stored(reader),
  upgrades: [readerAtItsStart],
};
