import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { chain, count } from './fields.ts';

/** `paused` counts the solvers that were paused on all chains, and not on this one by itself. */
const solversByChain = z.array(z.object({ chain, solvers: count, paused: count.optional() }));

const census = z.object({
  /** The last complete count. */
  counted: solversByChain,
  counting: solversByChain,
  cursor: z.string().optional(),
});
export type Census = z.infer<typeof census>;

/** How many solvers are active on each chain, where they are too many to count in one sweep. */
export const censuses: Kind<Census, object> = { key: keyed('census'), schema: stored(census) };
