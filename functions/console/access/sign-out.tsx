import type { SessionRole } from '../../../shared/usecases/access/sessions.ts';
import { Form } from '../ui/form.tsx';
import { Heading } from '../ui/parts.tsx';
import { dropSession } from '../visit/cookies.ts';
import { done, type Route, type Visit } from '../visit/route.ts';

export const signOutRoute = (role: SessionRole, signInPath: string): Route<Visit> => ({
  path: '/sign-out',
  page: async () => ({
    title: 'Sign out',
    body: (
      <>
        <Heading title="Sign out of this browser?" />
        <Form action="sign-out" submit="Sign out" />
      </>
    ),
  }),
  actions: {
    async 'sign-out'(visit) {
      await dropSession(visit, role);
      return done(visit, 'You are signed out.', signInPath);
    },
  },
});
