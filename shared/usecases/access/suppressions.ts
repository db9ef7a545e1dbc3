import { iso } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { SUPPRESSIONS, type Suppression, suppressions } from '../../store/kinds/mail.ts';
import { getPage, mapPage, type PageRequest } from '../../store/page.ts';
import { getOne, inIndex } from '../../store/read.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';

/** After a hard bounce or a complaint, an address gets no more mail of any kind. */
export const suppress = (context: Context, email: string, cause: Suppression['cause']): Promise<void> =>
  transact(context, (tx) => tx.put(suppressions, { email, cause, at: tx.now }));

export const isSuppressed = async (context: Context, email: string): Promise<boolean> =>
  (await getOne(context, suppressions, { email })) !== undefined;

export const liftSuppression = (context: Context, email: string, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    if (!tx.get(suppressions, { email })) throw new Refusal(404, 'email: mail to this address is not stopped');
    tx.delete(suppressions, { email });
    audit(context, tx, operator, 'suppression.lift', { email });
  });

export const listSuppressions = async (context: Context, request: PageRequest) =>
  mapPage(await getPage(context, suppressions, inIndex('list', SUPPRESSIONS), request), (entry) => ({
    ...entry,
    at: iso(entry.at),
  }));
