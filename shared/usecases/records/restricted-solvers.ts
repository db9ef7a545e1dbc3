import type { Chain, ScopeKey } from '../../rules/ids.ts';
import { makerStatus } from '../../rules/makers/status.ts';
import { eraOf, isEnforced } from '../../rules/operator/shadow.ts';
import { FOREVER } from '../../rules/time.ts';
import { isGivingWay } from '../../rules/unfilled/giving-way.ts';
import { CorruptItem } from '../../store/kind.ts';
import { solverIdOf } from '../../store/kinds/fields.ts';
import { storedRestrictions } from '../../store/kinds/restrictions.ts';
import { scopeKeyOf, TRIALS } from '../../store/kinds/scopes.ts';
import { getOne, inIndex, scan, sortKeyOf } from '../../store/read.ts';
import type { Context } from '../context.ts';
import { readShadowSwitches, readStandings } from '../restrictions.ts';

/** What binds a solver now. Whatever shadow mode has lifted is left out. */
export interface RestrictedSolver {
  solverId: string;
  /** The pause on all chains comes first. */
  paused: { scope: ScopeKey; until: number }[];
  givesWay: Chain[];
  /** Why a maker's streaming quotes are offline. */
  offline?: 'tampered' | 'no_stream';
  onTrial: ScopeKey[];
  /** The trials whose slots are all taken. */
  full: ScopeKey[];
  /** Its restriction cannot be read, so it is skipped everywhere. */
  isDamaged: boolean;
}

/** Those that selection skips somewhere. A trial with a free slot still wins orders. */
export const isOut = ({ paused, givesWay, offline, full, isDamaged }: RestrictedSolver): boolean =>
  paused.length > 0 || givesWay.length > 0 || offline !== undefined || full.length > 0 || isDamaged;

const worstFirst = (a: RestrictedSolver, b: RestrictedSolver) =>
  Number(b.isDamaged) - Number(a.isDamaged) ||
  Number(b.paused[0]?.scope === 'solver') - Number(a.paused[0]?.scope === 'solver') ||
  b.paused.length - a.paused.length ||
  b.givesWay.length - a.givesWay.length ||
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
    const { scopes = [], givesWay = [], streams } = restriction ?? {};
    // A damaged restriction is read as a pause without end.
    const isDamaged = scopes.some(({ pausedUntil }) => pausedUntil === FOREVER);
    const isOffline = streams !== undefined && makerStatus(restriction, now).status === 'offline';
    return {
      solverId,
      paused: scopes
        .flatMap(({ scope, pausedUntil = 0 }) => (now < pausedUntil && !isDamaged ? { scope, until: pausedUntil } : []))
        .sort((a, b) => Number(b.scope === 'solver') - Number(a.scope === 'solver') || b.until - a.until),
      givesWay: givesWay.filter((part) => isGivingWay(part, now)).map(({ chain }) => chain),
      offline: isOffline ? (streams.tampered ? 'tampered' : 'no_stream') : undefined,
      onTrial: onTrial.get(solverId) ?? [],
      full: scopes.filter(({ fullUntil = 0 }) => now < fullUntil).map(({ scope }) => scope),
      isDamaged,
    };
  });
  return solvers.filter((solver) => isOut(solver) || solver.onTrial.length > 0).sort(worstFirst);
}

/** Such a solver is skipped whatever its scopes say. */
export const hasDamagedRestriction = (context: Context, solverId: string): Promise<boolean> =>
  getOne(context, storedRestrictions, { solverId }).then(
    () => false,
    (error) => {
      if (!(error instanceof CorruptItem)) throw error;
      return true;
    },
  );
