import * as z from 'zod';
import { RECORDS_KEPT } from '../../rules/time.ts';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { byTime } from '../queues.ts';
import { stored } from '../stored.ts';
import { latestMissWithWindow } from '../upgrades.ts';
import { count, instant, SOLVER } from './fields.ts';

const latestMiss = z.object({
  solverId: z.string(),
  at: instant,
  /** Of its missed orders. Misses are indexed by opening, so this is how far before a blackout one can be that it covers. */
  longestWindow: count,
});

export const LATEST_MISSES = 'latest-misses';

/** When a solver's newest missed order was opened, or its newest unfilled swap offered, to within a minute. */
export const latestMisses: Kind<z.infer<typeof latestMiss>, { solverId: string }> = {
  key: keyed(SOLVER, 'latest-miss'),
  schema: stored(latestMiss),
  upgrades: [latestMissWithWindow],
  expiresAt: ({ at }) => at + RECORDS_KEPT,
  list: ({ at }) => byTime(LATEST_MISSES, at),
  // A blackout finds the misses to excuse through it, so it cannot wait to be mended.
  whenDamaged: { readsAs: () => undefined, writes: 'replace' },
};
