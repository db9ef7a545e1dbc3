import * as z from 'zod';
import { solverId } from '../../../shared/contract/scalars.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Account } from '../../../shared/store/kinds/accounts.ts';
import { switchSolver } from '../../../shared/usecases/access/sessions.ts';
import { Form, type FormProps } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { CONSOLE, returnPath, SWITCH_SOLVER, withQuery } from '../visit/paths.ts';
import { pathOf, type RecordVisit, type Route, readForm, type Screen, type SolverVisit } from '../visit/route.ts';

interface ChoiceProps {
  solvers: readonly Account[];
  action: string;
  verb: string;
  page?: string;
  look?: FormProps['look'];
}

export const SolverChoice = ({ solvers, action, verb, page, look }: ChoiceProps) => (
  <ul class="choices">
    {solvers.map(({ solverId, name = solverId }) => (
      <li>
        <div>
          <bdi class="strong">{name}</bdi>
          <code class="detail">{solverId}</code>
        </div>
        <Form
          action={action}
          page={page}
          look={look}
          hidden={{ solverId }}
          submit={verb}
          submitLabel={`${verb}: ${name}`}
        />
      </li>
    ))}
  </ul>
);

const switchScreen = (title: string, solvers: readonly Account[], next?: string): Screen =>
  cardScreen(
    title,
    <SolverChoice solvers={solvers} action="switch" verb="Open" page={withQuery(SWITCH_SOLVER, { next })} />,
    'Your email address signs in to every solver that has it.',
  );

export const switchSolverRoute: Route<SolverVisit> = {
  path: '/solvers',
  page: async ({ account, others }) => switchScreen('Your solvers', [...others, account]),
  actions: {
    async switch(visit) {
      await switchSolver(visit.context, visit.session, readForm(visit, z.object({ solverId })).solverId);
      return visit.exchange.redirect(returnPath(visit.query.next) ?? CONSOLE, 303);
    },
  },
};

/** A page that emails link to. They name their solver, since their reader may be signed in to another. */
export const linkedFromEmail = ({ path, page }: Route<RecordVisit>): Route<SolverVisit> => ({
  path,
  async page(visit) {
    const { query, others } = visit;
    if (query.solver === undefined || query.solver === visit.solverId) return page(visit);
    const owner = others.find((other) => other.solverId === query.solver);
    if (!owner) {
      throw new Refusal(
        404,
        'This link is for a solver that does not have your email address. Sign out, and open it again.',
      );
    }
    return switchScreen('This link is for another of your solvers', [owner], withQuery(pathOf(visit), query));
  },
});
