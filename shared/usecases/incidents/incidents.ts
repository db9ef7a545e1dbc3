import type { IncidentAnswer, IncidentRequest } from '../../contract/incidents.ts';
import { iso, isoOrNull } from '../../contract/time.ts';
import { Refusal } from '../../errors.ts';
import type { Chain } from '../../rules/ids.ts';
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
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { getOne, getUndamaged, within } from '../../store/read.ts';
import { newTimedId } from '../../store/store.ts';
import { transact } from '../../store/transact.ts';
import { audit, FILLWATCH, type Operator } from '../audit.ts';
import type { Context } from '../context.ts';
import { NotOnRecord } from '../records/not-on-record.ts';
import { requireTracked } from '../tracking.ts';

// Those in force share one item, which every miss reads.
const MOST_IN_FORCE = 500;
/** Fillwatch's own do their work within minutes, so the oldest can leave to make room. */
const MOST_HALTS_IN_FORCE = 100;

const unknown = () => new NotOnRecord('incident', 'id: there is no such incident');

const incidentView = (incident: IncidentRecord): IncidentAnswer => ({
  id: incident.id,
  chain: incident.chain ?? null,
  solverId: incident.solverId ?? null,
  from: iso(incident.from),
  to: isoOrNull(incident.to),
  note: incident.note,
  declaredBy: incident.declaredBy ?? 'operator',
  createdAt: iso(incident.createdAt),
  progress: {
    state: incident.dueAt === undefined ? 'done' : incident.review.pass === 1 ? 'applying' : 'rechecking',
    examined: incident.review.examined,
    excused: incident.review.excused,
  },
});

/** Those that can still touch an order on record, less the oldest of Fillwatch's own if there are too many. */
export function stillInForce(all: readonly IncidentInForce[], now: number): IncidentInForce[] {
  const recent = all.filter(({ to = FOREVER }) => to > now - 2 * RECORDS_KEPT);
  const halts = recent.filter(({ declaredBy }) => declaredBy === 'fillwatch').sort((a, b) => (a.id < b.id ? -1 : 1));
  return [...recent.filter(isOperators), ...halts.slice(-MOST_HALTS_IN_FORCE)];
}

const isOperators = ({ declaredBy }: IncidentInForce) => declaredBy === undefined;

/** Replaces or removes one incident among those in force. */
function putInForce(tx: Tx, id: string, incident: IncidentInForce | undefined): void {
  const others = (tx.get(incidentsInForce, {})?.incidents ?? []).filter((other) => other.id !== id);
  const inForce = stillInForce(incident ? [...others, incident] : others, tx.now);
  if (inForce.filter(isOperators).length > MOST_IN_FORCE) {
    throw new Refusal(409, `${MOST_IN_FORCE} incidents of the last 60 days are in force. Remove one first.`);
  }
  tx.put(incidentsInForce, { incidents: inForce });
}

/** From now on it excuses new misses. Sweeps apply it to those already judged. */
function declare(
  context: Context,
  tx: Tx,
  { chain, solverId, from, to, note, declaredBy }: IncidentRequest & Pick<IncidentRecord, 'declaredBy'>,
  key: Operator['key'],
): IncidentAnswer {
  const id = newTimedId(context, tx.now);
  const record = {
    id,
    chain,
    solverId,
    from,
    to,
    note,
    declaredBy,
    createdAt: tx.now,
    review: NEW_REVIEW,
    dueAt: tx.now,
  };
  tx.create(incidents, record);
  putInForce(tx, id, record);
  audit(context, tx, { key, note }, 'incident.declare', { solverId, id, chain, from: iso(from), to: isoOrNull(to) });
  return incidentView(record);
}

export const declareIncident = (
  context: Context,
  request: IncidentRequest,
  operator: Operator,
): Promise<IncidentAnswer> =>
  transact(context, (tx) => {
    if (request.solverId !== undefined) requireTracked(tx, request.solverId);
    return declare(context, tx, request, operator.key);
  });

/** Fillwatch's own incident, over the gap in the fills of a chain that had halted. */
export const declareHalt = (
  context: Context,
  tx: Tx,
  halt: { chain: Chain; from: number; to: number; note: string },
): IncidentAnswer => declare(context, tx, { ...halt, declaredBy: 'fillwatch' }, FILLWATCH);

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
    audit(context, tx, operator, 'incident.end', { solverId: record.solverId, id, to: iso(to) });
    return incidentView(ended);
  });

/** It excuses nothing more. What it has excused stays excused: undoing that would pause solvers for old misses. */
export const removeIncident = (context: Context, id: string, operator: Operator): Promise<void> =>
  transact(context, (tx) => {
    const record = tx.get(incidents, { id });
    if (!record) throw unknown();
    tx.delete(incidents, record);
    putInForce(tx, id, undefined);
    audit(context, tx, operator, 'incident.remove', { solverId: record.solverId, id });
  });

export async function readIncident(context: Context, id: string): Promise<IncidentAnswer> {
  const record = await getOne(context, incidents, { id });
  if (!record) throw unknown();
  return incidentView(record);
}

export const listIncidents = async (context: Context, request: PageRequest): Promise<Page<IncidentAnswer>> =>
  mapPage(await getPage(context, incidents, within(INCIDENTS), request), incidentView);

/** Those that have not ended yet, newest first. */
export async function listOpenIncidents(context: Context): Promise<IncidentAnswer[]> {
  const inForce = (await getUndamaged(context, incidentsInForce, [{}]))[0]?.incidents ?? [];
  const open = inForce.filter(({ to = FOREVER }) => to > context.clock.now());
  const records = await getUndamaged(context, incidents, open);
  return records.toSorted((a, b) => b.createdAt - a.createdAt).map(incidentView);
}
