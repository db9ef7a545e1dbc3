import type { ReliabilityAnswer, SolverSummary } from '../contract/answers.ts';
import { pauseId, settle } from '../rules/pause.ts';
import { withOverride } from '../rules/policy.ts';
import { eraOf } from '../rules/shadow.ts';
import { accounts, SOLVERS } from '../store/kinds/accounts.ts';
import { solverPartition } from '../store/kinds/fields.ts';
import { pauses } from '../store/kinds/pauses.ts';
import { SCOPE_PREFIX, scopes } from '../store/kinds/scopes.ts';
import { presences } from '../store/kinds/streams.ts';
import { getPage, type Page, type PageRequest } from '../store/page.ts';
import { getAll, getOne, getRange, within } from '../store/read.ts';
import { reliabilityView } from '../views/reliability.ts';
import type { Context } from './context.ts';
import { readShadowSwitches } from './restrictions.ts';

export const readScopes = (context: Context, solverId: string) =>
  getRange(context, scopes, within(solverPartition(solverId), SCOPE_PREFIX));

/** One round trip, and a second if a pause is running. A solver never seen before has a clean record. */
export async function readReliability(context: Context, solverId: string): Promise<ReliabilityAnswer> {
  const [stored, account, presence, shadow] = await Promise.all([
    readScopes(context, solverId),
    getOne(context, accounts, { solverId }),
    getOne(context, presences, { solverId }),
    readShadowSwitches(context),
  ]);
  const policy = withOverride(context.policy, account?.policy);
  const moment = { now: context.clock.now(), policy, era: eraOf(shadow, solverId) };
  const settled = stored.map((scope) => settle(scope, moment).scope);
  const keys = settled.flatMap((scope) =>
    scope.running ? pauses.key({ solverId, id: pauseId(scope, scope.running) }) : [],
  );
  const running = (await getAll(context, pauses, keys)).filter((pause) => pause !== undefined);
  return reliabilityView({ solverId, name: account?.name, scopes: settled, running, presence }, moment);
}

export async function listSolvers(context: Context, request: PageRequest): Promise<Page<SolverSummary>> {
  const page = await getPage(context, accounts, { ...within(SOLVERS), index: 'list' }, request);
  const reports = await Promise.all(page.data.map(({ solverId }) => readReliability(context, solverId)));
  const data = reports.map(({ limits: _limits, longTermMisses: _longTerm, ...report }) => ({
    ...report,
    status: report.solver.status,
  }));
  return { ...page, data };
}
