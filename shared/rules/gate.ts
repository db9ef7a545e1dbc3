import type { ScopeKey } from './ids.ts';
import type { Scope } from './scope.ts';
import { type Era, isEnforced } from './shadow.ts';
import type { Presence } from './streams.ts';
import { FOREVER } from './time.ts';

export interface ScopeRestriction {
  scope: ScopeKey;
  pausedUntil?: number;
  fullUntil?: number;
}

export interface StreamRestriction {
  hadStream: boolean;
  liveUntil: number;
  tampered: boolean;
}

/** All that selection needs to know of a solver. It holds instants, not states, so it expires with no write. */
export interface Restriction {
  solverId: string;
  scopes: readonly ScopeRestriction[];
  streams?: StreamRestriction;
}

/** A restriction as it is stored: each part with the era that it belongs to. */
export interface Gate extends Restriction {
  scopes: readonly (ScopeRestriction & { era: number })[];
}

export const hasPause = ({ scopes }: Restriction, now: number): boolean =>
  scopes.some(({ pausedUntil = 0 }) => now < pausedUntil);

export function gateOfScope({ key, running, trial }: Scope): Gate['scopes'][number] | undefined {
  const era = running ? running.era : trial?.era;
  if (era === undefined) return undefined;
  if (running) return { scope: key, era, pausedUntil: running.endsAt };
  return trial?.fullUntil === undefined ? undefined : { scope: key, era, fullUntil: trial.fullUntil };
}

export const gateOfStreams = (presence: Presence): StreamRestriction => ({
  hadStream: presence.hadStream,
  liveUntil: presence.unleased > 0 ? FOREVER : (presence.leases[0]?.until ?? 0),
  tampered: presence.tamperedAt !== undefined,
});

/** Shadow mode lifts pauses and trials. It leaves tampering and lost streams as they are. */
export const enforced = (gate: Gate, era: Era): Restriction => ({
  ...gate,
  scopes: gate.scopes.filter((scope) => isEnforced(scope.era, era)).map(({ era: _, ...scope }) => scope),
});
