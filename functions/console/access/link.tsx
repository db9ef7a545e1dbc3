import * as z from 'zod';
import { solverId } from '../../../shared/contract/scalars.ts';
import { Refusal } from '../../../shared/errors.ts';
import { findLink } from '../../../shared/usecases/access/links.ts';
import { changeEmail } from '../../../shared/usecases/access/settings.ts';
import { signIn } from '../../../shared/usecases/access/sign-in.ts';
import { signUp } from '../../../shared/usecases/access/sign-up.ts';
import { keepSession, signedInSolver } from '../visit/cookies.ts';
import { CONSOLE, SETTINGS } from '../visit/paths.ts';
import { done, type Route, readForm, type Visit } from '../visit/route.ts';
import { linkScreen, spentScreen } from './link-screens.tsx';

const tokenOf = ({ query }: Visit) => query.token ?? '';

/** Mail scanners open every link, so opening one only shows a button. Pressing that uses the link up. */
export const linkRoute: Route<Visit> = {
  path: '/link',
  async page(visit) {
    const link = await findLink(visit.context, tokenOf(visit));
    return link ? linkScreen(visit, link) : spentScreen();
  },
  actions: {
    async 'sign-in'(visit) {
      const form = readForm(visit, z.object({ solverId }));
      const { secret, next } = await signIn(visit.context, tokenOf(visit), form.solverId);
      keepSession(visit, 'solver', secret);
      return visit.exchange.redirect(next ?? CONSOLE, 303);
    },
    async 'sign-up'(visit) {
      keepSession(visit, 'solver', await signUp(visit.context, tokenOf(visit), visit.form.another === 'yes'));
      return done(visit, 'Your solver has been created.', CONSOLE);
    },
    async 'change-email'(visit) {
      const signedIn = await signedInSolver(visit);
      if (!signedIn) throw new Refusal(401, 'You are not signed in, so the address was not changed.');
      const { secret, email } = await changeEmail(visit.context, tokenOf(visit), signedIn.session);
      keepSession(visit, 'solver', secret);
      return done(
        visit,
        `The email address is changed to ${email}, and other browsers are signed out of this solver.`,
        SETTINGS,
      );
    },
  },
};
