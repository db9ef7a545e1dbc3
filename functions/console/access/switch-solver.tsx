import * as z from 'zod';
import { solverId } from '../../../shared/contract/scalars.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Account } from '../../../shared/store/kinds/accounts.ts';
import { switchSolver } from '../../../shared/usecases/sessions.ts';
import { listSolversAt, withPause } from '../../../shared/usecases/sign-in.ts';
import { CONSOLE, pausePath, returnPath, SWITCH_SOLVER, withQuery } from '../paths.ts';
import { pauseIdOf, pausePage } from '../record/pause.tsx';
import { type Route, readForm, type Screen, type SolverVisit } from '../route.ts';
import { Form } from '../ui/form.tsx';
import { Heading } from '../ui/parts.tsx';

interface ChoiceProps {
  solvers: readonly Account[];
  action: string;
  verb: string;
  page?: string;
}

export const SolverChoice = ({ solvers, action, verb, page }: ChoiceProps) => (
  <ul class="choices">
    {solvers.map(({ solverId, name = solverId }) => (
      <li>
        <div>
          <bdi class="strong">{name}</bdi>
          <code class="detail">{solverId}</code>
        </div>
        <Form action={action} page={page} hidden={{ solverId }} submit={verb} submitLabel={`${verb}: ${name}`} />
      </li>
    ))}
  </ul>
);

const switchScreen = (title: string, solvers: readonly Account[], next?: string): Screen => ({
  title,
  body: (
    <>
      <Heading title={title}>Your email address signs in to every solver that has it.</Heading>
      <div class="card">
        <SolverChoice solvers={solvers} action="switch" verb="Open" page={withQuery(SWITCH_SOLVER, { next })} />
      </div>
    </>
  ),
});

export const switchSolverRoute: Route<SolverVisit> = {
  path: '/solvers',
  page: async ({ context, session }) => switchScreen('Your solvers', await listSolversAt(context, session.email)),
  actions: {
    async switch(visit) {
      await switchSolver(visit.context, visit.session, readForm(visit, z.object({ solverId })).solverId);
      return visit.exchange.redirect(returnPath(visit.query.next) ?? CONSOLE, 303);
    },
  },
};

/** Where a pause email leads. Its reader may be signed in to another solver with the same address. */
export const ownPauseRoute: Route<SolverVisit> = {
  path: '/pauses/:pauseId',
  page: (visit) =>
    pausePage(visit).catch(async (error) => {
      if (!(error instanceof Refusal) || error.status !== 404) throw error;
      const { context, session } = visit;
      const id = pauseIdOf(visit);
      const owners = await withPause(context, await listSolversAt(context, session.email), id);
      if (owners.length === 0) throw error;
      return switchScreen('This pause is of another of your solvers', owners, pausePath(CONSOLE, id));
    }),
};
