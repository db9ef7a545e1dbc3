import type { Link, Tenure } from '../../../shared/store/kinds/sign-in.ts';
import { isCurrent } from '../../../shared/usecases/access/sessions.ts';
import { listSolversAt } from '../../../shared/usecases/access/sign-in.ts';
import { Form } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { signedInSolver } from '../visit/cookies.ts';
import { SETTINGS, SIGN_IN, SIGN_UP, SWITCH_SOLVER, solverNamedIn, withQuery } from '../visit/paths.ts';
import { pathOf, type Screen, type Visit } from '../visit/route.ts';
import { SolverChoice } from './switch-solver.tsx';

async function signInScreen({ context }: Visit, email: string, next: string | undefined): Promise<Screen> {
  const solvers = await listSolversAt(context, email);
  if (solvers.length === 0) {
    return cardScreen(
      'No solver has this address',
      <p>
        There is no solver with the address <strong>{email}</strong>. <a href={SIGN_UP}>Sign up</a>, or ask the venue's
        operator to add it to yours.
      </p>,
    );
  }
  const named = solvers.filter(({ solverId }) => solverId === solverNamedIn(next));
  const choices = named.length > 0 ? named : solvers;
  return cardScreen(
    choices.length > 1 ? 'Choose a solver' : 'Finish signing in',
    <SolverChoice solvers={choices} action="sign-in" verb="Sign in" />,
  );
}

async function signUpScreen({ context }: Visit, email: string, name: string): Promise<Screen> {
  const solvers = await listSolversAt(context, email);
  if (solvers.length === 0) {
    return cardScreen(
      'Finish signing up',
      <Form action="sign-up" submit="Create my solver">
        <p>
          This creates the solver <bdi class="strong">{name}</bdi>, with the address <strong>{email}</strong>.
        </p>
      </Form>,
    );
  }
  return cardScreen(
    'This address already has a solver',
    <>
      <Form action="sign-up" hidden={{ another: 'yes' }} submit="Create another solver">
        <p>
          This creates <bdi class="strong">{name}</bdi> as well. It gets an id of its own, and no orders until the venue
          reports them under that id.
        </p>
      </Form>
      <p class="muted">Or use the link to sign in, and create nothing.</p>
      <SolverChoice solvers={solvers} action="sign-in" verb="Sign in" look="plain" />
    </>,
  );
}

async function changeEmailScreen(visit: Visit, email: string, from: Tenure): Promise<Screen> {
  const { context } = visit;
  if (!(await isCurrent(context, from))) {
    return cardScreen(
      'This link no longer works',
      <p>
        The solver's address has changed since it was sent. Ask for a new one in <a href={SETTINGS}>Settings</a>.
      </p>,
    );
  }
  const signedIn = await signedInSolver(visit);
  if (!signedIn) {
    return cardScreen(
      'Sign in first',
      <p>
        <a href={SIGN_IN}>Sign in</a> to the solver that asked for this change, with its present address. Then open this
        link again.
      </p>,
    );
  }
  const { solverId, name = solverId } = signedIn.account;
  if (solverId !== from.solverId) {
    const own = (await listSolversAt(context, signedIn.session.email)).filter((s) => s.solverId === from.solverId);
    const switchPath = withQuery(SWITCH_SOLVER, { next: withQuery(pathOf(visit), visit.query) });
    return cardScreen(
      'This link is for another solver',
      <>
        <p>
          This browser is signed in to <bdi class="strong">{name}</bdi>, which did not ask for this change.
        </p>
        {own.length > 0 ? (
          <SolverChoice solvers={own} action="switch" verb="Switch" page={switchPath} />
        ) : (
          <p>
            <a href={SIGN_IN}>Sign in</a> to the one that did, with its present address. Then open this link again.
          </p>
        )}
      </>,
    );
  }
  return cardScreen(
    'Confirm the new address',
    <Form action="change-email" submit="Use this address">
      <p>
        Sign-in links and pause emails for <bdi class="strong">{name}</bdi> will go to <strong>{email}</strong>. Other
        browsers will be signed out of this solver. Any other solver with the present address keeps it, and stays signed
        in there.
      </p>
    </Form>,
  );
}

export function linkScreen(visit: Visit, { email, purpose }: Link): Promise<Screen> {
  switch (purpose.type) {
    case 'sign-in':
      return signInScreen(visit, email, purpose.next);
    case 'sign-up':
      return signUpScreen(visit, email, purpose.name);
    case 'change-email':
      return changeEmailScreen(visit, email, purpose.from);
  }
}

export const spentScreen = () =>
  cardScreen(
    'This link no longer works',
    <p>
      It has been used, replaced or cancelled, or it has expired. Ask for a new one to <a href={SIGN_IN}>sign in</a>, to{' '}
      <a href={SETTINGS}>change your address</a> or, if your solver was never created, to <a href={SIGN_UP}>sign up</a>.
    </p>,
  );
