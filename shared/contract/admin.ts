import * as z from 'zod';
import type { ScopeFields } from '../rules/ids.ts';
import { DAY, SECOND } from '../rules/time.ts';
import { address } from './address.ts';
import { instant, text } from './answer-fields.ts';
import { chain } from './chain.ts';
import { optional } from './parse.ts';
import { policyInput, policyOverride } from './policy.ts';
import { ROLES } from './roles.ts';
import { email, line, note, solverId } from './scalars.ts';
import { segment } from './segment.ts';

// An operator's requests are strict: a misspelt `chain` would otherwise widen an incident or a pause to everything.

export const auditNote = optional(note).describe('for the audit log');

export const accountRequest = z.strictObject({
  name: optional(line(100)),
  email: optional(z.union([z.literal(''), email], 'must be an email address, or "" to remove it')),
  emailConfirmed: optional(z.boolean()),
  policy: optional(policyInput).describe('a partial override, replaced whole; {} removes it'),
  note: auditNote,
});
export type AccountRequest = z.output<typeof accountRequest>;

export const accountAnswer = z.object({
  solverId: z.string(),
  name: text,
  email: text,
  emailConfirmed: z.boolean(),
  policy: policyOverride,
  createdAt: instant,
});
export type AccountAnswer = z.infer<typeof accountAnswer>;

export const addressRequest = z.strictObject({ account: address, chain, note: auditNote });

export const keyRequest = z
  .strictObject({ role: z.enum(ROLES), solverId: optional(solverId), name: optional(line(100)), note: auditNote })
  .refine((key) => (key.role === 'solver') === (key.solverId !== undefined), {
    path: ['solverId'],
    error: 'is required for a solver key, and for no other',
  });

export const keyAnswer = z.object({
  id: z.string(),
  role: z.enum(ROLES),
  solverId: text,
  name: text,
  createdAt: instant,
});
export type KeyAnswer = z.infer<typeof keyAnswer>;

export const newKeyAnswer = keyAnswer.extend({ key: z.string().describe('shown once, and stored hashed') });

export const noteRequest = z.strictObject({ note });
export const noteQuery = z.object({ note: note.optional().describe('for the audit log') });

const namesOneScope = ({ chain, segment, maker }: ScopeFields) => !segment || !(chain || maker);
const ONE_SCOPE = { path: ['segment'], error: 'must be left out beside a chain or a maker' };

export const pauseRequest = z
  .strictObject({
    chain: optional(chain).describe('left out: the whole solver'),
    segment: optional(segment).describe('pause it in this segment instead'),
    maker: optional(z.boolean()).describe('suspend its streaming quotes instead'),
    seconds: z
      .int()
      .min(1)
      .max((365 * DAY) / SECOND),
    note,
  })
  .refine(({ maker, chain }) => !(maker && chain), { path: ['chain'], error: 'must be left out to suspend a maker' })
  .refine(namesOneScope, ONE_SCOPE);

export const passTrialRequest = z
  .strictObject({
    chain: optional(chain).describe("left out: the solver's own"),
    segment: optional(segment).describe("this segment's trial instead"),
    note,
  })
  .refine(namesOneScope, ONE_SCOPE);

export const shadowRequest = z.strictObject({
  enabled: z.boolean(),
  solverId: optional(solverId).describe('left out: the whole deployment'),
  note,
});

export const shadowAnswer = z.object({ enabled: z.boolean(), solvers: z.array(z.string()) });
export type ShadowAnswer = z.infer<typeof shadowAnswer>;

export const suppressionAnswer = z.object({ email: z.string(), cause: z.enum(['bounce', 'complaint']), at: instant });

export const auditAnswer = z.object({
  id: z.string(),
  at: instant,
  keyId: z.string(),
  keyName: text,
  action: z.string(),
  solverId: text,
  details: z.record(z.string(), z.unknown()),
  note: text,
});
export type AuditAnswer = z.infer<typeof auditAnswer>;
