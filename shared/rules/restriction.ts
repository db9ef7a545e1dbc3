import type { ScopeKey } from './ids.ts';
import type { Scope } from './scope.ts';
import { type Era, isEnforced } from './shadow.ts';
import type { StreamRestriction } from './streams.ts';

export interface ScopeRestriction {
  scope: ScopeKey;
  pausedUntil?: number;
  fullUntil?: number;
}

/** All that selection needs to know of a solver. It holds instants, not states, so it expires with no write. */
export interface Restriction {
  solverId: string;
  scopes: readonly ScopeRestriction[];
  streams?: StreamRestriction;
}

/** A restriction as it is stored: each part with the era that it belongs to. */
export interface StoredRestriction extends Restriction {
  scopes: readonly (ScopeRestriction & { era: number })[];
}

export const hasPause = ({ scopes }: Restriction, now: number): boolean =>
  scopes.some(({ pausedUntil = 0 }) => now < pausedUntil);

export function restrictionOfScope({ key, running, trial }: Scope): StoredRestriction['scopes'][number] | undefined {
  const era = running ? running.era : trial?.era;
  if (era === undefined || era === 'shadow') return undefined;
  if (running) return { scope: key, era, pausedUntil: running.endsAt };
  return trial?.fullUntil === undefined ? undefined : { scope: key, era, fullUntil: trial.fullUntil };
}

/** Shadow mode lifts pauses and trials. It leaves tampering and lost streams as they are. */
export const enforced = (restriction: StoredRestriction, era: Era): Restriction => ({
  ...restriction,
  scopes: restriction.scopes.filter((scope) => isEnforced(scope.era, era)).map(({ era: _, ...scope }) => scope),
});
