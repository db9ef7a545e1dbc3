import type { Task } from '../../store/draft.ts';
import { firstDueAt } from '../../store/drain.ts';
import type { UpgradeStep } from '../../store/kinds/format.ts';
import type { Context } from '../context.ts';

/** Runs a step's tasks within the upgrade's deadline. One that meets a damaged item is left out. */
export type Commit = (tasks: readonly Task<unknown>[]) => Promise<void>;

/** A step for each of these queues that is not empty. */
export async function stepsFor(context: Context, queues: readonly string[]): Promise<UpgradeStep[]> {
  const distinct = [...new Set(queues)];
  const firsts = await Promise.all(distinct.map((queue) => firstDueAt(context, [queue])));
  return distinct.filter((_, i) => firsts[i] !== undefined).map((queue) => ({ of: 'queue', queue }));
}
