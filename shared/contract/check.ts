import * as z from 'zod';
import { instant } from './answer-fields.ts';
import { email } from './scalars.ts';

const finding = z.object({
  name: z
    .enum([
      'table',
      'sweep',
      'damage',
      'exclusions',
      'blackout',
      'chain',
      'policy',
      'webhook',
      'incident',
      'shadow',
      'sign-up',
      'mail',
      'timer',
    ])
    .describe('what was looked at; several findings may share it'),
  state: z.enum(['ok', 'warning', 'failed']),
  title: z.string().describe('the finding in two or three words'),
  message: z.string().describe('the cause and the remedy'),
  subject: z.string().optional().describe('the id of the chain, solver or incident that it is about'),
  advisory: z.literal(true).optional().describe('a warning of something that may be as you want it'),
});
export type Finding = z.infer<typeof finding>;

export const checkAnswer = z.object({ checks: z.array(finding) });
export type CheckAnswer = z.infer<typeof checkAnswer>;

export const probeRequest = z.strictObject({ email });

export const probeAnswer = checkAnswer.extend({
  id: z.string(),
  askedAt: instant,
  waitsFor: z.enum(['sweep', 'timer']).nullable().describe('null once `checks` is complete'),
});
export type ProbeAnswer = z.infer<typeof probeAnswer>;
