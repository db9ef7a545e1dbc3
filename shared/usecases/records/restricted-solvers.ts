import type { ScopeKey } from '../../rules/ids.ts';
import { eraOf, isEnforced } from '../../rules/operator/shadow.ts';
import { type Skip, skipsOf } from '../../rules/selection/skips.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { scopeKeyOf, TRIALS } from '../../store/kinds/scopes.ts';
import { inIndex, scan, sortKeyOf } from '../../store/read.ts';
import type { Context } from '../context.ts';
import { readShadowSwitches, readStandings } from '../restrictions.ts';

/** What binds a solver now. Whatever shadow mode has lifted is left out. */
export interface RestrictedSolver {
  solverId: string;
  skips: Skip[];
  onTrial: ScopeKey[];
  hasTampered: boolean;
}

/** Those that selection skips somewhere. A trial with a free slot still wins orders. */
export const isOut = ({ skips }: RestrictedSolver): boolean => skips.length > 0;

export const skipsFor = ({ skips }: RestrictedSolver, ...reasons: Skip['reason'][]): Skip[] =>
  skips.filter(({ reason }) => reasons.includes(reason));

export const pausesOf = (solver: RestrictedSolver): Skip[] => skipsFor(solver, 'paused', 'suspended');

const isPausedEverywhere = (solver: RestrictedSolver) => pausesOf(solver).some(({ scope }) => scope === 'solver');

const worstFirst = (a: RestrictedSolver, b: RestrictedSolver) =>
  skipsFor(b, 'damaged').length - skipsFor(a, 'damaged').length ||
  Number(isPausedEverywhere(b)) - Number(isPausedEverywhere(a)) ||
  pausesOf(b).length - pausesOf(a).length ||
  skipsFor(b, 'overdue').length - skipsFor(a, 'overdue').length ||
  Number(isOut(b)) - Number(isOut(a)) ||
  a.solverId.localeCompare(b.solverId);

/** Every solver that is out or on trial, worst first. It reads the restrictions and an index, and no solver's record. */
export async function listRestrictedSolvers(context: Context): Promise<RestrictedSolver[]> {
  const [{ restrictions, now }, shadow, trials] = await Promise.all([
    readStandings(context),
    readShadowSwitches(context),
    scan(context, inIndex('sparse', TRIALS), Number.POSITIVE_INFINITY),
  ]);

  const onTrial = new Map<string, ScopeKey[]>();
  for (const entry of trials) {
    const solverId = solverIdOf(entry);
    if (!isEnforced(Number.parseInt(sortKeyOf(entry, 'sparse'), 10), eraOf(shadow, solverId))) continue;
    const scope = scopeKeyOf(entry);
    onTrial.set(solverId, [...(onTrial.get(solverId) ?? []), scope]);
  }

  const solvers = [...new Set([...restrictions.keys(), ...onTrial.keys()])].map((solverId): RestrictedSolver => {
    const restriction = restrictions.get(solverId);
    const hasTampered = restriction?.streams?.tampered ?? false;
    return { solverId, skips: skipsOf(restriction, now), onTrial: onTrial.get(solverId) ?? [], hasTampered };
  });
  return solvers.filter((solver) => isOut(solver) || solver.onTrial.length > 0).sort(worstFirst);
}
