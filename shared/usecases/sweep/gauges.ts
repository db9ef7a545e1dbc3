import type { Chain } from '../../rules/ids.ts';
import { hasPause } from '../../rules/restriction.ts';
import { skipReason } from '../../rules/selection.ts';
import { DAY, FOREVER, SECOND, sortable } from '../../rules/time.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { CHAIN_SCOPES, SCOPE_PREFIX } from '../../store/kinds/scopes.ts';
import { instantOf, QUEUES } from '../../store/queues.ts';
import { between, scan, sortKeyOf } from '../../store/read.ts';
import { chainViews } from '../chains.ts';
import type { Context } from '../context.ts';
import { readRestrictions } from '../restrictions.ts';
import { releasedBy } from './judge.ts';
import { dueEntries } from './queue.ts';

/** A solver is active on a chain if it has had an order there this recently. */
const ACTIVE_FOR = 2 * DAY;

/** When the first entry of any of these queues is due, if that is no later than `by`. */
export async function firstDueAt(
  context: Context,
  queues: readonly string[],
  by = FOREVER,
): Promise<number | undefined> {
  const firsts = await Promise.all(queues.map((queue) => dueEntries(context, { queue, by }, 1)));
  const instants = firsts.flat().map((entry) => instantOf(sortKeyOf(entry, 'sparse')));
  return instants.length > 0 ? Math.min(...instants) : undefined;
}

/** A held order's lag is how far its chain has been read past it, so a stalled indexer adds none. */
export async function measureSweepLag(context: Context, chains: readonly ChainProgress[]): Promise<void> {
  const now = context.clock.now();
  const released = chains.map(releasedBy);
  const lags = [...QUEUES.judge.map((queue) => ({ queue, by: now })), ...released].map(async ({ queue, by }) => {
    const until = Math.min(by, now);
    return until - ((await firstDueAt(context, [queue], until)) ?? until);
  });
  context.metrics.add('SweepLag', Math.max(...(await Promise.all(lags))) / SECOND);
}

export function measureIndexerLag(context: Context, chains: readonly ChainProgress[]): void {
  const lags = chainViews(chains, context.clock.now()).map((chain) => chain.lagSeconds);
  context.metrics.add('IndexerLag', Math.max(0, ...lags));
}

/** Many solvers paused on one chain at once point at the chain or its indexer. One alone says nothing of the kind. */
export async function measurePausedShare(context: Context): Promise<void> {
  const now = context.clock.now();
  const restrictions = await readRestrictions(context);
  const anyPaused = [...restrictions.values()].some((restriction) => hasPause(restriction, now));
  const range = between(CHAIN_SCOPES, sortable(now - ACTIVE_FOR), sortable(FOREVER));
  const active = anyPaused ? await scan(context, { ...range, index: 'list' }, Number.POSITIVE_INFINITY) : [];

  const chains = new Map<Chain, { active: number; paused: number }>();
  for (const key of active) {
    const chain = key.sk.slice(SCOPE_PREFIX.length) as Chain;
    const counts = chains.get(chain) ?? { active: 0, paused: 0 };
    const isPaused = skipReason(restrictions.get(solverIdOf(key)), [chain], now) === 'paused';
    chains.set(chain, { active: counts.active + 1, paused: counts.paused + Number(isPaused) });
  }
  const shares = [...chains.values()]
    .filter(({ paused }) => paused > 1)
    .map((chain) => (100 * chain.paused) / chain.active);
  context.metrics.add('PausedShare', Math.max(0, ...shares));
}
