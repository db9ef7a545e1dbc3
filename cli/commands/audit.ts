import type { AuditAnswer } from '../../shared/contract/admin.ts';
import { adminList, type Listing } from '../remote/service.ts';
import { show } from '../terminal/output.ts';
import { table, when } from '../terminal/tables.ts';

export async function audit(options: Listing): Promise<void> {
  show(options, await adminList<AuditAnswer>(options, '/audit'), (entries) =>
    table(entries, {
      Time: (entry) => when(entry.at),
      Key: (entry) => entry.keyName ?? entry.keyId,
      Action: (entry) => entry.action,
      Solver: (entry) => entry.solverId,
      Note: (entry) => entry.note,
      Details: (entry) => JSON.stringify(entry.details),
    }),
  );
}
