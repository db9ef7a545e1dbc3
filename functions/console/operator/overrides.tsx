import type { PauseAnswer } from '../../../shared/contract/answers.ts';
import { endPauseByHand, excuseOrder, excuseSwap, voidPauseByHand } from '../../../shared/usecases/overrides.ts';
import { orderPage, subjectOf } from '../record/order.tsx';
import { pauseIdOf, pausePage } from '../record/pause.tsx';
import { swapPage } from '../record/swap.tsx';
import { done, type InspectionVisit, type Route } from '../route.ts';
import { Form, NoteField } from '../ui/form.tsx';
import { Card } from '../ui/parts.tsx';
import { reasonOf } from './reason.ts';

const pauseOverrides = ({ state, scope, enforced }: PauseAnswer) =>
  state !== 'voided' && (
    <div class="pair">
      {state === 'running' && (
        <Card
          title="End it now"
          about={`The counts restart${scope === 'maker' ? '' : ' and the trial begins'}.${enforced ? ' It still counts towards doubling.' : ''}`}
        >
          <Form action="end" submit="End pause" inline>
            <NoteField />
          </Form>
        </Card>
      )}
      <Card
        title="Void it"
        about="It stops if it is running, and makes no later pause longer. Its misses are not excused."
      >
        <Form action="void" submit="Void pause" inline>
          <NoteField />
        </Form>
      </Card>
    </div>
  );

const excuseForm =
  (what: string) =>
  ({ outcome, excusedBy }: { outcome: string; excusedBy: string | null }) =>
    !excusedBy &&
    ['missed', 'unfilled', 'pending'].includes(outcome) && (
      <Card
        title={`Excuse this ${what}`}
        about="It will not count against the solver. A pause left without cause is voided."
      >
        <Form action="excuse" submit={`Excuse ${what}`} inline>
          <NoteField />
        </Form>
      </Card>
    );

const pauseOf = (visit: InspectionVisit) => ({ solverId: visit.solverId, pauseId: pauseIdOf(visit) });

/** The solver's own pages of a pause, an order and a swap, each with what an operator can do about it. */
export const overrideRoutes: readonly Route<InspectionVisit>[] = [
  {
    path: '/pauses/:pauseId',
    page: (visit) => pausePage(visit, pauseOverrides),
    actions: {
      async end(visit) {
        await endPauseByHand(visit.context, pauseOf(visit), reasonOf(visit));
        return done(visit, 'ended');
      },
      async void(visit) {
        await voidPauseByHand(visit.context, pauseOf(visit), reasonOf(visit));
        return done(visit, 'voided');
      },
    },
  },
  {
    path: '/order',
    page: (visit) => orderPage(visit, excuseForm('order')),
    actions: {
      async excuse(visit) {
        await excuseOrder(visit.context, subjectOf(visit), reasonOf(visit));
        return done(visit, 'excused');
      },
    },
  },
  {
    path: '/swap',
    page: (visit) => swapPage(visit, excuseForm('swap')),
    actions: {
      async excuse(visit) {
        await excuseSwap(visit.context, subjectOf(visit), reasonOf(visit));
        return done(visit, 'excused');
      },
    },
  },
];
