import type { Change } from '../scopes/change.ts';
import {
  type Decision,
  type InScope,
  inTurn,
  isFrom,
  type Mark,
  type Moment,
  quietly,
  type Scope,
  scopeWith,
} from '../scopes/scope.ts';
import { type Pause, pauseId, type StandingPause } from './pause.ts';

/** What voided a pause: an operator, or the correction of an order or swap. */
export interface VoidCause {
  /** Absent if an operator voided it. */
  correctedId?: string;
  /** What excused that order or swap, if that was the correction. */
  excusedBy?: string;
  /**
   * For a pause for a failed trial: the earlier pause that led to the trial, if voiding that one voided this one too.
   */
  withPauseId?: string;
}

/** Whether the scope's counts break one of its rules, as they stand. */
export type BreaksRule = (scope: Scope, moment: Moment) => boolean;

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
  moment: Moment,
): Decision {
  if (misses === 0) return quietly(scope);
  const pause = [...scope.ended, scope.running].find((candidate) => candidate && inPeriod(candidate, order));
  if (pause?.margin === undefined) return quietly(scope);

  const margin = pause.margin + misses;
  const hasLostCause = misses < 0 && (margin <= 0 || hasLostTrial(scope, pause));
  if (hasLostCause && !(pause === scope.running && breaksRule(scope, moment))) {
    const cause = { correctedId: order.id, excusedBy: order.excusedBy };
    return voidPause(scope, { ...pause, id: pauseId(scope, pause) }, cause, breaksRule, moment);
  }
  const moved = { ...pause, margin: Math.max(1, margin) };
  if (pause === scope.running) return quietly(scopeWith(scope, { running: moved }));
  return quietly(scopeWith(scope, { ended: scope.ended.map((other) => (other === pause ? moved : other)) }));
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
  moment: Moment,
): Decision {
  const wasRunning = scope.running?.number === pause.number;
  const causes = scope.trial?.causes.filter((number) => number !== pause.number) ?? [];
  const without = scopeWith(scope, {
    running: wasRunning ? undefined : scope.running,
    ended: scope.ended.filter((other) => other.number !== pause.number),
    trial: scope.trial && causes.length > 0 ? { ...scope.trial, causes } : undefined,
  });
  const change: Change = { type: 'voided', at: moment.now, era: pause.era, pauseId: pause.id, wasRunning, cause };

  const next = [...without.ended, without.running].find(
    (other) =>
      other &&
      (other.trialFrom ?? other.number) <= pause.number &&
      pause.number < other.number &&
      hasLostTrial(without, other),
  );
  const falls = next && !(next === without.running && breaksRule(without, moment));
  const along = { ...cause, withPauseId: cause.withPauseId ?? pause.id };
  return inTurn(
    without,
    (voided) => ({ scope: voided, changes: [change] }),
    (voided) =>
      falls ? voidPause(voided, { ...next, id: pauseId(scope, next) }, along, breaksRule, moment) : quietly(voided),
  );
}
