import { NAMED_CHAINS } from '../../contract/chain-names.ts';
import type { Chain } from '../../rules/ids.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { getAll } from '../../store/read.ts';
import type { Context } from '../context.ts';

/** Any number is a possible chain, so a mistyped id cannot be refused. This has a warning for each that looks like one. */
export async function warnOfUnknownChains(context: Context, chains: readonly Chain[]): Promise<string[]> {
  const unnamed = chains.filter((chain) => !NAMED_CHAINS.includes(chain)).map((chain) => ({ chain }));
  const seen = await Promise.all([getAll(context, pulses, unnamed), getAll(context, chainProgress, unnamed)]);
  const known = new Set(seen.flat().map(({ chain }) => chain));
  return unnamed
    .filter(({ chain }) => !known.has(chain))
    .map(({ chain }) => `Fillwatch has no name for the chain ${chain}, and no fill or progress there. Check its id.`);
}
