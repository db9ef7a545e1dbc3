import { parse } from '../../shared/contract/parse.ts';
import { solverId as solverIdSchema } from '../../shared/contract/scalars.ts';
import { readAccount } from '../../shared/usecases/accounts.ts';
import { findOperatorSession } from '../../shared/usecases/sessions.ts';
import { linkRoute } from './access/link.tsx';
import { operatorSignInRoute, signInRoute, signUpRoute } from './access/sign-in.tsx';
import { signOutRoute } from './access/sign-out.tsx';
import { ownPauseRoute, switchSolverRoute } from './access/switch-solver.tsx';
import { sessionSecret, signedInSolver } from './cookies.ts';
import { auditRoute } from './operator/audit.tsx';
import { findRoute } from './operator/find.tsx';
import { incidentsRoute } from './operator/incidents.tsx';
import { manageRoute } from './operator/manage.tsx';
import { overrideRoutes } from './operator/overrides.tsx';
import { overviewRoute } from './operator/overview.tsx';
import { switchesRoute } from './operator/switches.tsx';
import { unownedRoute } from './operator/unowned.tsx';
import { CONSOLE, INBOX, inspectionPath, OPERATOR, OPERATOR_SIGN_IN, SETTINGS, SIGN_IN, withQuery } from './paths.ts';
import { listRoutes } from './record/lists.tsx';
import { orderPage } from './record/order.tsx';
import { reputationPage } from './record/reputation.tsx';
import { swapPage } from './record/swap.tsx';
import { type InspectionVisit, type OperatorVisit, pathOf, type Route, type SolverVisit, type Visit } from './route.ts';
import { registerRoute } from './settings/register.tsx';
import { settingsRoute } from './settings/settings.tsx';
import type { Frame, Tab } from './ui/layout.tsx';

/** Pages that share who may see them, and what surrounds them. */
export interface Area<V extends Visit> {
  prefix: string;
  /** A response turns the visitor away. */
  admit(visit: Visit): Promise<V | Response>;
  frame(visit: V): Frame | undefined;
  routes: readonly Route<V>[];
}

function toSignIn(visit: Visit, path: string): Response {
  const here = withQuery(pathOf(visit), { ...visit.query, done: undefined });
  const isWorthReturning = here !== CONSOLE && !here.endsWith('/sign-out');
  return visit.exchange.redirect(withQuery(path, { next: isWorthReturning ? here : undefined }), 303);
}

const recordTabs = (base: string): Tab[] => [
  { label: 'Reputation', href: base },
  { label: 'Pauses', href: `${base}/pauses`, covers: `${base}/pauses` },
  { label: 'Orders', href: `${base}/orders`, covers: `${base}/order` },
  { label: 'Swaps', href: `${base}/swaps`, covers: `${base}/swap` },
];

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
    return { ...visit, ...signedIn, solverId: signedIn.account.solverId, base: CONSOLE };
  },
  frame: ({ account }) => ({
    home: CONSOLE,
    who: account.name ?? account.solverId,
    solverId: account.solverId,
    tabs: [...recordTabs(CONSOLE), { label: 'Settings', href: SETTINGS, covers: SETTINGS }],
  }),
  routes: [
    { path: '', page: reputationPage },
    ...listRoutes,
    ownPauseRoute,
    { path: '/order', page: orderPage },
    { path: '/swap', page: swapPage },
    settingsRoute,
    registerRoute,
    switchSolverRoute,
    signOutRoute('solver', SIGN_IN),
  ],
};

export const operatorArea: Area<OperatorVisit> = {
  prefix: OPERATOR,
  async admit(visit) {
    const secret = sessionSecret(visit, 'operator');
    const key = secret && (await findOperatorSession(visit.context, secret));
    return key ? { ...visit, key } : toSignIn(visit, OPERATOR_SIGN_IN);
  },
  frame: operatorFrame,
  routes: [
    overviewRoute,
    findRoute,
    incidentsRoute,
    unownedRoute,
    switchesRoute,
    auditRoute,
    signOutRoute('operator', OPERATOR_SIGN_IN),
  ],
};

function operatorFrame({ key, hasInbox }: OperatorVisit): Frame {
  return {
    home: OPERATOR,
    role: 'Operator',
    who: key.name ?? key.id,
    tabs: [
      { label: 'Overview', href: OPERATOR, covers: `${OPERATOR}/solvers` },
      { label: 'Incidents', href: `${OPERATOR}/incidents` },
      { label: 'Addresses', href: `${OPERATOR}/addresses` },
      { label: 'Switches', href: `${OPERATOR}/switches` },
      { label: 'Audit log', href: `${OPERATOR}/audit` },
      ...(hasInbox ? [{ label: 'Mail', href: INBOX }] : []),
    ],
  };
}

/** A solver's own pages as an operator sees them, with the overrides. */
export const inspectionArea: Area<InspectionVisit> = {
  prefix: `${OPERATOR}/solvers/:handle`,
  async admit(request) {
    const visit = await operatorArea.admit(request);
    if (visit instanceof Response) return visit;
    const solverId = parse(solverIdSchema, visit.exchange.req.param('handle')?.replace(/^@/, ''), 'solverId');
    const { name } = await readAccount(visit.context, solverId);
    return { ...visit, solverId, name: name ?? solverId, base: inspectionPath(solverId) };
  },
  frame: (visit) => ({
    ...operatorFrame(visit),
    section: { name: visit.name, tabs: [...recordTabs(visit.base), { label: 'Manage', href: `${visit.base}/manage` }] },
  }),
  routes: [{ path: '', page: reputationPage }, ...listRoutes, ...overrideRoutes, manageRoute],
};
