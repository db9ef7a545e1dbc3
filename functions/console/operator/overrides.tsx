import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { type Chain, narrowScopes, scopeKeyFrom } from '../../../shared/rules/ids.ts';
import { excuseNamed } from '../../../shared/rules/operator/excuse.ts';
import { endPauseByHand, excuseOrder, excuseSwap, voidPauseByHand } from '../../../shared/usecases/overrides.ts';
import { readOrder, readPause, readSwap } from '../../../shared/usecases/records/records.ts';
import { whereOf } from '../../../shared/views/words.ts';
import { orderPage, subjectOf } from '../record/order.tsx';
import { pauseIdOf, pausePage } from '../record/pause.tsx';
import { swapPage } from '../record/swap.tsx';
import { capitalised } from '../ui/format.tsx';
import type { InspectionVisit, Route } from '../visit/route.ts';
import { operatorOf } from './operator.ts';
import { override } from './override.tsx';
import { ActionCard, solverInWords } from './parts.tsx';
import { incidentPath } from './paths.ts';

const EXCUSING = 'It will not count against the solver. A pause left without cause is voided.';

const PAUSE_OVERRIDES = {
  end: {
    apply: endPauseByHand,
    result: 'ended',
    effect: ({ scope, enforced }: PauseAnswer) =>
      scope === 'maker' || !enforced
        ? 'The counts restart.'
        : 'The counts restart and the trial begins. It still counts towards doubling.',
  },
  void: {
    apply: voidPauseByHand,
    result: 'voided',
    effect: () => 'It stops if it is running, and makes no later pause longer. Its misses are not excused.',
  },
};
type Verb = keyof typeof PAUSE_OVERRIDES;

const IncidentLink = ({ excusedBy }: { excusedBy?: string | null }) =>
  excusedBy && excuseNamed(excusedBy).type === 'incident' ? (
    <p>
      <a href={incidentPath(excusedBy)}>See the incident</a>
    </p>
  ) : null;

const pauseOverrides = (pause: PauseAnswer) =>
  pause.state === 'voided' ? (
    <IncidentLink excusedBy={pause.voidedBy?.excusedBy} />
  ) : (
    <div class="pair">
      {pause.state === 'running' && (
        <ActionCard
          title="End it now"
          about={PAUSE_OVERRIDES.end.effect(pause)}
          action="end"
          submit="End pause"
          inline
        />
      )}
      <ActionCard title="Void it" about={PAUSE_OVERRIDES.void.effect()} action="void" submit="Void pause" inline />
    </div>
  );

const overridePause = (verb: Verb) => async (visit: InspectionVisit) => {
  const { solverId } = visit;
  const { apply, result, effect } = PAUSE_OVERRIDES[verb];
  const [operator, pause] = [operatorOf(visit), await readPause(visit.context, solverId, pauseIdOf(visit))];
  const what = `pause of ${solverInWords(visit)} on ${whereOf(pause)}`;
  const body = <p>{effect(pause)} This cannot be undone.</p>;
  return override(visit, {
    question: { title: `${capitalised(verb)} the ${what}?`, body, submit: `${capitalised(verb)} pause` },
    places: [scopeKeyFrom(pause)],
    pauseId: pause.id,
    async apply(context) {
      await apply(context, { solverId, pauseId: pause.id }, operator);
      return { result: `The ${what} is ${result}.` };
    },
  });
};

const excuseForm =
  (what: string) =>
  ({ outcome, excusedBy }: { outcome: string; excusedBy: string | null }) =>
    excusedBy ? (
      <IncidentLink excusedBy={excusedBy} />
    ) : (
      ['missed', 'unfilled', 'pending'].includes(outcome) && (
        <ActionCard title={`Excuse this ${what}`} about={EXCUSING} action="excuse" submit={`Excuse ${what}`} inline />
      )
    );

const EXCUSABLE = { order: { read: readOrder, apply: excuseOrder }, swap: { read: readSwap, apply: excuseSwap } };

const excuse = (what: keyof typeof EXCUSABLE) => async (visit: InspectionVisit) => {
  const [operator, id] = [operatorOf(visit), subjectOf(visit)];
  // The question names this solver, so the order or swap must be its own.
  const record = await EXCUSABLE[what].read(visit.context, id, visit.solverId);
  const whose = `${what} of ${solverInWords(visit)}`;
  const body = (
    <p>
      <code>{id}</code> will not count against the solver. This cannot be undone.
    </p>
  );
  return override(visit, {
    question: { title: `Excuse this ${whose}?`, body, submit: `Excuse ${what}` },
    places: 'chains' in record ? narrowScopes(record.chains as Chain[], record.segment) : ['maker'],
    async apply(context) {
      await EXCUSABLE[what].apply(context, id, operator);
      return { result: `This ${whose} is excused.` };
    },
  });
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
