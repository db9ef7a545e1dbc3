import { SECOND } from '../../rules/time.ts';
import { firstDueAt } from '../../store/drain.ts';
import { type ChainProgress, furthestRead } from '../../store/kinds/chains.ts';
import { QUEUES } from '../../store/queues.ts';
import { lagSecondsOf } from '../chains/progress.ts';
import type { Context } from '../context.ts';
import { released } from './judge.ts';

/** An order that waits for an indexer is late only once its chain has been read past it, so a stalled indexer adds no lag. */
export async function measureSweepLag(context: Context, chains: readonly ChainProgress[]): Promise<void> {
  const now = context.clock.now();
  const timed = [...QUEUES.overdue, ...QUEUES.judge].map((queue) => ({ queue, by: now }));
  const lags = [...timed, ...released(chains, now, ['indexer'])].map(async ({ queue, by }) => {
    const until = Math.min(by, now);
    return until - ((await firstDueAt(context, [queue], until)) ?? until);
  });
  context.metrics.add('SweepLag', Math.max(...(await Promise.all(lags))) / SECOND);
}

export function measureIndexerLag(context: Context, chains: readonly ChainProgress[]): void {
  const lags = chains.map((chain) => lagSecondsOf(furthestRead(chain), context.clock.now()));
  context.metrics.add('IndexerLag', Math.max(0, ...lags));
}
