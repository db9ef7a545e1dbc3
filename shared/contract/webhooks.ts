import * as z from 'zod';
import { PAUSE_REASONS } from '../rules/pauses/pause.ts';
import { instant } from './answer-fields.ts';
import { evidenceAnswer } from './pause-answers.ts';

export const NOTICE_TYPES = [
  'paused',
  'voided',
  'trial_started',
  'trial_passed',
  'suspended',
  'restored',
  'warning',
] as const;

/** Besides the changes, a solver can ask for a test. */
export const noticeType = z.enum([...NOTICE_TYPES, 'test']);

/** The body of a webhook. */
export const noticeBody = z.object({
  id: z.string(),
  type: noticeType,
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
export const webhookAnswer = z.object({
  url: z.string().nullable(),
  disabledAt: instant.optional().describe('when it answered 410; set it again, or pass a test, to get notices again'),
});
export type WebhookAnswer = z.infer<typeof webhookAnswer>;
export const newWebhookAnswer = z.object({ url: z.string(), secret: z.string().describe('shown once') });

export const testAnswer = z.object({
  id: z.string().describe('the `webhook-id` that was sent'),
  delivered: z.boolean(),
  result: z.string().describe("the receiver's HTTP status, or why there was none"),
});
export type TestAnswer = z.infer<typeof testAnswer>;
