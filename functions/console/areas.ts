import { parse } from '../../shared/contract/parse.ts';
import { solverId as solverIdSchema } from '../../shared/contract/scalars.ts';
import { readAccount } from '../../shared/usecases/accounts.ts';
import { findOperatorSession } from '../../shared/usecases/sessions.ts';
import { signOutRoute } from './access/sign-out.tsx';
import { type Area, recordTabs, toSignIn } from './area.ts';
import { sessionSecret } from './cookies.ts';
import { auditRoute } from './operator/audit.tsx';
import { findRoute } from './operator/find.tsx';
import { incidentsRoute } from './operator/incidents.tsx';
import { manageRoute } from './operator/manage.tsx';
import { overrideRoutes } from './operator/overrides.tsx';
import { overviewRoute } from './operator/overview.tsx';
import { switchesRoute } from './operator/switches.tsx';
import { unownedRoute } from './operator/unowned.tsx';
import { INBOX, inspectionPath, OPERATOR, OPERATOR_SIGN_IN } from './paths.ts';
import { listRoutes } from './record/lists.tsx';
import { reputationPage } from './record/reputation.tsx';
import type { InspectionVisit, OperatorVisit } from './route.ts';
import type { Frame } from './ui/layout.tsx';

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
