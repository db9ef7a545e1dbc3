import pLimit from 'p-limit';
import type { Ledger } from '../../rules/ledger.ts';
import { reviewUnfilledSwap } from '../../rules/makers/apply-swap.ts';
import type { Incident } from '../../rules/operator/incident.ts';
import { reviewMissedOrder } from '../../rules/orders/rejudge.ts';
import { LONGEST_WINDOW } from '../../rules/orders/terms.ts';
import { ALL_ACCOUNTS } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import type { Review } from '../../store/kinds/incidents.ts';
import { missesOf, orderIdOf } from '../../store/kinds/orders.ts';
import { swapIdOf, unfilledOf } from '../../store/kinds/swaps.ts';
import { during, type Scan, scan, sortKeyOf } from '../../store/read.ts';
import type { Context } from '../context.ts';

const PAGE_SIZE = 200;
const SOLVERS_AT_ONCE = 100;
/** The SDK keeps 50 sockets, so further queries would only wait for one. */
const QUERIES_AT_ONCE = 50;

const LISTS = {
  orders: { partitionOf: missesOf, idOf: orderIdOf, review: reviewMissedOrder },
  swaps: { partitionOf: unfilledOf, idOf: swapIdOf, review: reviewUnfilledSwap },
};

/** `longestWindow` is that of the misses that are looked for, if it is known. */
type Span = Omit<Incident, 'id'> & { longestWindow?: number };

export type ReviewPlace = Pick<Review, 'solverCursor' | 'list' | 'cursor'>;
export const START: ReviewPlace = { solverCursor: undefined, list: 'orders', cursor: undefined };

/** A missed order or an unfilled swap. */
export interface Miss {
  solverId: string;
  id: string;
  /** The place just after it. */
  place: ReviewPlace;
}

/** Excuses a miss if one of `incidents`, and nothing else, covers it, and says whether it did. */
export const excuseMiss = (ledger: Ledger, { id, place }: Miss, incidents: readonly Incident[]): boolean =>
  LISTS[place.list].review({ ...ledger, incidents: () => incidents, pulse: () => undefined }, id);

/**
 * The misses that an incident or a blackout might cover, in pages, each with the place to go on from. Most solvers have none, so many
 * are asked at once, and a page may be empty.
 */
export async function* missesNear(
  context: Context,
  incident: Span,
  from: ReviewPlace,
): AsyncGenerator<{ misses: Miss[]; place: ReviewPlace }> {
  // An incident that names a chain excuses no swaps.
  const names = incident.chain === undefined ? (['orders', 'swaps'] as const) : (['orders'] as const);
  let place = from;
  for (;;) {
    const solvers = await nextSolvers(context, incident, { ...ALL_ACCOUNTS, cursor: place.solverCursor });
    if (solvers.length === 0) return;
    const starts = solvers.flatMap(({ solverId }, i) => {
      const solverCursor = solvers[i - 1]?.cursor ?? place.solverCursor;
      return names.map((list) => ({ solverId, place: { ...START, solverCursor, list } }));
    });
    const resumed = starts.slice(starts.findIndex((start) => start.place.list === place.list));
    const firstPages = await pLimit(QUERIES_AT_ONCE).map(resumed, (start, i) =>
      missesAfter(context, incident, i === 0 ? { ...start, place } : start),
    );

    const misses: Miss[] = [];
    for (let page of firstPages) {
      while (page.length > 0) {
        for (const miss of page) {
          if (misses.push(miss) === PAGE_SIZE) yield { misses: misses.splice(0), place: miss.place };
        }
        const last = page[PAGE_SIZE - 1];
        page = last ? await missesAfter(context, incident, last) : [];
      }
    }
    place = { ...START, solverCursor: solvers.at(-1)?.cursor };
    yield { misses, place };
  }
}

async function nextSolvers(context: Context, { solverId }: Span, range: Scan) {
  if (solverId !== undefined) return range.cursor === undefined ? [{ solverId, cursor: solverId }] : [];
  const page = await scan(context, range, SOLVERS_AT_ONCE);
  return page.map((entry) => ({ solverId: solverIdOf(entry), cursor: sortKeyOf(entry, 'list') }));
}

async function missesAfter(
  context: Context,
  { from, to, longestWindow = LONGEST_WINDOW }: Span,
  { solverId, place }: Omit<Miss, 'id'>,
): Promise<Miss[]> {
  const { partitionOf, idOf } = LISTS[place.list];
  const range = during('sparse', partitionOf(solverId), from - longestWindow, to);
  const page = await scan(context, { ...range, cursor: place.cursor }, PAGE_SIZE);
  return page.map((entry) => ({
    solverId,
    id: idOf(entry),
    place: { ...place, cursor: sortKeyOf(entry, 'sparse') },
  }));
}
