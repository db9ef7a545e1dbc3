import { parse } from '../../shared/contract/parse.ts';
import { solverId as solverIdSchema } from '../../shared/contract/scalars.ts';
import { findOperatorSession } from '../../shared/usecases/access/sessions.ts';
import { readAccount } from '../../shared/usecases/accounts/accounts.ts';
import { signOutRoute } from './access/sign-out.tsx';
import { type Area, recordTabs, toSignIn } from './area.ts';
import { addressRoute } from './operator/address.tsx';
import { addressesRoute } from './operator/addresses.tsx';
import { auditRoute } from './operator/audit.tsx';
import { chainRoute } from './operator/chain.tsx';
import { chainsRoute } from './operator/chains.tsx';
import { findRoute } from './operator/find.tsx';
import { incidentRoute } from './operator/incident.tsx';
import { incidentsRoute } from './operator/incidents.tsx';
import { manageRoute } from './operator/manage.tsx';
import { overrideRoutes } from './operator/overrides.tsx';
import { overviewRoute } from './operator/overview.tsx';
import { ADDRESSES, CHAINS, INCIDENTS, POLICY, SOLVERS, SWITCHES, WEBHOOK } from './operator/paths.ts';
import { policyRoute } from './operator/policy.tsx';
import { readersRoute } from './operator/readers.tsx';
import { restrictedRoute } from './operator/restricted.tsx';
import { solversRoute } from './operator/solvers.tsx';
import { switchesRoute } from './operator/switches.tsx';
import { webhookRoute } from './operator/webhook.tsx';
import { listRoutes } from './record/lists.tsx';
import { reputationPage } from './record/reputation.tsx';
import type { Frame } from './ui/layout.tsx';
import { sessionSecret } from './visit/cookies.ts';
import { AUDIT_LOG, INBOX, inspectionPath, OPERATOR, OPERATOR_SIGN_IN } from './visit/paths.ts';
import type { InspectionVisit, OperatorVisit } from './visit/route.ts';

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
    solversRoute,
    restrictedRoute,
    chainsRoute,
    readersRoute,
    chainRoute,
    incidentsRoute,
    incidentRoute,
    addressesRoute,
    addressRoute,
    policyRoute,
    webhookRoute,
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
      { label: 'Overview', href: OPERATOR },
      { label: 'Solvers', href: SOLVERS, covers: SOLVERS },
      { label: 'Chains', href: CHAINS, covers: CHAINS },
      { label: 'Incidents', href: INCIDENTS, covers: INCIDENTS },
      { label: 'Addresses', href: ADDRESSES, covers: `${OPERATOR}/address` },
      { label: 'Policy', href: POLICY },
      { label: 'Webhook', href: WEBHOOK },
      { label: 'Switches', href: SWITCHES },
      { label: 'Audit log', href: AUDIT_LOG },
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
