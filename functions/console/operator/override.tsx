import type { Child } from 'hono/jsx';
import type { ScopeKey } from '../../../shared/rules/ids.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { dryRunOf } from '../../../shared/usecases/dry-run.ts';
import { listPauses } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { standingInWords } from '../../../shared/views/standing.ts';
import { plural, someOf, whereOf } from '../../../shared/views/words.ts';
import { askFirst } from '../ui/question.tsx';
import { done, type InspectionVisit } from '../visit/route.ts';

const PAUSES_COMPARED = { limit: 200 };

interface Override {
  question: { title: string; body?: Child; submit: string };
  /** The scopes whose quotes it is meant to affect. */
  places: readonly ScopeKey[];
  /** The pause that the question itself names. */
  pauseId?: string;
  /** Does it, and returns what was done and the page to go on to. */
  apply(context: Context): Promise<{ result: string; path?: string }>;
}

/**
 * Asks before an override of one solver, and then makes it. To ask, it does a dry run. So an override that would be
 * refused is refused before the question, and the question can say how the solver will stand afterwards.
 */
export async function override(visit: InspectionVisit, { question, places, pauseId, apply }: Override) {
  const { solverId, isConfirmed } = visit;
  const context = isConfirmed ? visit.context : dryRunOf(visit.context);
  const before = await listPauses(context, solverId, PAUSES_COMPARED);
  const { result, path } = await apply(context);
  const [after, report] = await Promise.all([
    listPauses(context, solverId, PAUSES_COMPARED),
    readReliability(context, solverId),
  ]);
  const stood = new Set(before.data.filter(({ state }) => state !== 'voided').map(({ id }) => id));
  const voided = after.data.filter(({ id, state }) => state === 'voided' && stood.has(id) && id !== pauseId);
  const where = someOf([...new Set(voided.map(whereOf))]);
  const effects = [
    ...(voided.length > 0 ? [`${plural(voided.length, 'pause is', 'pauses are')} voided with it, on ${where}.`] : []),
    ...standingInWords(report, places),
  ].join(' ');
  if (isConfirmed) return done(visit, `${result} ${effects}`, path);
  const body = (
    <>
      {question.body}
      <p class="note calm">Afterwards: {effects}</p>
    </>
  );
  return askFirst(visit, { ...question, body });
}
