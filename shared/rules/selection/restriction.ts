import type { ScopeKey } from '../ids.ts';
import type { StreamRestriction } from '../makers/streams.ts';
import { type Era, isEnforced } from '../operator/shadow.ts';
import type { Scope } from '../scopes/scope.ts';
import { FOREVER } from '../time.ts';
import { type GivingWay, givingWayOf } from '../unfilled/giving-way.ts';

export interface ScopeRestriction {
  scope: ScopeKey;
  pausedUntil?: number;
  fullUntil?: number;
  /** The rules imposed it, and no operator, so the solver may still win as a last resort. */
  byRule?: true;
}

/** All that selection needs to know of a solver. It holds instants, not states, so it expires with no write. */
export interface Restriction {
  solverId: string;
  scopes: readonly ScopeRestriction[];
  streams?: StreamRestriction;
  givesWay?: readonly GivingWay[];
}

/** A restriction as it is stored. Each part has its era, by which `enforced` leaves out what shadow mode has lifted. */
export interface StoredRestriction extends Restriction {
  scopes: readonly (ScopeRestriction & { era: number })[];
}

/** Such a restriction is not stored. */
export const isEmpty = ({ scopes, streams, givesWay }: StoredRestriction): boolean =>
  scopes.length === 0 && !streams && !givesWay;

export function restrictionOfScope({ key, running, trial }: Scope): StoredRestriction['scopes'][number] | undefined {
  const era = running ? running.era : trial?.era;
  if (era === undefined || era === 'shadow') return undefined;
  if (running)
    return { scope: key, era, pausedUntil: running.endsAt, byRule: running.reason !== 'operator' || undefined };
  return trial?.fullUntil === undefined ? undefined : { scope: key, era, fullUntil: trial.fullUntil, byRule: true };
}

/** What some of a solver's scopes add up to. */
export function restrictionOfScopes(solverId: string, scopes: readonly Scope[]): StoredRestriction {
  const givesWay = scopes.map(givingWayOf).filter((part) => part !== undefined);
  return {
    solverId,
    scopes: scopes.map(restrictionOfScope).filter((part) => part !== undefined),
    givesWay: givesWay.length > 0 ? givesWay : undefined,
  };
}

/** What a damaged restriction reads as. Every client knows how to honour it, and it binds in whichever era is running. */
export const pausedWithoutEnd = (solverId: string): StoredRestriction => ({
  solverId,
  scopes: (['solver', 'maker'] as const).map((scope) => ({ scope, era: 0, pausedUntil: FOREVER })),
});

/** Shadow mode lifts pauses, trials and giving way. It leaves tampering and lost streams as they are. */
export function enforced({ givesWay, ...stored }: StoredRestriction, era: Era): Restriction {
  const scopes = stored.scopes
    .filter((part) => isEnforced(part.pausedUntil === FOREVER ? era : part.era, era))
    .map(({ era: _, ...part }) => part);
  return givesWay && era !== 'shadow' ? { ...stored, scopes, givesWay } : { ...stored, scopes };
}
