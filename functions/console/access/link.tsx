import type { Child } from 'hono/jsx';
import * as z from 'zod';
import { solverId } from '../../../shared/contract/scalars.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Tenure } from '../../../shared/store/kinds/sign-in.ts';
import { findLink } from '../../../shared/usecases/links.ts';
import { changeEmail } from '../../../shared/usecases/settings.ts';
import { listSolversAt, signIn, withPause } from '../../../shared/usecases/sign-in.ts';
import { signUp } from '../../../shared/usecases/sign-up.ts';
import { keepSession, signedInSolver } from '../cookies.ts';
import { CONSOLE, pauseIdIn, SETTINGS, SIGN_IN, SIGN_UP } from '../paths.ts';
import { done, type Route, readForm, type Screen, type Visit } from '../route.ts';
import { Form } from '../ui/form.tsx';
import { Heading } from '../ui/parts.tsx';
import { SolverChoice } from './switch-solver.tsx';

const tokenOf = ({ query }: Visit) => query.token ?? '';

const screen = (title: string, content: Child): Screen => ({
  title,
  body: (
    <>
      <Heading title={title} />
      <div class="card">{content}</div>
    </>
  ),
});

async function signInScreen({ context }: Visit, email: string, next: string | undefined): Promise<Screen> {
  const solvers = await listSolversAt(context, email);
  if (solvers.length === 0) {
    return screen(
      'No solver has this address',
      <p>
        There is no solver with the address <strong>{email}</strong>. <a href={SIGN_UP}>Sign up</a>, or ask the venue's
        operator to add it to yours.
      </p>,
    );
  }
  const pauseId = pauseIdIn(next);
  const paused = pauseId ? await withPause(context, solvers, pauseId) : [];
  const choices = paused.length > 0 ? paused : solvers;
  return screen(
    choices.length > 1 ? 'Choose a solver' : 'Finish signing in',
    <SolverChoice solvers={choices} action="sign-in" verb="Sign in" />,
  );
}

async function changeEmailScreen(visit: Visit, email: string, from: Tenure): Promise<Screen> {
  if ((await signedInSolver(visit))?.session.solverId !== from.solverId) {
    return screen(
      'Sign in first',
      <p>
        <a href={SIGN_IN}>Sign in</a> to the solver that asked for this change, with its present address. Then open this
        link again.
      </p>,
    );
  }
  return screen(
    'Confirm the new address',
    <Form action="change-email" submit="Use this address">
      <p>
        Sign-in links and pause emails will go to <strong>{email}</strong>. Every other browser will be signed out.
      </p>
    </Form>,
  );
}

/** Mail scanners open every link, so opening one only shows a button. Pressing that uses the link up. */
export const linkRoute: Route<Visit> = {
  path: '/link',
  async page(visit) {
    const link = await findLink(visit.context, tokenOf(visit));
    if (!link) {
      return screen(
        'This link no longer works',
        <p>
          It has been used, or it has expired. Ask for a new one to <a href={SIGN_IN}>sign in</a> or, if your solver was
          never created, to <a href={SIGN_UP}>sign up</a>.
        </p>,
      );
    }
    const { email, purpose } = link;
    if (purpose.type === 'sign-in') return signInScreen(visit, email, purpose.next);
    if (purpose.type === 'change-email') return changeEmailScreen(visit, email, purpose.from);
    return screen(
      'Finish signing up',
      <Form action="sign-up" submit="Create my solver">
        <p>
          This creates the solver <bdi class="strong">{purpose.name}</bdi>, with the address <strong>{email}</strong>.
        </p>
      </Form>,
    );
  },
  actions: {
    async 'sign-in'(visit) {
      const form = readForm(visit, z.object({ solverId }));
      const { secret, next } = await signIn(visit.context, tokenOf(visit), form.solverId);
      keepSession(visit, 'solver', secret);
      return visit.exchange.redirect(next ?? CONSOLE, 303);
    },
    async 'sign-up'(visit) {
      keepSession(visit, 'solver', await signUp(visit.context, tokenOf(visit)));
      return done(visit, 'signed-up', CONSOLE);
    },
    async 'change-email'(visit) {
      const signedIn = await signedInSolver(visit);
      if (!signedIn) throw new Refusal(401, 'You are not signed in.');
      keepSession(visit, 'solver', await changeEmail(visit.context, tokenOf(visit), signedIn.session));
      return done(visit, 'email-changed', SETTINGS);
    },
  },
};
