import { readersInUse } from '../../store/kinds/chains.ts';
import { READERS } from '../../store/kinds/readers.ts';
import { scan, within } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';

/** Keeps the item that says whether any chain has a reader in step with the readers. */
export async function noteReadersInUse(context: Context): Promise<void> {
  const isAny = (await scan(context, within(READERS), 1)).length > 0;
  await transact(context, (tx) => {
    if (!isAny) tx.delete(readersInUse, {});
    else if (!tx.get(readersInUse, {})) tx.put(readersInUse, { since: tx.now });
  });
}
