import * as z from 'zod';
import { keyed } from '../key-pattern.ts';
import type { Kind } from '../kind.ts';
import { dueIn, QUEUES } from '../queues.ts';
import { stored } from '../stored.ts';
import { withTodaysSpellings } from '../upgrades.ts';
import { chain, count, instant } from './fields.ts';

const incident = z.object({
  id: z.string(),
  chain: chain.optional(),
  solverId: z.string().optional(),
  from: instant,
  to: instant.optional(),
});
export type IncidentInForce = z.infer<typeof incident>;

/** The incidents that can still excuse something, in one item, so that a decision reads them with one key. */
export const incidentsInForce: Kind<{ incidents: readonly IncidentInForce[] }, object> = {
  key: keyed('incidents-in-force'),
  schema: stored(z.object({ incidents: z.array(incident) })),
  upgrades: [withTodaysSpellings],
};

const review = z.object({
  pass: count,
  /** Where it stands: after this solver in the list of solvers, in this list of that solver's, after this entry. */
  solverCursor: z.string().optional(),
  list: z.enum(['orders', 'swaps']),
  cursor: z.string().optional(),
  examined: count,
  excused: count,
});
export type Review = z.infer<typeof review>;
export const NEW_REVIEW: Review = { pass: 1, list: 'orders', examined: 0, excused: 0 };

const record = incident.extend({
  /** Absent: an operator. */
  declaredBy: z.literal('fillwatch').optional(),
  note: z.string(),
  createdAt: instant,
  review,
  dueAt: instant.optional(),
});
export type IncidentRecord = z.infer<typeof record>;

export const INCIDENTS = 'incidents';

/** Ids sort by time. */
export const incidents: Kind<IncidentRecord, { id: string }> = {
  key: keyed(INCIDENTS, '{id}'),
  schema: stored(record),
  upgrades: [withTodaysSpellings],
  sparse: ({ dueAt }) => dueIn(QUEUES.incidents, dueAt),
};
