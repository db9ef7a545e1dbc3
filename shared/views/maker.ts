import type { MakerAnswer, MakerStandingAnswer } from '../contract/maker-answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import { swapEvidence } from '../rules/makers/breaker.ts';
import { makerStatus } from '../rules/makers/status.ts';
import { lastStreamEnd, newPresence, type Presence, restrictionOfStreams } from '../rules/makers/streams.ts';
import type { Conditions, Scope } from '../rules/scopes/scope.ts';
import type { Restriction } from '../rules/selection/restriction.ts';

export function makerView(restriction: Restriction | undefined, now: number): MakerAnswer {
  const status = makerStatus(restriction, now);
  return { ...status, suspendedUntil: isoOrNull(status.suspendedUntil) };
}

/** Nothing for a solver that is no maker: it has had no stream and no swap, and no operator has it suspended. */
export function makerStandingView(
  scope: Scope,
  presence: Presence = newPresence(scope.solverId),
  restriction: Restriction | undefined,
  conditions: Conditions,
): MakerStandingAnswer | undefined {
  if (!presence.hadStream && scope.lastCountedAt === 0 && !scope.running) return undefined;
  const streams = restrictionOfStreams(presence);
  const { filled, unfilled } = swapEvidence(scope, conditions);
  const streamLive = conditions.now < streams.liveUntil;
  const { tamperedAt, tamperedSwapId = null } = presence;
  return {
    ...makerView(restriction, conditions.now),
    filled,
    unfilled,
    streamLive,
    streamEndedAt: streamLive ? null : isoOrNull(lastStreamEnd(streams)),
    tampering: tamperedAt === undefined ? null : { at: iso(tamperedAt), swapId: tamperedSwapId },
  };
}
