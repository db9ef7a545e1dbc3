import type { Chain } from '../../rules/ids.ts';
import type { Restriction } from '../../rules/restriction.ts';
import { respelled } from '../../rules/spellings.ts';
import { DAY, FOREVER, sortable } from '../../rules/time.ts';
import { type Census, censuses } from '../../store/kinds/census.ts';
import { CHAIN_SCOPES, SCOPE_PREFIX } from '../../store/kinds/scopes.ts';
import { between, getOne, scan, sortKeyOf } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';

/** A solver is active on a chain if it has had an order there this recently. */
const ACTIVE_FOR = 2 * DAY;
const SCOPES_A_SWEEP = 200;
/** Anyone can make up a chain. Those with fewest solvers are forgotten first. */
const CHAINS_KEPT = 1000;

/** Many solvers paused on one chain at once point at the chain or its indexer. One alone says nothing of the kind. */
export async function measurePausedShare(context: Context, restrictions: readonly Restriction[]): Promise<void> {
  const now = context.clock.now();
  const paused = new Map<string, number>();
  for (const { scope, pausedUntil = 0 } of restrictions.flatMap(({ scopes }) => scopes)) {
    if (now < pausedUntil) paused.set(scope, (paused.get(scope) ?? 0) + 1);
  }
  const shares = (await countActiveSolvers(context)).map(({ chain, solvers }) => {
    const here = paused.get(chain) ?? 0;
    return here > 1 ? Math.min(100, (100 * here) / solvers) : 0;
  });
  context.metrics.add('PausedShare', Math.max(0, ...shares));
}

/**
 * Exact while one read holds them all. Beyond that each sweep counts on from where the last one stopped, and the answer
 * is the last complete count. It may count twice a solver whose first order of an hour arrives meanwhile.
 */
async function countActiveSolvers(context: Context): Promise<Census['counted']> {
  const { cursor, counting = [], counted = [] } = (await getOne(context, censuses, {})) ?? {};
  const range = between(CHAIN_SCOPES, sortable(context.clock.now() - ACTIVE_FOR), sortable(FOREVER));
  const page = await scan(context, { ...range, index: 'list', cursor }, SCOPES_A_SWEEP);
  const sum = withScopes(counting, page);
  const last = page[SCOPES_A_SWEEP - 1];
  if (!last && cursor === undefined) return sum;

  const next = last ? { counted, counting: sum, cursor: sortKeyOf(last, 'list') } : { counted: sum, counting: [] };
  await transact(context, (tx) => tx.put(censuses, next));
  return next.counted;
}

function withScopes(counts: Census['counting'], keys: readonly Key[]): Census['counting'] {
  const sums = new Map(counts.map(({ chain, solvers }) => [chain, solvers]));
  for (const { sk } of keys) {
    const chain = respelled(sk.slice(SCOPE_PREFIX.length) as Chain);
    sums.set(chain, (sums.get(chain) ?? 0) + 1);
  }
  const all = [...sums].map(([chain, solvers]) => ({ chain, solvers }));
  return all.sort((a, b) => b.solvers - a.solvers).slice(0, CHAINS_KEPT);
}
