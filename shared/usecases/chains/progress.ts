import type { ChainAnswer } from '../../contract/admin.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import { SECOND } from '../../rules/time.ts';
import { CHAINS, type ChainProgress, chainProgress } from '../../store/kinds/chains.ts';
import { getReadable, within } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { progressSpellings } from '../ledger/spellings.ts';

export const readChainProgress = (context: Context): Promise<ChainProgress[]> =>
  getReadable(context, chainProgress, within(CHAINS));

export const chainViews = (chains: readonly ChainProgress[], now: number): ChainAnswer[] =>
  chains.flatMap(({ chain, indexedTo, reportedAt }) => {
    if (indexedTo === undefined) return [];
    const lagSeconds = Math.max(0, Math.round((now - indexedTo) / SECOND));
    return { chain, indexedTo: iso(indexedTo), lagSeconds, reportedAt: iso(reportedAt) };
  });

/** How far each chain's indexer has read. */
export const listChains = async (context: Context): Promise<ChainAnswer[]> =>
  chainViews(await readChainProgress(context), context.clock.now());

/** Stops waiting for a chain's indexer, until it reports again. The next sweep judges the orders that it held. */
export const forgetChainProgress = (context: Context, chain: Chain, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    const reported = progressSpellings(tx, chain)
      .flatMap((spelling) => tx.get(chainProgress, { chain: spelling }) ?? [])
      .filter(({ indexedTo }) => indexedTo !== undefined);
    if (reported.length === 0) throw new Refusal(404, 'chain: no progress has been reported for it');
    for (const progress of reported) {
      if (progress.settlers) throw new Refusal(409, 'chain: has a reader, which its orders wait for. Stop that first');
      tx.put(chainProgress, { ...progress, indexedTo: undefined });
    }
    audit(context, tx, operator, 'chain.forget', { chain });
  });
