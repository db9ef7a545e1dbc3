import type { Chain } from '../../rules/ids.ts';
import type { ChainSignals } from '../../rules/unfilled/giving-way.ts';
import { readable } from '../../store/damage.ts';
import type { Kind } from '../../store/kind.ts';
import { chainProgress } from '../../store/kinds/chains.ts';
import { pulses } from '../../store/kinds/pulses.ts';
import { getItems } from '../../store/read.ts';
import { keyText } from '../../store/table.ts';
import type { Context } from '../context.ts';

/** The progress and the pulse of these chains, in one round trip, or in none if there are no chains. */
export async function readChainSignals(context: Context, chains: readonly Chain[]): Promise<ChainSignals> {
  const items = await getItems(
    context,
    chains.flatMap((chain) => [chainProgress.key({ chain }), pulses.key({ chain })]),
  );
  const from =
    <Value extends { chain: Chain }>(kind: Kind<Value, { chain: Chain }>) =>
    (chain: Chain) =>
      readable(context, kind, items.get(keyText(kind.key({ chain }))));
  return { progress: from(chainProgress), pulse: from(pulses) };
}
