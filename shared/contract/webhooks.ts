import * as z from 'zod';
import { SCOPE_KINDS } from '../rules/ids.ts';
import { PAUSE_REASONS } from '../rules/pauses/pause.ts';
import { instant } from './answer-fields.ts';
import { noticeType } from './notice-types.ts';
import { optional } from './parse.ts';
import { enforced, evidenceAnswer } from './pause-answers.ts';
import { note } from './scalars.ts';

const words = z.array(z.string());
const scope = z.enum(SCOPE_KINDS);

/** The body of a webhook, unless its format is `text`. */
export const noticeBody = z.object({
  id: z.string(),
  type: noticeType,
  timestamp: instant,
  text: z.string().describe('one plain sentence, for a chat tool to show'),
  data: z.object({
    solverId: z.string().nullable().describe('null if the venue is told of something that concerns no one solver'),
    scope: scope.nullable(),
    chain: z.string().nullable(),
    segment: z.string().nullable(),
    pauseId: z.string().nullable(),
    reason: z.enum(PAUSE_REASONS).nullable(),
    endsAt: instant.nullable(),
    evidence: evidenceAnswer.nullable(),
    enforced: enforced.optional().describe('to the venue: false in shadow mode'),
    orders: z.number().optional().describe('`gives_way`: the length of the streak'),
    until: instant.optional().describe('`gives_way`: when the solver is next tried, unless it fills an order on time'),
    from: instant.optional().describe("a blackout's start"),
    to: instant.optional().describe("a blackout's end, as far as it is known"),
    witnesses: words.optional().describe('the solvers whose overdue orders show a blackout'),
    indexedTo: instant.optional().describe('how far a chain has been read'),
    changes: words.optional().describe('`policy_changed`: the settings that differ'),
    ignored: words.optional().describe('`policy_changed`: the layers that no longer fit after a deployment'),
  }),
});
export type AnyNoticeBody = z.infer<typeof noticeBody>;

export const deliveryAnswer = noticeBody.extend({
  state: z.enum(['pending', 'delivered', 'abandoned']),
  attempts: z.number(),
  lastAttemptAt: instant.nullable(),
  nextAttemptAt: instant.nullable(),
  result: z.string().nullable().describe("the receiver's HTTP status, or why there was none"),
});
export type AnyDelivery = z.infer<typeof deliveryAnswer>;

/** A solver's notices are always about that solver. */
type OfSolver = { data: { solverId: string; scope: z.infer<typeof scope> } };
export type NoticeBody = AnyNoticeBody & OfSolver;
export type DeliveryAnswer = AnyDelivery & OfSolver;

export const httpUrl = z
  .string()
  .trim()
  .max(2000)
  .pipe(z.url({ protocol: /^https?$/, normalize: true, error: 'must be a URL that starts with https://' }));

export const WEBHOOK_FORMATS = ['full', 'text'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];
const format = z.enum(WEBHOOK_FORMATS, 'must be "full" or "text"');
const FORMAT_MEANS = '`full`, the default, sends the whole notice. `text` sends `{text}` alone, for a chat tool';

export const webhookRequest = z.object({
  url: httpUrl,
  format: optional(format).describe(FORMAT_MEANS),
  note: optional(note).describe("an operator's, for the audit log"),
});
export const webhookAnswer = z.object({
  url: z.string().nullable(),
  format: format.optional().describe(FORMAT_MEANS),
  state: z
    .enum(['untried', 'working', 'failing', 'disabled'])
    .optional()
    .describe('of this URL, by its latest attempt'),
  lastAttemptAt: instant.optional(),
  lastResult: z.string().optional().describe("the receiver's HTTP status, or why there was none"),
  failingSince: instant.optional(),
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
