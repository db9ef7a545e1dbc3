import { listSolversAt } from '../../shared/usecases/access/sign-in.ts';
import { linkRoute } from './access/link.tsx';
import { operatorSignInRoute, signInRoute, signUpRoute } from './access/sign-in.tsx';
import { signOutRoute } from './access/sign-out.tsx';
import { linkedFromEmail, switchSolverRoute } from './access/switch-solver.tsx';
import { type Area, recordTabs, toSignIn } from './area.ts';
import { listRoutes } from './record/lists.tsx';
import { orderPage } from './record/order.tsx';
import { pausePage } from './record/pause.tsx';
import { reputationPage } from './record/reputation.tsx';
import { swapPage } from './record/swap.tsx';
import { mailWarning } from './settings/profile.tsx';
import { registerRoute } from './settings/register.tsx';
import { settingsRoute } from './settings/settings.tsx';
import { webhookWarning } from './settings/webhook.tsx';
import { signedInSolver } from './visit/cookies.ts';
import { CONSOLE, SETTINGS, SIGN_IN } from './visit/paths.ts';
import type { SolverVisit, Visit } from './visit/route.ts';

export const publicArea: Area<Visit> = {
  prefix: CONSOLE,
  admit: async (visit) => visit,
  frame: () => undefined,
  routes: [signInRoute, signUpRoute, linkRoute, operatorSignInRoute],
};

export const solverArea: Area<SolverVisit> = {
  prefix: CONSOLE,
  async admit(visit) {
    const signedIn = await signedInSolver(visit);
    if (!signedIn) return toSignIn(visit, SIGN_IN);
    const { solverId, email } = signedIn.session;
    const others = (await listSolversAt(visit.context, email)).filter((other) => other.solverId !== solverId);
    return { ...visit, ...signedIn, others, solverId, base: CONSOLE };
  },
  frame: ({ account, others }) => ({
    home: CONSOLE,
    who: account.name ?? account.solverId,
    solverId: account.solverId,
    hasOtherSolvers: others.length > 0,
    tabs: [...recordTabs(CONSOLE), { label: 'Settings', href: SETTINGS, covers: SETTINGS }],
  }),
  routes: [
    {
      path: '',
      page: async (visit) => reputationPage(visit, await Promise.all([mailWarning(visit), webhookWarning(visit)])),
    },
    ...listRoutes.map(linkedFromEmail),
    linkedFromEmail({ path: '/pauses/:pauseId', page: pausePage }),
    { path: '/order', page: orderPage },
    { path: '/swap', page: swapPage },
    settingsRoute,
    registerRoute,
    switchSolverRoute,
    signOutRoute('solver', SIGN_IN),
  ],
};
