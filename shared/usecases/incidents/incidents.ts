import type { IncidentAnswer, IncidentRequest, IncidentSpan } from '../../contract/incidents.ts';
import { iso, isoOrNull } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import { excuses } from '../../rules/operator/incident.ts';
import { FOREVER, RECORDS_KEPT } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import {
  INCIDENTS,
  type IncidentInForce,
  type IncidentRecord,
  incidents,
  incidentsInForce,
  NEW_REVIEW,
} from '../../store/kinds/incidents.ts';
import { excusesOf } from '../../store/kinds/orders.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { getAll, getOne, within } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { audit, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { countExcused } from '../records/excuses.ts';
import { NotOnRecord } from '../records/not-on-record.ts';
import { requireTracked } from '../tracking.ts';

// Those in force share one item, which every miss reads.
const MOST_IN_FORCE = 500;

const unknown = () => new NotOnRecord('incident', 'id: there is no such incident');

const incidentView = (incident: IncidentRecord, now: number, excused = 0): IncidentAnswer => ({
  id: incident.id,
  chain: incident.chain ?? null,
  solverId: incident.solverId ?? null,
  from: iso(incident.from),
  to: isoOrNull(incident.to),
  note: incident.note,
  declaredBy: incident.declaredBy ?? 'operator',
  createdAt: iso(incident.createdAt),
  state: now < incident.from ? 'upcoming' : now < (incident.to ?? FOREVER) ? 'open' : 'ended',
  // Excused orders expire and leave the index, so the count that the review stored is used once it is the larger.
  excused: Math.max(excused, incident.review.excused),
  progress: {
    state: incident.dueAt === undefined ? 'done' : incident.review.pass === 1 ? 'applying' : 'rechecking',
    examined: incident.review.examined,
    excused: incident.review.excused,
  },
});

const countedView = async (context: Context, incident: IncidentRecord) =>
  incidentView(
    incident,
    context.clock.now(),
    await countExcused(context, excusesOf({ type: 'incident', id: incident.id })),
  );

/** The audit log says which incident it was, even once that is removed. */
const inAudit = ({ solverId, id, chain, from, to }: IncidentRecord) => ({
  solverId,
  id,
  chain,
  from: iso(from),
  to: isoOrNull(to),
});

/** Those that can still touch an order on record. */
export const stillInForce = (all: readonly IncidentInForce[], now: number): IncidentInForce[] =>
  all.filter(({ to = FOREVER }) => to > now - 2 * RECORDS_KEPT);

/** Replaces or removes one incident among those in force. */
function putInForce(tx: Tx, id: string, incident: IncidentInForce | undefined): void {
  const others = (tx.get(incidentsInForce, {})?.incidents ?? []).filter((other) => other.id !== id);
  const inForce = stillInForce(incident ? [...others, incident] : others, tx.now);
  if (incident && inForce.length > MOST_IN_FORCE) {
    throw new Refusal(409, `${MOST_IN_FORCE} incidents of the last 60 days are in force. Remove one first.`);
  }
  tx.put(incidentsInForce, { incidents: inForce });
}

/** From now on it excuses new misses. Sweeps apply it to those already judged. */
export const declareIncident = (
  context: Context,
  { chain, solverId, from, to, note }: IncidentRequest,
  { key }: Operator,
): Promise<IncidentAnswer> =>
  transact(context, (tx) => {
    if (solverId !== undefined) requireTracked(tx, solverId);
    const id = newTimedId(context, tx.now);
    const record = { id, chain, solverId, from, to, note, createdAt: tx.now, review: NEW_REVIEW, dueAt: tx.now };
    tx.create(incidents, record);
    putInForce(tx, id, record);
    audit(context, tx, { key, note }, 'incident.declare', inAudit(record));
    return incidentView(record, tx.now);
  });

/** Closes an incident, or brings its end forward. What it has excused stays excused. */
export const endIncident = (
  context: Context,
  id: string,
  at: number | undefined,
  operator: Operator,
): Promise<IncidentAnswer> =>
  transact(context, (tx) => {
    const record = tx.get(incidents, { id });
    if (!record) throw unknown();
    const to = at ?? tx.now;
    if (to < record.from) throw new Refusal(400, `to: is before the incident's start; remove the incident instead`);
    if (to > (record.to ?? to))
      throw new Refusal(409, `It already ends earlier, at ${isoOrNull(record.to)}. To extend it, declare another.`);
    const ended = { ...record, to };
    tx.put(incidents, ended);
    putInForce(tx, id, ended);
    audit(context, tx, operator, 'incident.end', inAudit(ended));
    return ended;
  }).then((ended) => countedView(context, ended));

/** It excuses nothing more. What it has excused stays excused: undoing that would pause solvers for old misses. */
export const removeIncident = (context: Context, id: string, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    const record = tx.get(incidents, { id });
    if (!record) throw unknown();
    tx.delete(incidents, record);
    putInForce(tx, id, undefined);
    audit(context, tx, operator, 'incident.remove', inAudit(record));
  });

export async function readIncident(context: Context, id: string): Promise<IncidentAnswer> {
  const record = await getOne(context, incidents, { id });
  if (!record) throw unknown();
  return countedView(context, record);
}

export async function listIncidents(context: Context, request: PageRequest): Promise<Page<IncidentAnswer>> {
  const page = await getPage(context, incidents, within(INCIDENTS), request);
  return { ...page, data: await Promise.all(page.data.map((record) => countedView(context, record))) };
}

const readInForce = async (context: Context) => (await getAll(context, incidentsInForce, [{}]))[0]?.incidents ?? [];

/** Those that have begun and not ended, newest first. */
export async function listOpenIncidents(context: Context): Promise<IncidentAnswer[]> {
  const now = context.clock.now();
  const open = (await readInForce(context)).filter(({ from, to = FOREVER }) => from <= now && now < to);
  const records = (await getAll(context, incidents, open)).toSorted((a, b) => b.createdAt - a.createdAt);
  return Promise.all(records.map((record) => countedView(context, record)));
}

/** The incidents that excuse the same solvers on the same chains, for some or all of a span. One with no end is taken up to now. */
export async function listOverlapping(context: Context, span: IncidentSpan): Promise<IncidentInForce[]> {
  const { solverId = '', chain, from, to = Math.max(from, context.clock.now()) } = span;
  const exposure = { solverId, chains: chain ? [chain] : [], from, to };
  return (await readInForce(context)).filter((other) => excuses(other, exposure));
}
