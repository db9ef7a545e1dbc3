import * as z from 'zod';
import { auditNote } from './admin.ts';
import { instant, text } from './answer-fields.ts';
import { chain } from './chain.ts';
import { optional } from './parse.ts';
import { scopeFields } from './pause-answers.ts';
import { note, solverId } from './scalars.ts';
import { time } from './time.ts';

const incidentSpan = z
  .strictObject({ chain: optional(chain), solverId: optional(solverId), from: time, to: optional(time) })
  .refine(({ from, to = from }) => to >= from, { path: ['to'], error: 'must not be before from' });
export type IncidentSpan = z.output<typeof incidentSpan>;

export const incidentRequest = incidentSpan.safeExtend({ note });
export type IncidentRequest = z.output<typeof incidentRequest>;

export const incidentPreviewRequest = incidentSpan.safeExtend({ note: optional(note).describe('ignored') });

export const incidentPreview = z.object({
  misses: z.number().describe('missed orders and unfilled swaps, already judged, that it would excuse'),
  solvers: z.number().describe('the solvers whose they are'),
  pauses: z.number().describe('pauses and suspensions that it would void'),
  waiting: z.number().describe('pending orders that it would excuse if they are missed; there may be more'),
  warnings: z.array(z.string()).describe('signs of a mistake, and incidents that already cover it'),
  complete: z.boolean().describe('false if there was too much to look at, and the real numbers may be higher'),
  affected: z
    .array(
      z.object({
        solverId: z.string(),
        misses: z.number(),
        pauses: z.array(z.object({ id: z.string(), ...scopeFields, running: z.boolean() })).describe('up to 20'),
      }),
    )
    .describe('the 50 solvers most affected'),
});
export type IncidentPreview = z.infer<typeof incidentPreview>;

export const endIncidentRequest = z.strictObject({ to: optional(time).describe('now, if left out'), note: auditNote });

export const incidentAnswer = z.object({
  id: z.string(),
  chain: text,
  solverId: text,
  from: instant,
  to: instant.nullable(),
  note: z.string(),
  declaredBy: z.enum(['operator', 'fillwatch']).describe('only Fillwatch 0.2.0 declared incidents by itself'),
  createdAt: instant,
  state: z.enum(['upcoming', 'open', 'ended']),
  excused: z.number().describe('orders and swaps that it has excused, judged earlier or since; counted up to 10,000'),
  progress: z
    .object({
      state: z.enum(['applying', 'rechecking', 'done']),
      examined: z.number().describe('misses looked at, each counted once'),
      excused: z.number().describe('misses already judged that it has excused'),
    })
    .describe('how far sweeps have applied it to the misses that were judged before it'),
});
export type IncidentAnswer = z.infer<typeof incidentAnswer>;
