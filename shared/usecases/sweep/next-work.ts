import { FOREVER, MINUTE } from '../../rules/time.ts';
import { dueEntries, firstDueAt } from '../../store/drain.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { QUEUES } from '../../store/queues.ts';
import { readChainProgress } from '../chains/progress.ts';
import type { Context } from '../context.ts';
import { readStoredRestrictions } from '../restrictions.ts';
import { nextUpgradeAt } from '../upgrade/upgrade.ts';
import { nextDepartureAt } from './departures.ts';
import { released } from './judge.ts';
import { nextWatchAt } from './watch.ts';

/** A reader that is up to date would stay so in the minutes that are jumped, so its chain is not about to fall behind. */
const asIfKeptUp = (chain: ChainProgress, now: number): ChainProgress =>
  chain.settlers && now - (chain.indexedTo ?? 0) < 5 * MINUTE ? { ...chain, indexedTo: FOREVER } : chain;

/** The earliest instant at which a sweep has anything to do, which lets a manual clock jump over idle time. */
export async function nextWorkAt(context: Context): Promise<number | undefined> {
  const chains = await readChainProgress(context);
  const firsts = await Promise.all(released(chains, context.clock.now()).map((due) => dueEntries(context, due, 1)));
  if (firsts.flat().length > 0) return context.clock.now();
  const { restrictions } = await readStoredRestrictions(context);
  const instants = await Promise.all([
    firstDueAt(context, Object.values(QUEUES).flat()),
    nextUpgradeAt(context),
    nextDepartureAt(context, restrictions),
    nextWatchAt(
      context,
      chains.map((chain) => asIfKeptUp(chain, context.clock.now())),
    ),
  ]);
  const known = instants.flat().filter((at) => at !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}
