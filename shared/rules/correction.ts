import { type Pause, pauseId, type StandingPause } from './pause.ts';
import { type Decision, isFrom, type Mark, type Moment, quietly, type Scope } from './scope.ts';

/** A pause's period runs from the scope's last restart before it to its own end. */
function inPeriod(pause: StandingPause, order: Mark): boolean {
  const over = pause.endNumber !== undefined && isFrom({ at: pause.endsAt, number: pause.endNumber }, order);
  return isFrom(pause.periodFrom, order) && !over;
}

/** An order became a miss (1) or stopped being one (-1). The margin of its period's pause follows, and at zero voids it. */
export function moveMargin(scope: Scope, order: Mark, misses: number, moment: Moment): Decision {
  if (misses === 0) return quietly(scope);
  const pause = [...scope.ended, scope.running].find((candidate) => candidate && inPeriod(candidate, order));
  if (pause?.margin === undefined) return quietly(scope);

  const moved = { ...pause, margin: pause.margin + misses };
  if (moved.margin <= 0) return voidPause(scope, { ...pause, id: pauseId(scope, pause) }, moment);
  if (pause === scope.running) return quietly({ ...scope, running: moved });
  return quietly({ ...scope, ended: scope.ended.map((other) => (other === pause ? moved : other)) });
}

/** Running, it stops and resets nothing. Ended, it takes its trial along unless another pause still stands behind that. */
export function voidPause(scope: Scope, pause: Pick<Pause, 'id' | 'number' | 'era'>, { now }: Moment): Decision {
  const wasRunning = scope.running?.number === pause.number;
  const causes = scope.trial?.causes.filter((number) => number !== pause.number) ?? [];
  return {
    scope: {
      ...scope,
      running: wasRunning ? undefined : scope.running,
      ended: scope.ended.filter((other) => other.number !== pause.number),
      trial: scope.trial && causes.length > 0 ? { ...scope.trial, causes } : undefined,
    },
    changes: [{ type: 'voided', at: now, era: pause.era, pauseId: pause.id, wasRunning }],
  };
}
