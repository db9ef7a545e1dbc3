import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer, SolverSummary } from '../contract/reliability-answers.ts';
import { kindOf, type ScopeKey, scopeKeyFrom } from '../rules/ids.ts';
import type { Skip } from '../rules/selection/skips.ts';
import { scopeName, someOf, whereOf } from './words.ts';

/** Something that holds a solver's quotes back: a reason for which selection skips them, or a trial with a free slot. */
export interface Obstacle {
  kind: Skip['reason'] | 'trial';
  scope: ScopeKey;
  pause?: PauseAnswer;
}

/** Only a chain's scope gives way. */
export type NamedScope = ScopeAnswer &
  Partial<ReliabilityAnswer['chains'][number]> & { segment?: string; name: string };

const byName = (scopes: readonly Omit<NamedScope, 'name'>[]): NamedScope[] =>
  scopes.map((scope) => ({ ...scope, name: whereOf(scope) })).sort((a, b) => a.name.localeCompare(b.name));

/** The solver's own scope, then its chains and its segments by name. */
export const namedScopesOf = ({ solver, chains, segments }: Omit<SolverSummary, 'status'>): NamedScope[] =>
  [[solver], chains, segments].flatMap(byName);

export const runningPauses = (report: Omit<SolverSummary, 'status'>): PauseAnswer[] =>
  [...namedScopesOf(report), report.maker].flatMap((scope) => scope?.pause ?? []);

/** Whether selection skips the solver's quotes for this reason, in this scope or in any. */
export const isSkipped = ({ skips }: Pick<ReliabilityAnswer, 'skips'>, reason: Skip['reason'], key?: ScopeKey) =>
  skips.some((skip) => skip.reason === reason && (key === undefined || scopeKeyFrom(skip) === key));

/** Every obstacle that is enforced now: the skips in selection's order, and then the other trials. */
export function obstaclesOf(report: ReliabilityAnswer): Obstacle[] {
  const scopes = new Map<ScopeKey, Partial<Pick<ScopeAnswer, 'pause' | 'trial'>>>([
    ...namedScopesOf(report).map((scope) => [scopeKeyFrom(scope), scope] as const),
    ['maker', report.maker ?? {}],
  ]);
  const skips = report.skips.map((skip): Obstacle => {
    const [kind, scope] = [skip.reason, scopeKeyFrom(skip)];
    const pause = kind === 'paused' || kind === 'suspended' ? scopes.get(scope)?.pause : undefined;
    return { kind, scope, pause: pause ?? undefined };
  });
  const trials = [...scopes].flatMap(([scope, { trial }]): Obstacle[] => {
    return trial?.enforced && !isSkipped(report, 'trial_full', scope) ? [{ kind: 'trial', scope }] : [];
  });
  return [...skips, ...trials];
}

/** Whether an obstacle holds back every quote of a scope. A maker that is out is skipped on all chains. */
export const covers = ({ scope }: Obstacle, key: ScopeKey): boolean =>
  scope === key || scope === 'solver' || scope === 'maker';

/** Whether it holds back any of them. A segment has orders to every chain. */
export const affects = (obstacle: Obstacle, key: ScopeKey): boolean =>
  covers(obstacle, key) || (key !== 'maker' && kindOf(key) !== kindOf(obstacle.scope));

const OBSTACLE_WORDS: Record<Obstacle['kind'], (where: string) => string> = {
  damaged: () => 'A record of the solver is damaged, so all its quotes are skipped until the operator mends it.',
  paused: (where) => `The solver is paused on ${where}, so its quotes there are skipped.`,
  suspended: () => 'The solver is suspended as a maker, so all its quotes are turned away.',
  offline: () => 'The solver is offline as a maker, so all its quotes are turned away.',
  trial_full: (where) => `The solver's trial on ${where} has no free slot, so its quotes there are skipped.`,
  overdue: (where) => `The solver gives way on ${where}, so its quotes there win only if no other is left.`,
  trial: (where) => `The solver is on trial on ${where}, so one miss there pauses it.`,
};

/** How a solver stands in some of its scopes, whatever the scope that holds it back. */
export function standingInWords(report: ReliabilityAnswer, keys: readonly ScopeKey[]): string[] {
  const obstacles = obstaclesOf(report).filter((obstacle) => keys.some((key) => affects(obstacle, key)));
  const sentences = Object.entries(OBSTACLE_WORDS).flatMap(([kind, words]) => {
    const names = obstacles.filter((obstacle) => obstacle.kind === kind).map(({ scope }) => scopeName(scope));
    return names.length > 0 ? words(names.includes(scopeName('solver')) ? scopeName('solver') : someOf(names)) : [];
  });
  if (report.shadow)
    return ['The solver is in shadow mode, so no pause or trial skips it, and it is told of none.', ...sentences];
  if (sentences.length > 0) return sentences;
  if (keys.includes('maker')) return ['The solver is not suspended.'];
  return [
    `No pause or trial holds the solver back on ${keys.includes('solver') ? 'any chain' : someOf(keys.map(scopeName))}.`,
  ];
}

/**
 * The misses that a scope may have. A trial allows none. A paused scope has no allowance: its counts move on, and the
 * limit that it broke is in its pause's explanation. What is left over from shadow mode changes nothing.
 */
export function allowanceOf({ pause, trial, allowedMisses }: ScopeAnswer, shadow: boolean): number | null {
  if (!(pause ?? trial)?.enforced && !shadow) return allowedMisses;
  return pause ? null : trial ? 0 : allowedMisses;
}
