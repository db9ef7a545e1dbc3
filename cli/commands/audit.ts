import type { AuditAnswer } from '../../shared/contract/admin.ts';
import { listCommand } from '../remote/service.ts';
import { when } from '../terminal/tables.ts';

export const audit = listCommand<AuditAnswer>('/audit', {
  Time: (entry) => when(entry.at),
  Key: (entry) => entry.keyName ?? entry.keyId,
  Action: (entry) => entry.action,
  Solver: (entry) => entry.solverId,
  Note: (entry) => entry.note,
  Details: (entry) => JSON.stringify(entry.details),
});
