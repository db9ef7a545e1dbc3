import type { ChainAnswer } from '../../contract/readers.ts';
import type { Blackout } from '../../rules/unfilled/blackout.ts';
import { PULSES, pulses } from '../../store/kinds/pulses.ts';
import { getPage } from '../../store/page.ts';
import { inIndex } from '../../store/read.ts';
import { listBlackouts } from '../blackouts.ts';
import type { Context } from '../context.ts';
import { listChains } from './progress.ts';

/** Anyone can make up a chain, so of those that nobody reads only the ones with the latest news are listed. */
const MOST_ACTIVE = 200;

export interface ChainSummary {
  chain: string;
  /** Absent if the venue reports its fills, and no progress. */
  progress?: ChainAnswer;
  blackout?: Blackout;
  latestFillAt?: number;
}

/** Every chain that is in a blackout, is read, or has had a fill or an overdue order, in that order. */
export async function summariseChains(context: Context): Promise<ChainSummary[]> {
  const [blackouts, read, active] = await Promise.all([
    listBlackouts(context),
    listChains(context),
    getPage(context, pulses, inIndex('list', PULSES), { limit: MOST_ACTIVE }),
  ]);
  const parts: ChainSummary[] = [
    ...blackouts.map((blackout) => ({ chain: blackout.chain, blackout })),
    ...read.map((progress) => ({ chain: progress.chain, progress })),
    ...active.data.map(({ chain, latestFillAt }) => ({ chain, latestFillAt })),
  ];
  const chains = new Map<string, ChainSummary>();
  for (const part of parts) chains.set(part.chain, { ...chains.get(part.chain), ...part });
  return [...chains.values()];
}
