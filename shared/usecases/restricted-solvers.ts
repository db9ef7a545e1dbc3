import type { Chain, ScopeKey } from '../rules/ids.ts';
import { makerStatus } from '../rules/maker.ts';
import { eraOf, isEnforced } from '../rules/shadow.ts';
import { respelled } from '../rules/spellings.ts';
import { solverIdOf } from '../store/kinds/fields.ts';
import { SCOPE_PREFIX, TRIALS } from '../store/kinds/scopes.ts';
import { scan, sortKeyOf, within } from '../store/read.ts';
import type { Context } from './context.ts';
import { readRestrictions, readShadowSwitches } from './restrictions.ts';

/** What binds a solver now. Whatever shadow mode has lifted is left out. */
export interface RestrictedSolver {
  solverId: string;
  /** The pause on all chains comes first. */
  paused: { scope: ScopeKey; until: number }[];
  givesWay: Chain[];
  /** It is a maker whose streaming quotes are offline. */
  isOffline: boolean;
  onTrial: ScopeKey[];
}

/** Those that selection skips somewhere. A solver on trial still wins orders. */
export const isOut = ({ paused, givesWay, isOffline }: RestrictedSolver): boolean =>
  paused.length > 0 || givesWay.length > 0 || isOffline;

const worstFirst = (a: RestrictedSolver, b: RestrictedSolver) =>
  Number(b.paused[0]?.scope === 'solver') - Number(a.paused[0]?.scope === 'solver') ||
  b.paused.length - a.paused.length ||
  b.givesWay.length - a.givesWay.length ||
  Number(b.isOffline) - Number(a.isOffline) ||
  a.solverId.localeCompare(b.solverId);

/** Every solver that is out or on trial, worst first. It reads the restrictions and an index, and no solver's record. */
export async function listRestrictedSolvers(context: Context): Promise<RestrictedSolver[]> {
  const [restrictions, shadow, trials] = await Promise.all([
    readRestrictions(context),
    readShadowSwitches(context),
    scan(context, { ...within(TRIALS), index: 'sparse' }, Number.POSITIVE_INFINITY),
  ]);
  const now = context.clock.now();

  const onTrial = new Map<string, ScopeKey[]>();
  for (const entry of trials) {
    const solverId = solverIdOf(entry);
    if (!isEnforced(Number.parseInt(sortKeyOf(entry, 'sparse'), 10), eraOf(shadow, solverId))) continue;
    const scope = respelled(entry.sk.slice(SCOPE_PREFIX.length) as ScopeKey);
    onTrial.set(solverId, [...(onTrial.get(solverId) ?? []), scope]);
  }

  const solvers = [...new Set([...restrictions.keys(), ...onTrial.keys()])].map((solverId) => {
    const restriction = restrictions.get(solverId);
    const { scopes = [], overdue = [], streams } = restriction ?? {};
    return {
      solverId,
      paused: scopes
        .flatMap(({ scope, pausedUntil = 0 }) => (now < pausedUntil ? { scope, until: pausedUntil } : []))
        .sort((a, b) => Number(b.scope === 'solver') - Number(a.scope === 'solver') || b.until - a.until),
      givesWay: overdue.filter(({ givesWay }) => givesWay).map(({ chain }) => chain),
      isOffline: streams !== undefined && makerStatus(restriction, now).status === 'offline',
      onTrial: onTrial.get(solverId) ?? [],
    };
  });
  return solvers.filter((solver) => isOut(solver) || solver.onTrial.length > 0).sort(worstFirst);
}
