import type { Chain } from '../ids.ts';
import { type CountedOrder, unfilledOutputs } from '../orders/order.ts';
import { missesInARow } from '../scopes/runs.ts';
import { lastFilled, type Moment, type Scope } from '../scopes/scope.ts';

/**
 * Where an order that a sweep found overdue stands on one of its chains: still pending (`overdue`, or `held` by this
 * chain's blackout), or decided and still unfilled (`not_filled`, or `ended` in another way, such as a refund).
 */
export const SILENT_STATES = ['overdue', 'held', 'not_filled', 'ended'] as const;
export type SilentState = (typeof SILENT_STATES)[number];

export interface SilentOrder {
  number: number;
  at: number;
  windowEndsAt: number;
  waitEndsAt: number;
}

/** Orders in one state, with numbers from `oldest`'s to `newest`'s. Those two may have left it since. */
export interface SilentGroup {
  state: SilentState;
  orders: number;
  oldest: SilentOrder;
  /** Absent in a group of one. */
  newest?: SilentOrder;
}

/** What a chain's scope keeps of its solver's overdue orders. A scope that has none has no silence. */
export interface Silence {
  /** By number. */
  groups: readonly SilentGroup[];
  heldSince?: number;
  /** `orders.maxOverdue` applies once the chain has been read to this instant, or at once if nobody reports that. */
  givesWayFrom?: number;
}

/** Up to this many orders in a state have a group each. Beyond it neighbours share one, so counts stay exact. */
const GROUPS_KEPT = 8;
/** The newest groups are never joined: they tell best what has happened since the last fill. */
const NEWEST_APART = 3;

export const newestOf = (group: SilentGroup): SilentOrder => group.newest ?? group.oldest;
export const isPending = ({ state }: Pick<SilentGroup, 'state'>): boolean => state === 'overdue' || state === 'held';
export const groupsOf = (scope: Scope | undefined): readonly SilentGroup[] => scope?.silence?.groups ?? [];

export function silenceOn(order: CountedOrder, chain: Chain): SilentState | undefined {
  if (order.overdueAt === undefined) return undefined;
  switch (order.verdict.outcome) {
    case 'pending':
      return order.blackout?.chain === chain ? 'held' : 'overdue';
    case 'missed':
      if (order.verdict.reason === 'not_filled') return 'not_filled';
      return isUnfilledOn(order, chain) ? 'ended' : undefined;
    case 'excluded':
      return order.verdict.reason === 'excused' && isUnfilledOn(order, chain) ? 'ended' : undefined;
    case 'filled':
    case 'neutral':
      return undefined;
  }
}

const isUnfilledOn = (order: CountedOrder, chain: Chain) =>
  unfilledOutputs(order).some((output) => output.chain === chain);

/** Moves an order from one state to another. Decided orders are forgotten once the chain has had a later fill. */
export function withSilence(
  scope: Scope,
  order: SilentOrder,
  { from, to }: { from: SilentState | undefined; to: SilentState | undefined },
  latestFillAt = -1,
  { now }: Moment,
): Scope {
  const isKept = (state: SilentState, at: number) => isPending({ state }) || at > latestFillAt;
  let groups = groupsOf(scope).filter((group) => isKept(group.state, newestOf(group).at));
  if (from && from !== to && isKept(from, order.at)) groups = changed(groups, from, order, -1);
  if (to && from !== to && isKept(to, order.at)) groups = changed(groups, to, order, 1);
  if (groups.length === 0) return { ...scope, silence: undefined };
  const heldSince = groups.some(({ state }) => state === 'held') ? (scope.silence?.heldSince ?? now) : undefined;
  return { ...scope, silence: { ...scope.silence, groups, heldSince } };
}

function changed(
  groups: readonly SilentGroup[],
  state: SilentState,
  order: SilentOrder,
  change: 1 | -1,
): SilentGroup[] {
  const holder = groups.find(
    (group) => group.state === state && group.oldest.number <= order.number && order.number <= newestOf(group).number,
  );
  if (holder) {
    return groups
      .map((group) => (group === holder ? { ...group, orders: group.orders + change } : group))
      .filter(({ orders }) => orders > 0);
  }
  if (change < 0) return [...groups];

  const all = [...groups, { state, orders: 1, oldest: order }].sort((a, b) => a.oldest.number - b.oldest.number);
  const inState = all.filter((group) => group.state === state);
  if (inState.length <= GROUPS_KEPT) return all;
  // Joining delays `maxOverdue`, which counts a group only once the chain is read to its newest order. So join the smallest pair.
  const older = inState.slice(0, -NEWEST_APART);
  const sizes = older.map((group, i) => group.orders + (older[i + 1]?.orders ?? Number.POSITIVE_INFINITY));
  const [first, second] = older.slice(sizes.lastIndexOf(Math.min(...sizes))) as [SilentGroup, SilentGroup];
  const joined = { ...first, orders: first.orders + second.orders, newest: newestOf(second) };
  return all.filter((group) => group !== second).map((group) => (group === first ? joined : group));
}

/**
 * Works out whether `orders.maxOverdue` makes the solver give way. At 3, two misses and one overdue order since the
 * last fill do, and three misses with none overdue do not.
 */
export function reviewSilence(scope: Scope, { policy }: Moment, isOnTrial: () => boolean): Scope {
  const { silence } = scope;
  if (!silence) return scope;
  const { maxOverdue } = policy.orders;
  let givesWayFrom: number | undefined;
  if (maxOverdue !== false) {
    const since = lastFilled(scope);
    let lacking = isOnTrial() ? 1 : Math.max(1, maxOverdue - missesInARow(scope.runs, since));
    const byWindowEnd = silence.groups
      .filter(isPending)
      .sort((a, b) => newestOf(a).windowEndsAt - newestOf(b).windowEndsAt);
    for (const group of byWindowEnd) {
      lacking -= Math.max(0, Math.min(group.orders, newestOf(group).number - since));
      if (lacking <= 0) givesWayFrom ??= newestOf(group).windowEndsAt;
    }
  }
  return givesWayFrom === silence.givesWayFrom ? scope : { ...scope, silence: { ...silence, givesWayFrom } };
}
