import type { Draft } from './draft.ts';
import { MAX_ACTIONS } from './table.ts';

type Footprint = Pick<Draft<unknown>, 'guarded' | 'writes'>;

const touchedBy = ({ guarded, writes }: Footprint) => [...guarded.keys(), ...writes.keys()];

/**
 * Splits tasks into lanes that share no item, so that a conflict over one solver holds up no other. Tasks whose only item
 * is in no other lane share one, which saves transactions. Each lane keeps its tasks in order.
 */
export function intoLanes<Task extends Footprint>(tasks: readonly Task[]): Task[][] {
  const parents = new Map<string, string>();
  const rootOf = (text: string): string => {
    const parent = parents.get(text) ?? text;
    return parent === text ? text : rootOf(parent);
  };
  for (const task of tasks) {
    const roots = touchedBy(task).map(rootOf);
    // Taking an existing root, where there is one, keeps the trees flat.
    const root = roots.find((text) => parents.has(text)) ?? roots[0];
    if (root !== undefined && new Set(roots).size > 1) for (const text of roots) parents.set(text, root);
  }

  const lanes = new Map<string, Task[]>();
  for (const task of tasks) {
    const [first] = touchedBy(task);
    const name = first !== undefined && parents.has(first) ? rootOf(first) : '';
    const lane = lanes.get(name) ?? [];
    lanes.set(name, lane);
    lane.push(task);
  }
  return [...lanes.values()];
}

/** Cuts a lane into as few transactions as the limit allows. A task that writes nothing needs no guard. */
export function intoTransactions<Task extends Footprint>(lane: readonly Task[]): Task[][] {
  const transactions: Task[][] = [];
  let items = new Set<string>();
  for (const task of lane) {
    const own = new Set(task.writes.size > 0 ? touchedBy(task) : []);
    const added = [...own].filter((text) => !items.has(text));
    const current = transactions.at(-1);
    if (current && items.size + added.length <= MAX_ACTIONS) {
      current.push(task);
      for (const text of added) items.add(text);
    } else {
      transactions.push([task]);
      items = own;
    }
  }
  return transactions;
}
