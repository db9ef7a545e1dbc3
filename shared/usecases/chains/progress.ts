import type { ChainAnswer } from '../../contract/readers.ts';
import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
import { DAY, SECOND } from '../../rules/time.ts';
import { CHAINS, type ChainProgress, chainProgress } from '../../store/kinds/chains.ts';
import { PULSES, pulses } from '../../store/kinds/pulses.ts';
import { READERS, readers } from '../../store/kinds/readers.ts';
import { getPage } from '../../store/page.ts';
import { during, getRange, within } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { indexerState, readerState, UNWATCHED } from '../../views/chain-state.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';

/** Anyone can open an order to a chain that does not exist. */
const MOST_UNWATCHED = 200;

export const readChainProgress = (context: Context): Promise<ChainProgress[]> =>
  getRange(context, chainProgress, within(CHAINS));

export const lagSecondsOf = (indexedTo: number | undefined, now: number): number =>
  Math.max(0, Math.round((now - (indexedTo ?? now)) / SECOND));

/** Every chain that is read, or should be: the furthest behind first, and the unwatched last. */
export async function listChains(context: Context): Promise<ChainAnswer[]> {
  const now = context.clock.now();
  const [progresses, allReaders] = await Promise.all([
    readChainProgress(context),
    getRange(context, readers, within(READERS)),
  ]);
  // A deployment with no reader has its fills reported by the venue, and judges orders to any chain.
  const unwatched = allReaders.length > 0 ? await listUnfilled(context) : [];
  const watched = progresses.flatMap((progress) => {
    const { chain, indexedTo, reportedAt } = progress;
    if (indexedTo === undefined) return [];
    const reader = allReaders.find((one) => one.chain === chain);
    return {
      chain,
      ...(reader ? readerState(reader, progress, now) : indexerState(progress, now)),
      hasReader: reader !== undefined,
      indexedTo: iso(indexedTo),
      lagSeconds: lagSecondsOf(indexedTo, now),
      reportedAt: iso(reportedAt),
    };
  });
  const unread = { ...UNWATCHED, hasReader: false, indexedTo: null, lagSeconds: null, reportedAt: null };
  return [
    ...watched.sort((a, b) => b.lagSeconds - a.lagSeconds),
    ...unwatched.filter((chain) => !watched.some((one) => one.chain === chain)).map((chain) => ({ chain, ...unread })),
  ];
}

/** The chains that have had an overdue order in the last two days, and never a fill. */
async function listUnfilled(context: Context): Promise<Chain[]> {
  const recent = during('list', PULSES, context.clock.now() - 2 * DAY);
  const { data } = await getPage(context, pulses, recent, { limit: MOST_UNWATCHED }, (pulse) => !pulse.latestFillAt);
  return data.map(({ chain }) => chain);
}

/** Stops waiting for a chain's indexer, until it reports again. The next sweep judges the orders that were waiting. */
export const forgetChainProgress = (context: Context, chain: Chain, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    const progress = tx.get(chainProgress, { chain });
    if (progress?.indexedTo === undefined) throw new Refusal(404, 'chain: no progress has been reported for it');
    if (progress.settlers) throw new Refusal(409, 'chain: has a reader, which its orders wait for. Stop that first');
    tx.put(chainProgress, { ...progress, indexedTo: undefined });
    audit(context, tx, operator, 'chain.forget', { chain });
  });
