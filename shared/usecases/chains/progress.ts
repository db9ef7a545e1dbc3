import type { ChainAnswer } from '../../contract/readers.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import { SECOND } from '../../rules/time.ts';
import { CHAINS, type ChainProgress, chainProgress, UNWATCHED_CHAINS, unwatchedChains } from '../../store/kinds/chains.ts';
import { READERS, readers } from '../../store/kinds/readers.ts';
import { getPage } from '../../store/page.ts';
import { indexerState, readerState, UNWATCHED } from '../../views/chain-state.ts';
import { getReadable, within } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { progressSpellings } from '../ledger/spellings.ts';

/** Anyone can open an order to a chain that does not exist. */
const MOST_UNWATCHED = 200;

export const readChainProgress = (context: Context): Promise<ChainProgress[]> =>
  getReadable(context, chainProgress, within(CHAINS));

export const lagSecondsOf = ({ indexedTo }: ChainProgress, now: number): number =>
  Math.max(0, Math.round((now - (indexedTo ?? now)) / SECOND));

/** Every chain that is read, or should be: the furthest behind first, and the unwatched last. */
export async function listChains(context: Context): Promise<ChainAnswer[]> {
  const now = context.clock.now();
  const [progresses, allReaders, unwatched] = await Promise.all([
    readChainProgress(context),
    getReadable(context, readers, within(READERS)),
    listUnwatched(context),
  ]);
  const watched = progresses.flatMap((progress) => {
    const { chain, indexedTo, reportedAt } = progress;
    if (indexedTo === undefined) return [];
    const reader = allReaders.find((one) => one.chain === chain);
    return {
      chain,
      ...(reader ? readerState(reader, now) : indexerState(indexedTo, reportedAt, now)),
      hasReader: reader !== undefined,
      indexedTo: iso(indexedTo),
      lagSeconds: lagSecondsOf(progress, now),
      reportedAt: iso(reportedAt),
    };
  });
  const unread = { ...UNWATCHED, hasReader: false, indexedTo: null, lagSeconds: null, reportedAt: null };
  return [
    ...watched.sort((a, b) => b.lagSeconds - a.lagSeconds),
    ...unwatched.filter((chain) => !watched.some((one) => one.chain === chain)).map((chain) => ({ chain, ...unread })),
  ];
}

async function listUnwatched(context: Context): Promise<Chain[]> {
  const { data } = await getPage(context, unwatchedChains, within(UNWATCHED_CHAINS), { limit: MOST_UNWATCHED });
  return data.map(({ chain }) => chain);
}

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
