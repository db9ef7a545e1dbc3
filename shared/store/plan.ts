import type { Draft } from './draft.ts';
import { MAX_ACTIONS } from './table.ts';

type Footprint = Pick<Draft<unknown>, 'guarded' | 'writes'>;

const touchedBy = ({ guarded, writes }: Footprint) => [...guarded.keys(), ...writes.keys()];

/**
 * Splits steps into lanes that share no item, so that a conflict over one solver holds up no other. Steps that touch a
 * single item are contended by nobody, and travel together. Each lane keeps its steps in order.
 */
export function intoLanes<Step extends Footprint>(steps: readonly Step[]): Step[][] {
  const parents = new Map<string, string>();
  const rootOf = (text: string): string => {
    const parent = parents.get(text) ?? text;
    return parent === text ? text : rootOf(parent);
  };
  for (const step of steps) {
    const roots = touchedBy(step).map(rootOf);
    // Joining a tree that already stands keeps the trees flat.
    const root = roots.find((text) => parents.has(text)) ?? roots[0];
    if (root !== undefined && new Set(roots).size > 1) for (const text of roots) parents.set(text, root);
  }

  const lanes = new Map<string, Step[]>();
  for (const step of steps) {
    const [first] = touchedBy(step);
    const name = first !== undefined && parents.has(first) ? rootOf(first) : '';
    const lane = lanes.get(name) ?? [];
    lanes.set(name, lane);
    lane.push(step);
  }
  return [...lanes.values()];
}

/** Cuts a lane into as few transactions as the limit allows. A step that writes nothing needs no guard. */
export function intoTransactions<Step extends Footprint>(lane: readonly Step[]): Step[][] {
  const transactions: Step[][] = [];
  let items = new Set<string>();
  for (const step of lane) {
    const own = new Set(step.writes.size > 0 ? touchedBy(step) : []);
    const added = [...own].filter((text) => !items.has(text));
    const current = transactions.at(-1);
    if (current && items.size + added.length <= MAX_ACTIONS) {
      current.push(step);
      for (const text of added) items.add(text);
    } else {
      transactions.push([step]);
      items = own;
    }
  }
  return transactions;
}
