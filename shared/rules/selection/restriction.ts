import type { ScopeKey } from '../ids.ts';
import type { StreamRestriction } from '../makers/streams.ts';
import { type Era, isEnforced } from '../operator/shadow.ts';
import type { Scope } from '../scopes/scope.ts';
import { respelled } from '../spellings.ts';
import {
  type ChainSignals,
  type Overdue,
  overdueInForce,
  overdueOfScope,
  type StoredOverdue,
} from '../unfilled/giving-way.ts';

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
  /** The chains on which it has held orders or gives way. */
  overdue?: readonly Overdue[];
}

/** A restriction as it is stored: before shadow mode, and what is known of each chain, have had their say. */
export interface StoredRestriction extends Omit<Restriction, 'overdue'> {
  scopes: readonly (ScopeRestriction & { era: number })[];
  overdue?: readonly StoredOverdue[];
}

/** Such a restriction is not stored. */
export const isEmpty = ({ scopes, streams, overdue }: StoredRestriction): boolean =>
  scopes.length === 0 && !streams && !overdue;

export function restrictionOfScope({ key, running, trial }: Scope): StoredRestriction['scopes'][number] | undefined {
  const era = running ? running.era : trial?.era;
  if (era === undefined || era === 'shadow') return undefined;
  if (running) return { scope: key, era, pausedUntil: running.endsAt };
  return trial?.fullUntil === undefined ? undefined : { scope: key, era, fullUntil: trial.fullUntil };
}

/** What some of a solver's scopes add up to. */
export function restrictionOfScopes(solverId: string, scopes: readonly Scope[]): StoredRestriction {
  const overdue = scopes.flatMap((scope) => overdueOfScope(scope) ?? []);
  return {
    solverId,
    scopes: scopes.flatMap((scope) => restrictionOfScope(scope) ?? []),
    overdue: overdue.length > 0 ? overdue : undefined,
  };
}

/** Shadow mode lifts pauses, trials and giving way. It leaves tampering, lost streams and held orders as they are. */
export function enforced(
  { overdue = [], ...stored }: StoredRestriction,
  era: Era,
  signals?: ChainSignals,
): Restriction {
  const scopes = stored.scopes
    .filter((part) => isEnforced(part.era, era))
    .map(({ era: _, ...part }) => ({ ...part, scope: respelled(part.scope) }));
  const inForce = overdue.flatMap((part) => (signals && overdueInForce(part, era, signals)) ?? []);
  return inForce.length > 0 ? { ...stored, scopes, overdue: inForce } : { ...stored, scopes };
}
