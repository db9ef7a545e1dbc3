import type { SNSEvent } from 'aws-lambda';
import * as z from 'zod';
import { parse } from '../../shared/contract/parse.ts';
import { suppress } from '../../shared/usecases/access/suppressions.ts';
import type { Context } from '../../shared/usecases/context.ts';
import { lambdaHandler } from './handler.ts';

const sesEvent = z.object({
  mail: z.object({ destination: z.array(z.string()) }),
  bounce: z.object({ bounceType: z.string() }).optional(),
  complaint: z.object({ complaintFeedbackType: z.string().nullish() }).optional(),
});

/** SES reports bounces and complaints here, through SNS. */
export const handler = lambdaHandler((context) => async ({ Records }: SNSEvent) => {
  for (const { Sns } of Records) {
    // When a destination is set up, SES tries the topic with a sentence of plain text.
    if (Sns.Message.startsWith('{')) await noteFeedback(context, parse(sesEvent, JSON.parse(Sns.Message), 'event'));
  }
});

async function noteFeedback(context: Context, { mail, bounce, complaint }: z.infer<typeof sesEvent>): Promise<void> {
  const isHardBounce = bounce?.bounceType === 'Permanent';
  const isComplaint = complaint !== undefined && complaint.complaintFeedbackType !== 'not-spam';
  if (!isHardBounce && !isComplaint) return;
  const cause = isHardBounce ? 'bounce' : 'complaint';
  // Each email has one recipient. The report's own list may name the address that it was forwarded to instead.
  for (const email of mail.destination) {
    await suppress(context, email, cause);
    context.log.warn('Mail to an address is stopped', { email, cause });
  }
}
