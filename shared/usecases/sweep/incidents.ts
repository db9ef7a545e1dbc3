import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../errors.ts';
import { reviewMissedOrder } from '../../rules/apply-order.ts';
import { reviewUnfilledSwap } from '../../rules/apply-swap.ts';
import { LONGEST_WINDOW } from '../../rules/terms.ts';
import { FOREVER, MINUTE, sortable } from '../../rules/time.ts';
import { SOLVERS } from '../../store/kinds/accounts.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { type IncidentRecord, incidents, type Review } from '../../store/kinds/incidents.ts';
import { missesOf, ORDER_PREFIX } from '../../store/kinds/orders.ts';
import { SWAP_PREFIX, unfilledOf } from '../../store/kinds/swaps.ts';
import { between, getAll, scan, sortKeyOf, within } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact, transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger.ts';

const PAGE_SIZE = 200;

/**
 * A miss that was being written as the incident was declared, or that the index did not show yet, escapes the first
 * pass. A second one, this much later, finds it.
 */
const RECHECK_AFTER = 3 * MINUTE;

/** Applies an incident to the misses already judged: solver by solver, a page at a time, and saving its place. */
export async function reviewIncident(context: Context, key: Key, deadline: number): Promise<void> {
  let [incident] = await getAll(context, incidents, [key]);
  while (incident?.dueAt !== undefined && incident.dueAt <= context.clock.now() && context.clock.elapsed() < deadline) {
    const before: IncidentRecord = incident;
    const progress = await advance(context, before, deadline);
    incident = await transact(context, (tx) => {
      const current = tx.get(incidents, before);
      // It was removed, or an overlapping sweep has moved it on.
      if (!current || current.dueAt === undefined || !isSamePlace(current.review, before.review)) return undefined;
      const next = { ...current, ...progress };
      tx.put(incidents, next);
      return next;
    });
  }
}

const placeOf = ({ pass, solverCursor, list, cursor }: Review) => [pass, solverCursor, list, cursor];
const isSamePlace = (a: Review, b: Review) => isDeepStrictEqual(placeOf(a), placeOf(b));

/** Goes on until it has examined something worth saving, or the pass is over, or time is up. */
async function advance(
  context: Context,
  incident: IncidentRecord,
  deadline: number,
): Promise<Pick<IncidentRecord, 'review' | 'dueAt'>> {
  let { review } = incident;
  do {
    const solver = await nextSolver(context, incident, review.solverCursor);
    if (!solver) {
      const dueAt = review.pass === 1 ? context.clock.now() + RECHECK_AFTER : undefined;
      return { review: { ...review, pass: review.pass + 1, solverCursor: undefined }, dueAt };
    }
    review = await reviewPage(context, incident, review, solver, deadline);
  } while (review.examined === incident.review.examined && context.clock.elapsed() < deadline);
  return { review, dueAt: incident.dueAt };
}

interface Solver {
  solverId: string;
  /** The cursor that leads past it. */
  cursor: string;
}

async function nextSolver(
  context: Context,
  { solverId }: IncidentRecord,
  cursor: string | undefined,
): Promise<Solver | undefined> {
  if (solverId !== undefined) return cursor === undefined ? { solverId, cursor: solverId } : undefined;
  const [next] = await scan(context, { ...within(SOLVERS), index: 'list', cursor }, 1);
  return next && { solverId: solverIdOf(next), cursor: sortKeyOf(next, 'list') };
}

async function reviewPage(
  context: Context,
  incident: IncidentRecord,
  review: Review,
  solver: Solver,
  deadline: number,
): Promise<Review> {
  const isOrders = review.list === 'orders';
  const partition = isOrders ? missesOf(solver.solverId) : unfilledOf(solver.solverId);
  const range = between(partition, sortable(incident.from - LONGEST_WINDOW), sortable(incident.to ?? FOREVER));
  const page = await scan(context, { ...range, index: 'sparse', cursor: review.cursor }, PAGE_SIZE);
  const tasks = page.map(({ pk }) =>
    onLedger(context, (ledger) =>
      isOrders
        ? reviewMissedOrder(ledger, pk.slice(ORDER_PREFIX.length))
        : reviewUnfilledSwap(ledger, pk.slice(SWAP_PREFIX.length)),
    ),
  );

  let { excused } = review;
  for (const result of await transactAll(context, tasks, deadline)) {
    if (result.status === 'fulfilled') excused += Number(result.value);
    // A busy table means that the page is done again. A bad item must not keep the rest from being excused.
    else if (result.reason instanceof Refusal) throw result.reason;
    else {
      context.metrics.add('SweepFailures');
      context.log.error('An incident could not be applied to an item', {
        incidentId: incident.id,
        error: result.reason,
      });
    }
  }

  const counted = { ...review, examined: review.examined + page.length, excused, cursor: undefined };
  const last = page[PAGE_SIZE - 1];
  if (last) return { ...counted, cursor: sortKeyOf(last, 'sparse') };
  // An incident that names a chain excuses no swaps.
  if (isOrders && incident.chain === undefined) return { ...counted, list: 'swaps' };
  return { ...counted, solverCursor: solver.cursor, list: 'orders' };
}
