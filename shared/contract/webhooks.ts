import * as z from 'zod';
import { PAUSE_REASONS } from '../rules/pause.ts';
import { instant } from './answer-fields.ts';
import { evidenceAnswer } from './answers.ts';

export const NOTICE_TYPES = [
  'paused',
  'voided',
  'trial_started',
  'trial_passed',
  'suspended',
  'restored',
  'warning',
] as const;

/** The body of a webhook. */
export const noticeBody = z.object({
  id: z.string(),
  type: z.enum(NOTICE_TYPES),
  timestamp: instant,
  data: z.object({
    solverId: z.string(),
    scope: z.enum(['solver', 'chain', 'maker']),
    chain: z.string().nullable(),
    pauseId: z.string().nullable(),
    reason: z.enum(PAUSE_REASONS).nullable(),
    endsAt: instant.nullable(),
    evidence: evidenceAnswer.nullable(),
  }),
});
export type NoticeBody = z.infer<typeof noticeBody>;

export const deliveryAnswer = noticeBody.extend({
  state: z.enum(['pending', 'delivered', 'abandoned']),
  attempts: z.number(),
  lastAttemptAt: instant.nullable(),
  nextAttemptAt: instant.nullable(),
  result: z.string().nullable().describe("the receiver's HTTP status, or why there was none"),
});
export type DeliveryAnswer = z.infer<typeof deliveryAnswer>;

export const httpUrl = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, normalize: true, error: 'must be a URL that starts with https://' }));

export const webhookRequest = z.object({ url: httpUrl });
export const webhookAnswer = z.object({ url: z.string().nullable() });
export const newWebhookAnswer = z.object({ url: z.string(), secret: z.string().describe('shown once') });
