import type { Chain, ScopeKey } from '../../rules/ids.ts';
import type { Restriction } from '../../rules/selection/restriction.ts';
import { DAY } from '../../rules/time.ts';
import { type Census, censuses } from '../../store/kinds/census.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { CHAIN_SCOPES, scopeKeyOf } from '../../store/kinds/scopes.ts';
import { during, getOne, scan, sortKeyOf } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';

/** A solver is active on a chain if it has had an order there this recently. */
const ACTIVE_FOR = 2 * DAY;
const SCOPES_A_SWEEP = 200;
/** Anyone can make up a chain. Those with fewest solvers are forgotten first. */
const CHAINS_KEPT = 1000;

/** The solvers whose scope of this key is paused. */
type PausedIn = (scope: ScopeKey) => ReadonlySet<string>;

/** Many solvers paused on one chain at once point at the chain or its indexer. One alone says nothing of the kind. */
export async function measurePausedShare(context: Context, restrictions: readonly Restriction[]): Promise<void> {
  const now = context.clock.now();
  const pauses = new Map<ScopeKey, Set<string>>();
  for (const { solverId, scopes } of restrictions) {
    for (const { scope, pausedUntil = 0 } of scopes) {
      if (now < pausedUntil) pauses.set(scope, (pauses.get(scope) ?? new Set<string>()).add(solverId));
    }
  }
  const pausedIn: PausedIn = (scope) => pauses.get(scope) ?? new Set();
  const shares = (await countActiveSolvers(context, pausedIn)).map(({ chain, solvers, paused = 0 }) => {
    // Solvers that are paused on all chains are paused here too. The census says how many of them are active on this
    // chain, but it may be older than their pauses, so no more are counted than are paused now.
    const here = pausedIn(chain).size + Math.min(paused, pausedIn('solver').size);
    return here > 1 ? Math.min(100, (100 * here) / solvers) : 0;
  });
  context.metrics.add('PausedShare', Math.max(0, ...shares));
}

/**
 * Exact while one read holds them all. Beyond that each sweep counts on from where the last one stopped, and the answer
 * is the last complete count. It may count twice a solver whose first order of an hour arrives meanwhile.
 */
async function countActiveSolvers(context: Context, pausedIn: PausedIn): Promise<Census['counted']> {
  const { cursor, counting = [], counted = [] } = (await getOne(context, censuses, {})) ?? {};
  const range = during('list', CHAIN_SCOPES, context.clock.now() - ACTIVE_FOR);
  const page = await scan(context, { ...range, cursor }, SCOPES_A_SWEEP);
  const sum = withScopes(counting, page, pausedIn);
  const last = page[SCOPES_A_SWEEP - 1];
  if (!last && cursor === undefined) return sum;

  const next = last ? { counted, counting: sum, cursor: sortKeyOf(last, 'list') } : { counted: sum, counting: [] };
  await transact(context, (tx) => tx.put(censuses, next));
  return next.counted;
}

function withScopes(counts: Census['counting'], keys: readonly Key[], pausedIn: PausedIn): Census['counting'] {
  const sums = new Map(counts.map((sum) => [sum.chain, sum]));
  for (const key of keys) {
    const [chain, solverId] = [scopeKeyOf(key) as Chain, solverIdOf(key)];
    const { solvers = 0, paused = 0 } = sums.get(chain) ?? {};
    const isPaused = pausedIn('solver').has(solverId) && !pausedIn(chain).has(solverId);
    sums.set(chain, { chain, solvers: solvers + 1, paused: paused + Number(isPaused) });
  }
  return [...sums.values()].sort((a, b) => b.solvers - a.solvers).slice(0, CHAINS_KEPT);
}
