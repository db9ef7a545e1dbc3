import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../errors.ts';
import type { Ledger } from '../../rules/ledger.ts';
import { RECHECK_AFTER } from '../../rules/time.ts';
import { type IncidentRecord, incidents, type Review } from '../../store/kinds/incidents.ts';
import { getStored } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { transact } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { excuseMiss, type Miss, missesNear, START } from '../incidents/misses.ts';
import { applyToEach } from '../ledger/ledger.ts';

/** Makes a pass over the misses already judged, a page at a time, and saves its place. */
export async function reviewIncident(context: Context, key: Key, deadline: number): Promise<void> {
  let incident = await getStored(context, incidents, key);
  if (incident?.dueAt === undefined || incident.dueAt > context.clock.now()) return;
  const { solverCursor, list, cursor } = incident.review;

  const { id } = incident;
  // The incident is read again, since it may have been ended meanwhile. Other incidents are left out, so that this one
  // is not credited with what they excuse.
  const excuse = (ledger: Ledger, miss: Miss) =>
    excuseMiss(
      ledger,
      miss,
      ledger.incidents().filter((other) => other.id === id),
    );
  for await (const { misses, place } of missesNear(context, incident, { solverCursor, list, cursor })) {
    const { review, dueAt }: IncidentRecord = incident;
    const excused = await excuseAll(context, misses, excuse, deadline);
    // The second pass meets again every miss that the first one left. Only those that it excuses are new.
    const examined = review.pass === 1 ? misses.length : excused;
    const isTimeUp = context.clock.elapsed() >= deadline;
    if (examined === 0 && !isTimeUp) continue;
    const counts = { examined: review.examined + examined, excused: review.excused + excused };
    incident = await save(context, incident, { ...review, ...place, ...counts }, dueAt);
    if (!incident || isTimeUp) return;
  }

  const { review } = incident;
  const dueAt = review.pass === 1 ? context.clock.now() + RECHECK_AFTER : undefined;
  await save(context, incident, { ...review, ...START, pass: review.pass + 1 }, dueAt);
}

const passAndPlaceOf = ({ pass, solverCursor, list, cursor }: Review) => [pass, solverCursor, list, cursor];

/** Saves nothing if the incident was removed, or an overlapping sweep has moved it on. */
const save = (context: Context, before: IncidentRecord, review: Review, dueAt: number | undefined) =>
  transact(context, (tx) => {
    const current = tx.get(incidents, before);
    if (current?.dueAt === undefined) return undefined;
    if (!isDeepStrictEqual(passAndPlaceOf(current.review), passAndPlaceOf(before.review))) return undefined;
    const next = { ...current, review, dueAt };
    tx.put(incidents, next);
    return next;
  });

/** Runs `excuse` on each miss, and counts those that it excused. */
export async function excuseAll(
  context: Context,
  misses: readonly Miss[],
  excuse: (ledger: Ledger, miss: Miss) => boolean,
  deadline: number,
): Promise<number> {
  let excused = 0;
  for (const result of await applyToEach(context, misses, excuse, deadline)) {
    if (result.status === 'fulfilled') excused += Number(result.value);
    // A busy table means that the page is done again. A bad item must not keep the rest from being excused.
    else if (result.reason instanceof Refusal) throw result.reason;
    else {
      context.metrics.add('SweepFailures');
      context.log.error('A miss could not be excused', { error: result.reason });
    }
  }
  return excused;
}
