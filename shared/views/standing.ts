import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer } from '../contract/reliability-answers.ts';
import type { ScopeKey } from '../rules/ids.ts';
import { GONE_AFTER } from '../rules/makers/streams.ts';
import type { SkipReason } from '../rules/selection/selection.ts';
import { limitsOn } from './policy.ts';
import { scopeName, someOf } from './words.ts';

/** Something that holds a solver's quotes back: a reason for which selection skips them, or a trial with a free slot. */
export interface Obstacle {
  kind: SkipReason | 'trial';
  scope: ScopeKey;
  pause?: PauseAnswer;
}

export const placeOf = ({ scope, chain }: Pick<PauseAnswer, 'scope' | 'chain'>) => (chain ?? scope) as ScopeKey;

/** Selection skips an offline maker only while it has streamed lately. */
export const isExpectedBack = ({ streamLive, streamEndedAt }: NonNullable<ReliabilityAnswer['maker']>, now: number) =>
  streamLive || (streamEndedAt !== null && now < Date.parse(streamEndedAt) + GONE_AFTER);

/** Every obstacle that is enforced now, those on all chains first. */
export function obstaclesOf({ solver, chains, maker, limits }: ReliabilityAnswer, now: number): Obstacle[] {
  const found: Obstacle[] = [];
  function look(scope: ScopeKey, { pause, trial }: ScopeAnswer, givesWay: boolean): void {
    if (pause?.enforced) found.push({ kind: 'paused', scope, pause });
    else if (givesWay) found.push({ kind: 'overdue', scope });
    if (!trial?.enforced) return;
    found.push({ kind: trial.waiting >= limitsOn(limits, scope).trials.slots ? 'trial_full' : 'trial', scope });
  }
  look('solver', solver, false);
  if (maker?.pause?.enforced) found.push({ kind: 'suspended', scope: 'maker', pause: maker.pause });
  else if (maker?.status === 'offline' && isExpectedBack(maker, now)) found.push({ kind: 'offline', scope: 'maker' });
  for (const scope of chains) look(scope.chain as ScopeKey, scope, scope.givesWay);
  return found;
}

/** Whether an obstacle holds back every quote of a scope. A maker that is out is skipped on all chains. */
export const covers = ({ scope }: Obstacle, key: ScopeKey): boolean =>
  scope === key || scope === 'solver' || scope === 'maker';

/** Whether it holds back any of them. */
export const affects = (obstacle: Obstacle, key: ScopeKey): boolean => key === 'solver' || covers(obstacle, key);

const OBSTACLE_WORDS: Record<Obstacle['kind'], (where: string) => string> = {
  paused: (where) => `The solver is paused on ${where}, so its quotes there are skipped.`,
  suspended: () => 'The solver is suspended as a maker, so all its quotes are turned away.',
  offline: () => 'The solver is offline as a maker, so all its quotes are turned away.',
  trial_full: (where) => `The solver's trial on ${where} has no free slot, so its quotes there are skipped.`,
  overdue: (where) => `The solver gives way on ${where}, so its quotes there win only if no other is left.`,
  trial: (where) => `The solver is on trial on ${where}, so one miss there pauses it.`,
};

/** How a solver stands in some of its scopes, whatever the scope that holds it back. */
export function standingInWords(report: ReliabilityAnswer, keys: readonly ScopeKey[], now: number): string[] {
  const obstacles = obstaclesOf(report, now).filter((obstacle) => keys.some((key) => affects(obstacle, key)));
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
