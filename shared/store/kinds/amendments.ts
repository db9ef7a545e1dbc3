import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { era, instant } from './fields.ts';
import { voidCause } from './pauses.ts';

const amendment = z.object({
  solverId: z.string(),
  pauseId: z.string(),
  type: z.enum(['voided', 'replaced']),
  voidedBy: voidCause.optional(),
  era,
});
/** Something that became of a pause, and that its record in the history has to say. */
export type Amendment = z.infer<typeof amendment>;

const backlog = z.object({ id: z.string(), at: instant, amendments: z.array(amendment) });

export const BACKLOG_PREFIX = 'amendments#';

/** The amendments that one change had no room for in its transaction. */
export const backlogs: Kind<z.infer<typeof backlog>, { id: string }> = {
  key: keyed(`${BACKLOG_PREFIX}{id}`),
  schema: stored(backlog),
  sparse: ({ at }) => dueIn(QUEUES.backlogs, at),
};
