import * as z from 'zod';
import { email, line } from '../../../shared/contract/scalars.ts';
import { SIGN_IN_PATH } from '../../../shared/deployment.ts';
import { LINK_LIFETIME } from '../../../shared/usecases/access/links.ts';
import { openOperatorSession } from '../../../shared/usecases/access/sessions.ts';
import { requestSignIn } from '../../../shared/usecases/access/sign-in.ts';
import { readSignUp, requestSignUp } from '../../../shared/usecases/access/sign-up.ts';
import { durationInWords } from '../../../shared/views/words.ts';
import { Field, Form } from '../ui/form.tsx';
import { cardScreen, Heading } from '../ui/parts.tsx';
import { keepSession, signedInSolver } from '../visit/cookies.ts';
import {
  INBOX,
  OPERATOR,
  OPERATOR_SIGN_IN,
  returnPath,
  SETTINGS,
  SIGN_IN,
  SIGN_UP,
  solverNamedIn,
} from '../visit/paths.ts';
import { type Route, readForm, type Screen, type Visit } from '../visit/route.ts';

export const linkSentScreen = ({ hasInbox }: Visit, to: string, condition = ''): Screen =>
  cardScreen(
    'Check your email',
    <>
      <p>
        A link is on its way to <strong>{to}</strong>
        {condition}. It works once, within {durationInWords(LINK_LIFETIME)}.
      </p>
      {hasInbox ? (
        <p class="note calm">
          This is a local server, which sends no mail. Open the link from <a href={INBOX}>the operator's Mail page</a>,
          with the operator key that the server printed.
        </p>
      ) : (
        <p class="muted">
          If nothing comes, look in your spam folder. An address that has bounced gets no mail until the venue's
          operator allows it again.
        </p>
      )}
    </>,
  );

export const signInRoute: Route<Visit> = {
  path: '/sign-in',
  page: async ({ context, query }) => ({
    title: 'Sign in',
    body: (
      <>
        <Heading title="Sign in">
          {solverNamedIn(query.next)
            ? 'Use the address that the pause email came to. The link takes you straight to the pause.'
            : "See your solver's standing with this venue, and the orders behind it."}
        </Heading>
        <div class="card">
          <Form action="send-link" submit="Email me a link">
            <Field name="email" label="Email" type="email" autocomplete="email" />
          </Form>
        </div>
        <p class="links">
          {(await readSignUp(context)).open && <a href={SIGN_UP}>New here? Sign up</a>}
          <a href={OPERATOR_SIGN_IN}>Operator sign-in</a>
        </p>
      </>
    ),
  }),
  actions: {
    async 'send-link'(visit) {
      // Another spelling of the path, such as one with a trailing slash, has not been through the gateway's throttle.
      const { env, req } = visit.exchange;
      if (env?.event && env.event.rawPath !== SIGN_IN_PATH)
        return visit.exchange.redirect(SIGN_IN_PATH + new URL(req.url).search, 307);
      const form = readForm(visit, z.object({ email }));
      await requestSignIn(visit.context, form.email, returnPath(visit.query.next));
      return linkSentScreen(visit, form.email, ', if a solver has that address and mail to it has not bounced');
    },
  },
};

export const signUpRoute: Route<Visit> = {
  path: '/sign-up',
  async page(visit) {
    const [{ open }, signedIn] = await Promise.all([readSignUp(visit.context), signedInSolver(visit)]);
    const title = signedIn ? 'Create another solver' : 'Sign up';
    const body = (
      <>
        {open ? (
          <>
            <Heading title={title}>
              This makes a new solver. If the venue already tracks yours, ask its operator to add your email address to
              it instead.
            </Heading>
            <div class="card">
              <Form action="sign-up" submit="Email me a link">
                <Field name="name" label="Solver name" autocomplete="organization" maxlength={100} />
                <Field
                  name="email"
                  label="Email"
                  type="email"
                  autocomplete="email"
                  value={signedIn?.session.email}
                  hint="Pause emails go here too. Solvers that share an address share a sign-in."
                />
              </Form>
            </div>
          </>
        ) : (
          <Heading title="Sign-up is closed">The venue's operator can set up a solver for you.</Heading>
        )}
        <p class="links">
          {signedIn ? <a href={SETTINGS}>Back to settings</a> : <a href={SIGN_IN}>Already have a solver? Sign in</a>}
        </p>
      </>
    );
    return { title, body };
  },
  actions: {
    async 'sign-up'(visit) {
      const form = readForm(visit, z.object({ name: line(100), email }));
      await requestSignUp(visit.context, form.name, form.email);
      return linkSentScreen(visit, form.email, ', unless mail to it has bounced');
    },
  },
};

export const operatorSignInRoute: Route<Visit> = {
  path: '/operator/sign-in',
  page: async () => ({
    title: 'Operator sign-in',
    body: (
      <>
        <Heading title="Operator sign-in">The audit log records what you do here under this key.</Heading>
        <div class="card">
          <Form action="sign-in" submit="Sign in">
            <Field name="key" label="Operator key" type="password" autocomplete="current-password" forget />
          </Form>
        </div>
        <p class="links">
          <a href={SIGN_IN}>Solver sign-in</a>
        </p>
      </>
    ),
  }),
  actions: {
    async 'sign-in'(visit) {
      const { key } = readForm(visit, z.object({ key: z.string() }));
      keepSession(visit, 'operator', await openOperatorSession(visit.context, key));
      return visit.exchange.redirect(returnPath(visit.query.next) ?? OPERATOR, 303);
    },
  },
};
