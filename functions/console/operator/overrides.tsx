import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { isIncidentId } from '../../../shared/rules/operator/incident.ts';
import { endPauseByHand, excuseOrder, excuseSwap, voidPauseByHand } from '../../../shared/usecases/overrides.ts';
import { readOrder, readPause, readSwap } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { someOf, whereOf } from '../../../shared/views/words.ts';
import { orderPage, subjectOf } from '../record/order.tsx';
import { pauseIdOf, pausePage } from '../record/pause.tsx';
import { pausesBesides } from '../record/standing.tsx';
import { swapPage } from '../record/swap.tsx';
import { Form, NoteField } from '../ui/form.tsx';
import { capitalised } from '../ui/format.tsx';
import { Card } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { done, type InspectionVisit, type Route } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { solverInWords } from './parts.tsx';
import { incidentPath } from './paths.ts';

const EXCUSING = 'It will not count against the solver. A pause left without cause is voided.';

const PAUSE_OVERRIDES = {
  end: {
    apply: endPauseByHand,
    result: 'ended',
    effect: ({ scope, enforced }: PauseAnswer) =>
      `The counts restart${scope === 'maker' ? '' : ' and the trial begins'}.${enforced ? ' It still counts towards doubling.' : ''}`,
  },
  void: {
    apply: voidPauseByHand,
    result: 'voided',
    effect: ({ scope, state }: PauseAnswer) =>
      state === 'running' || scope === 'maker'
        ? 'It stops if it is running, and makes no later pause longer. Its misses are not excused.'
        : 'It makes no later pause longer, and its misses are not excused. Its trial, and a pause for failing that, may go with it.',
  },
};
type Verb = keyof typeof PAUSE_OVERRIDES;

const PauseOverride = ({ verb, title, pause }: { verb: Verb; title: string; pause: PauseAnswer }) => (
  <Card title={title} about={PAUSE_OVERRIDES[verb].effect(pause)}>
    <Form action={verb} submit={`${capitalised(verb)} pause`} inline>
      <NoteField />
    </Form>
  </Card>
);

const IncidentLink = ({ excusedBy }: { excusedBy?: string | null }) =>
  excusedBy && isIncidentId(excusedBy) ? (
    <p>
      <a href={incidentPath(excusedBy)}>See the incident</a>
    </p>
  ) : null;

const pauseOverrides = (pause: PauseAnswer) =>
  pause.state === 'voided' ? (
    <IncidentLink excusedBy={pause.voidedBy?.excusedBy} />
  ) : (
    <div class="pair">
      {pause.state === 'running' && <PauseOverride verb="end" title="End it now" pause={pause} />}
      <PauseOverride verb="void" title="Void it" pause={pause} />
    </div>
  );

/** Lifting one pause may release nothing: another may be running on that chain, or on all chains. */
async function stillBinding({ context, solverId }: InspectionVisit, lifted: PauseAnswer): Promise<string | undefined> {
  const others = pausesBesides(lifted, await readReliability(context, solverId));
  if (others.length === 0) return undefined;
  return `It is still paused on ${someOf(others.map(whereOf))}, so its quotes there are still skipped.`;
}

const overridePause = (verb: Verb) => async (visit: InspectionVisit) => {
  const { context, solverId } = visit;
  const { apply, result, effect } = PAUSE_OVERRIDES[verb];
  const [operator, pause] = [operatorOf(visit), await readPause(context, solverId, pauseIdOf(visit))];
  const what = `pause of ${solverInWords(visit)} on ${whereOf(pause)}`;
  if (!visit.isConfirmed) {
    const warning = await stillBinding(visit, pause);
    const body = (
      <>
        <p>{effect(pause)} This cannot be undone.</p>
        {warning && <p class="note warn">{warning}</p>}
      </>
    );
    return askFirst(visit, { title: `${capitalised(verb)} the ${what}?`, body, submit: `${capitalised(verb)} pause` });
  }
  await apply(context, { solverId, pauseId: pause.id }, operator);
  return done(visit, [`The ${what} is ${result}.`, await stillBinding(visit, pause)].join(' ').trim());
};

const excuseForm =
  (what: string) =>
  ({ outcome, excusedBy }: { outcome: string; excusedBy: string | null }) =>
    excusedBy ? (
      <IncidentLink excusedBy={excusedBy} />
    ) : (
      ['missed', 'unfilled', 'pending'].includes(outcome) && (
        <Card title={`Excuse this ${what}`} about={EXCUSING}>
          <Form action="excuse" submit={`Excuse ${what}`} inline>
            <NoteField />
          </Form>
        </Card>
      )
    );

const EXCUSABLE = { order: { read: readOrder, apply: excuseOrder }, swap: { read: readSwap, apply: excuseSwap } };

const excuse = (what: keyof typeof EXCUSABLE) => async (visit: InspectionVisit) => {
  const [operator, id] = [operatorOf(visit), subjectOf(visit)];
  // The question names this solver, so the order or swap must be its own.
  await EXCUSABLE[what].read(visit.context, id, visit.solverId);
  if (!visit.isConfirmed) {
    const body = (
      <>
        <code>{id}</code>
        <p>{EXCUSING} This cannot be undone.</p>
      </>
    );
    return askFirst(visit, {
      title: `Excuse this ${what} of ${solverInWords(visit)}?`,
      body,
      submit: `Excuse ${what}`,
    });
  }
  await EXCUSABLE[what].apply(visit.context, id, operator);
  return done(visit, `This ${what} of ${solverInWords(visit)} is excused.`);
};

/** The solver's own pages of a pause, an order and a swap, each with what an operator can do about it. */
export const overrideRoutes: readonly Route<InspectionVisit>[] = [
  {
    path: '/pauses/:pauseId',
    page: (visit) => pausePage(visit, pauseOverrides),
    actions: { end: overridePause('end'), void: overridePause('void') },
  },
  { path: '/order', page: (visit) => orderPage(visit, excuseForm('order')), actions: { excuse: excuse('order') } },
  { path: '/swap', page: (visit) => swapPage(visit, excuseForm('swap')), actions: { excuse: excuse('swap') } },
];
