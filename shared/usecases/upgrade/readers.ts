import type { Chain } from '../../rules/ids.ts';
import { HOUR } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { chainProgress, sentBack } from '../../store/kinds/chains.ts';
import type { UpgradeStep } from '../../store/kinds/format.ts';
import { READERS, readers } from '../../store/kinds/readers.ts';
import { getRange, within } from '../../store/read.ts';
import { newId } from '../../store/store.ts';
import type { Context } from '../context.ts';
import type { Commit } from './step.ts';

/** An order that has been pending for longer is taken for unfunded, which blames nobody. */
const REREAD = HOUR;

/** Readers used to pass over deposits. Each goes back, so that it finds those of the orders that are pending. */
export async function rereadDeposits(context: Context, commit: Commit): Promise<UpgradeStep[]> {
  const goBack =
    ({ chain }: { chain: Chain }) =>
    (tx: Tx) => {
      const [reader, progress] = [tx.get(readers, { chain }), tx.get(chainProgress, { chain })];
      if (!reader?.place || !progress) return;
      const startAt = Math.max(reader.place.at - REREAD, progress.readFrom ?? 0);
      tx.put(readers, { ...reader, startAt, place: undefined, seen: undefined, trail: [], turn: newId(context) });
      tx.put(chainProgress, { ...progress, ...sentBack(progress, startAt, tx.now) });
    };
  await commit((await getRange(context, readers, within(READERS))).map(goBack));
  return [];
}
