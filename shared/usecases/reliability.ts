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
import { readRestrictions, readShadowSwitches } from './restrictions.ts';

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

async function readSummary(context: Context, solverId: string): Promise<SolverSummary> {
  const { limits: _limits, longTermMisses: _longTerm, ...report } = await readReliability(context, solverId);
  return { ...report, status: report.solver.status };
}

export async function listSolvers(context: Context, request: PageRequest): Promise<Page<SolverSummary>> {
  const page = await getPage(context, accounts, { ...within(SOLVERS), index: 'list' }, request);
  return { ...page, data: await Promise.all(page.data.map(({ solverId }) => readSummary(context, solverId))) };
}

/** Its first page also has the older solvers that are paused, so that newer accounts cannot push them out of sight. */
export async function listSolversAndPaused(context: Context, request: PageRequest): Promise<Page<SolverSummary>> {
  const page = await listSolvers(context, request);
  if (request.cursor !== undefined || page.cursor === undefined) return page;
  const listed = new Set(page.data.map(({ solverId }) => solverId));
  const paused = [...(await readRestrictions(context)).values()].filter(
    ({ solverId, scopes }) =>
      !listed.has(solverId) && scopes.some(({ pausedUntil = 0 }) => context.clock.now() < pausedUntil),
  );
  const older = await Promise.all(paused.slice(0, request.limit).map(({ solverId }) => readSummary(context, solverId)));
  return { ...page, data: [...page.data, ...older] };
}
