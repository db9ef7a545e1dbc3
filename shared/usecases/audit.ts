import type { AuditAnswer } from '../contract/admin.ts';
import { iso } from '../contract/time.ts';
import type { Tx } from '../store/draft.ts';
import { AUDIT, type AuditEntry, auditEntries } from '../store/kinds/audit.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../store/page.ts';
import { within } from '../store/read.ts';
import { newTimedId } from '../store/store.ts';
import type { Context } from './context.ts';

/** Who acts, and why. */
export interface Operator {
  key: { id: string; name?: string };
  note?: string;
}

/** Records an operator's action in the transaction of that action. `details` must hold no secret. */
export function audit(
  context: Context,
  tx: Tx,
  { key, note }: Operator,
  action: string,
  { solverId, ...details }: { solverId?: string } & AuditEntry['details'] = {},
): void {
  const id = newTimedId(context, tx.now);
  tx.create(auditEntries, { id, at: tx.now, keyId: key.id, keyName: key.name, action, solverId, details, note });
}

export async function listAudit(context: Context, request: PageRequest): Promise<Page<AuditAnswer>> {
  return mapPage(await getPage(context, auditEntries, within(AUDIT), request), (entry) => ({
    ...entry,
    at: iso(entry.at),
    keyName: entry.keyName ?? null,
    solverId: entry.solverId ?? null,
    note: entry.note ?? null,
  }));
}
