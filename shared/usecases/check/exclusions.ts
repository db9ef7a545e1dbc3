import { byReason, type ExcludedCount, LAST_DAY, suspectAmong, totalOf } from '../../rules/operator/exclusions.ts';
import { horizonStart } from '../../rules/scopes/counts.ts';
import { MINUTE } from '../../rules/time.ts';
import { type Exclusions, exclusions, SUSPECT_EXCLUSIONS } from '../../store/kinds/exclusions.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { ordersOf } from '../../store/kinds/orders.ts';
import { during, getAll, getStored, inIndex, scan } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { MostlyExcluded } from '../../views/exclusions.ts';
import type { Context } from '../context.ts';

/** The alarm looks back a little further than this, so it rings for as long as the trouble lasts. */
const COMPARED_EVERY = 15 * MINUTE;
/** Comparing reads up to two index entries for each excluded order. */
const MOST_COMPARED = 2000;
const MOST_SOLVERS = 25;

/** The last day, or as few of its latest hours as hold the most that are compared. */
function comparedFrom(suspect: readonly ExcludedCount[], now: number): number {
  const latestFirst = suspect.toSorted((a, b) => b.start - a.start);
  const enough = latestFirst.find((_, i) => totalOf(latestFirst.slice(0, i + 1)) > MOST_COMPARED);
  return enough?.start ?? horizonStart(now, LAST_DAY);
}

/** The figures, if over half of the solver's orders are suspect. The index counts the orders, so that no order has to. */
async function compare(context: Context, { solverId, counts }: Exclusions): Promise<MostlyExcluded | undefined> {
  const now = context.clock.now();
  const suspect = suspectAmong(counts, now);
  if (!suspect) return undefined;
  const from = comparedFrom(suspect, now);
  const reasons = byReason(suspect.filter(({ start }) => start >= from));
  const excluded = totalOf(reasons);
  const { length } = await scan(context, during('list', ordersOf(solverId), from), 2 * excluded);
  return length < 2 * excluded ? { solverId, from, orders: Math.max(length, excluded), reasons } : undefined;
}

export async function listMostlyExcluded(context: Context): Promise<MostlyExcluded[]> {
  const entries = await scan(context, inIndex('list', SUSPECT_EXCLUSIONS), MOST_SOLVERS);
  const ids = entries.map((entry) => ({ solverId: solverIdOf(entry), of: 'orders' as const }));
  const compared = await Promise.all((await getAll(context, exclusions, ids)).map((one) => compare(context, one)));
  return compared.filter((one) => one !== undefined).sort((a, b) => a.solverId.localeCompare(b.solverId));
}

/** The sweep's part: it rings the alarm, and comes back for as long as the solver has enough suspect orders. */
export async function reviewExclusions(context: Context, key: Key): Promise<void> {
  const stored = await getStored(context, exclusions, key);
  if (stored?.dueAt === undefined || context.clock.now() < stored.dueAt) return;
  const found = await compare(context, stored);
  if (found) {
    context.metrics.add('MostOrdersExcluded');
    context.log.warn("Most of a solver's orders are excluded", { ...found });
  }
  await transact(context, (tx) => {
    const current = tx.get(exclusions, stored);
    if (!current) return;
    const dueAt = suspectAmong(current.counts, tx.now) && tx.now - (tx.now % MINUTE) + COMPARED_EVERY;
    tx.put(exclusions, { ...current, dueAt, cleared: dueAt !== undefined && !found ? true : undefined });
  });
}
