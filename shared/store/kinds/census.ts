import * as z from 'zod';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { alone, chain, count } from './fields.ts';

const solversByChain = z.array(z.object({ chain, solvers: count }));

const census = z.object({
  /** The last complete count. */
  counted: solversByChain,
  counting: solversByChain,
  cursor: z.string().optional(),
});
export type Census = z.infer<typeof census>;

/** How many solvers are active on each chain, where they are too many to count in one sweep. */
export const censuses: Kind<Census, object> = { key: () => alone('census'), schema: stored(census) };
