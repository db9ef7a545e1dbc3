import { causeInWords } from '../../errors.ts';
import { lastSweeps } from '../../store/kinds/check.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';

/** Records that a sweep has finished. */
export const noteSweep = (context: Context, failures: readonly unknown[] = []): Promise<void> =>
  transact(context, (tx) => {
    const error = failures.length > 0 ? causeInWords(failures[0]) : undefined;
    tx.put(lastSweeps, { at: tx.now, error });
  });
