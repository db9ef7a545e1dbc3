import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { stored } from '../stored.ts';
import { instant } from './fields.ts';

const auditEntry = z.object({
  /** Sorts by time. */
  id: z.string(),
  at: instant,
  keyId: z.string(),
  keyName: z.string().optional(),
  action: z.string(),
  solverId: z.string().optional(),
  details: z.record(z.string(), z.unknown()),
  note: z.string().optional(),
});
export type AuditEntry = z.infer<typeof auditEntry>;

export const AUDIT = 'audit';

export const auditEntries: Kind<AuditEntry, { id: string }> = {
  key: keyed(AUDIT, '{id}'),
  schema: stored(auditEntry),
  whenDamaged: { failsTheRest: true },
};
