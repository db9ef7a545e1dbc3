import type { ReliabilityAnswer, SolverSummary } from '../../contract/reliability-answers.ts';
import { chainOf } from '../../rules/ids.ts';
import { eraOf } from '../../rules/operator/shadow.ts';
import { endPauseIfDue, pauseId } from '../../rules/pauses/pause.ts';
import { effectivePolicy, policyFor } from '../../rules/policy.ts';
import type { Blackout } from '../../rules/unfilled/blackout.ts';
import { CorruptItem, uniqueSort } from '../../store/kind.ts';
import { type Account, ALL_ACCOUNTS, accounts } from '../../store/kinds/accounts.ts';
import { exclusions } from '../../store/kinds/exclusions.ts';
import { solverPartition } from '../../store/kinds/fields.ts';
import { pauses } from '../../store/kinds/pauses.ts';
import { SCOPE_PREFIX, scopes } from '../../store/kinds/scopes.ts';
import { presences } from '../../store/kinds/streams.ts';
import { venueSettings } from '../../store/kinds/venue.ts';
import { sizeOf } from '../../store/limits.ts';
import { getPage, PAGE_BYTES, type Page, type PageRequest } from '../../store/page.ts';
import { getAll, getOne, getRange, within } from '../../store/read.ts';
import { reliabilityView } from '../../views/reliability.ts';
import { listBlackouts, readBlackouts } from '../blackouts.ts';
import type { Context } from '../context.ts';
import { readRestriction, readShadowSwitches } from '../restrictions.ts';

export const readScopes = (context: Context, solverId: string) =>
  getRange(context, scopes, within(solverPartition(solverId), SCOPE_PREFIX));

/** What holds for every solver. */
const readCommon = (context: Context) => Promise.all([readShadowSwitches(context), getOne(context, venueSettings, {})]);

/** Two round trips: the second is for its pauses and its chains' blackouts. A solver never seen before has a clean record. */
export const readReliability = (context: Context, solverId: string): Promise<ReliabilityAnswer> =>
  reliabilityWith(context, solverId, getOne(context, accounts, { solverId }), readCommon(context));

/** A list has the account and every blackout at hand. A single report reads them alongside the rest. */
async function reliabilityWith(
  context: Context,
  solverId: string,
  itsAccount: Account | Promise<Account | undefined>,
  common: ReturnType<typeof readCommon>,
  allBlackouts?: readonly Blackout[],
): Promise<ReliabilityAnswer> {
  const [stored, restriction, account, presence, excluded, [shadow, venue]] = await Promise.all([
    readScopes(context, solverId),
    readRestriction(
      context,
      solverId,
      common.then(([shadow]) => shadow),
    ),
    itsAccount,
    getOne(context, presences, { solverId }),
    getAll(context, exclusions, [
      { solverId, of: 'orders' },
      { solverId, of: 'swaps' },
    ]),
    common,
  ]);
  const layers = { deployment: context.policy, operator: venue?.policy, solver: account?.policy };
  const conditions = { now: context.clock.now(), policy: effectivePolicy(layers), era: eraOf(shadow, solverId) };
  const current = stored.map(
    (scope) => endPauseIfDue(scope, { ...conditions, policy: policyFor(layers, scope.key) }).scope,
  );
  const ids = current.flatMap((scope) => (scope.running ? { solverId, id: pauseId(scope, scope.running) } : []));
  const chains = current.flatMap(({ key }) => chainOf(key) ?? []);
  const [running, blackouts] = await Promise.all([
    getAll(context, pauses, ids),
    allBlackouts ?? readBlackouts(context, chains),
  ]);
  return reliabilityView(
    { solverId, name: account?.name, scopes: current, restriction, running, presence, excluded, blackouts },
    conditions,
  );
}

const summaryOf = ({ limits: _limits, longTermMisses: _longTerm, ...report }: ReliabilityAnswer): SolverSummary => ({
  ...report,
  status: report.solver.status,
});

/** A solver may have 200 scopes, so solvers are read a few at a time, and reading stops when the page is full. */
const SOLVERS_AT_ONCE = 25;

/** A solver with a damaged item is left out, and the page names the item. */
export async function listSolvers(context: Context, request: PageRequest): Promise<Page<SolverSummary>> {
  const common = readCommon(context);
  const [page, blackouts] = await Promise.all([
    getPage(context, accounts, ALL_ACCOUNTS, request),
    listBlackouts(context),
    common,
  ]);
  const data: SolverSummary[] = [];
  const damaged = [...(page.damaged ?? [])];
  const pageTo = (cursor: string | undefined) => ({ data, cursor, ...(damaged.length > 0 && { damaged }) });
  const summarise = (account: Account) =>
    reliabilityWith(context, account.solverId, account, common, blackouts).then(summaryOf, (error) => {
      if (!(error instanceof CorruptItem)) throw error;
      damaged.push(error.item);
    });

  let bytes = 0;
  for (let first = 0; first < page.data.length; first += SOLVERS_AT_ONCE) {
    const group = page.data.slice(first, first + SOLVERS_AT_ONCE);
    for (const [i, summary] of (await Promise.all(group.map(summarise))).entries()) {
      if (!summary) continue;
      data.push(summary);
      bytes += sizeOf(summary);
      if (bytes >= PAGE_BYTES && first + i + 1 < page.data.length) return pageTo(cursorAt(group[i] as Account));
    }
  }
  return pageTo(page.cursor);
}

const cursorAt = (account: Account) => uniqueSort(accounts.list?.(account)?.sort ?? '', accounts.key(account));
