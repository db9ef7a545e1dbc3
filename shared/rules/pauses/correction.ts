import type { Excuse } from '../operator/excuse.ts';
import type { Change } from '../scopes/change.ts';
import {
  type Conditions,
  type Decision,
  type InScope,
  inTurn,
  isFrom,
  type Mark,
  nothingToTell,
  type Scope,
} from '../scopes/scope.ts';
import { type Pause, pauseId, type StandingPause } from './pause.ts';

/** What voided a pause: an operator, or the correction of an order or swap. */
export interface VoidCause {
  /** Absent if an operator voided it. */
  correctedId?: string;
  /** What excused that order or swap, if that was the correction. */
  excusedBy?: Excuse;
  /**
   * For a pause for a failed trial: the earlier pause that led to the trial, if voiding that one voided this one too.
   */
  withPauseId?: string;
}

/** Whether the scope's counts break one of its rules, as they stand. */
export type BreaksRule = (scope: Scope, conditions: Conditions) => boolean;

/** A pause's period runs from the first order that its rule could count to its own end. */
function inPeriod(pause: StandingPause, order: Mark): boolean {
  const over = pause.endNumber !== undefined && isFrom({ at: pause.endsAt, number: pause.endNumber }, order);
  return isFrom(pause.periodFrom, order) && !over;
}

/**
 * An order became a miss (1) or stopped being one (-1), and the margin of its period's pause follows. Say 5 misses paused
 * a scope that was allowed 2. The margin is 3, so the third of them to be corrected voids the pause.
 */
export function moveMargin(
  scope: Scope,
  order: InScope,
  misses: number,
  breaksRule: BreaksRule,
  conditions: Conditions,
): Decision {
  if (misses === 0) return nothingToTell(scope);
  const pause = [...scope.ended, scope.running].find((candidate) => candidate && inPeriod(candidate, order));
  if (pause?.margin === undefined) return nothingToTell(scope);

  const margin = pause.margin + misses;
  const hasLostCause = misses < 0 && (margin <= 0 || hasLostTrial(scope, pause));
  if (hasLostCause && !(pause === scope.running && breaksRule(scope, conditions))) {
    const cause = { correctedId: order.id, excusedBy: order.excusedBy };
    return voidPause(scope, { ...pause, id: pauseId(scope, pause) }, cause, breaksRule, conditions);
  }
  const moved = { ...pause, margin: Math.max(1, margin) };
  if (pause === scope.running) return nothingToTell({ ...scope, running: moved });
  return nothingToTell({ ...scope, ended: scope.ended.map((other) => (other === pause ? moved : other)) });
}

/** Whether a pause was for a failed trial alone, and none of the pauses that led to that trial still stands. */
const hasLostTrial = ({ ended }: Scope, { trialFrom, number }: StandingPause): boolean =>
  trialFrom !== undefined && !ended.some((other) => other.number >= trialFrom && other.number < number);

/**
 * A running pause just stops: the counts stay, and no trial begins. An ended one also cancels its trial, and voids a
 * later pause for failing that trial, unless another pause that led to the trial still stands.
 */
export function voidPause(
  scope: Scope,
  pause: Pick<Pause, 'id' | 'number' | 'era'>,
  cause: VoidCause,
  breaksRule: BreaksRule,
  conditions: Conditions,
): Decision {
  const wasRunning = scope.running?.number === pause.number;
  const causes = scope.trial?.causes.filter((number) => number !== pause.number) ?? [];
  const without = {
    ...scope,
    running: wasRunning ? undefined : scope.running,
    ended: scope.ended.filter((other) => other.number !== pause.number),
    trial: scope.trial && causes.length > 0 ? { ...scope.trial, causes } : undefined,
  };
  const change: Change = { type: 'voided', at: conditions.now, era: pause.era, pauseId: pause.id, wasRunning, cause };

  const next = [...without.ended, without.running].find(
    (other) =>
      other &&
      (other.trialFrom ?? other.number) <= pause.number &&
      pause.number < other.number &&
      hasLostTrial(without, other),
  );
  const falls = next && !(next === without.running && breaksRule(without, conditions));
  const along = { ...cause, withPauseId: cause.withPauseId ?? pause.id };
  return inTurn(
    without,
    (voided) => ({ scope: voided, changes: [change] }),
    (voided) =>
      falls
        ? voidPause(voided, { ...next, id: pauseId(scope, next) }, along, breaksRule, conditions)
        : nothingToTell(voided),
  );
}
