import type { PauseAnswer, ReliabilityAnswer, ScopeAnswer } from '../contract/answers.ts';
import { iso } from '../contract/time.ts';
import { swapEvidence } from '../rules/breaker.ts';
import { EMPTY_COUNTER, horizonStart, LONG_TERM, stepsInside, tally } from '../rules/counts.ts';
import { chainOf, type ScopeKey } from '../rules/ids.ts';
import { orderEvidence } from '../rules/reputation.ts';
import { enforced, restrictionOfScope } from '../rules/restriction.ts';
import { missesInARow } from '../rules/runs.ts';
import { type Moment, newScope, type Scope, statusOf } from '../rules/scope.ts';
import { isEnforced } from '../rules/shadow.ts';
import type { Presence } from '../rules/streams.ts';
import { restrictionOfStreams } from '../rules/streams.ts';
import { waiting } from '../rules/trial.ts';
import type { PauseRecord } from '../store/kinds/pauses.ts';
import { makerView } from './maker.ts';
import { pauseView } from './pause.ts';

export interface Standing {
  solverId: string;
  name: string | undefined;
  /** Settled at the moment of the view. */
  scopes: readonly Scope[];
  running: readonly PauseRecord[];
  presence: Presence | undefined;
}

export function reliabilityView(standing: Standing, moment: Moment): ReliabilityAnswer {
  const { solverId, scopes, presence } = standing;
  const scopeAt = (key: ScopeKey) => scopes.find((scope) => scope.key === key);
  const pauseOf = (key: ScopeKey) => {
    const pause = standing.running.find(({ scope }) => scope === key);
    return pause ? pauseView(pause, moment) : null;
  };
  const solver = scopeAt('solver') ?? newScope(solverId, 'solver');
  const maker = scopeAt('maker') ?? (presence && newScope(solverId, 'maker'));
  return {
    solverId,
    name: standing.name ?? null,
    shadow: moment.era === 'shadow',
    solver: scopeView(solver, pauseOf('solver'), moment),
    chains: scopes
      .filter((scope) => chainOf(scope.key) && isCurrent(scope, moment))
      .map((scope) => ({ chain: scope.key, ...scopeView(scope, pauseOf(scope.key), moment) })),
    longTermMisses: longTermView(solver, moment),
    maker: maker ? { ...makerScopeView(maker, presence, moment), pause: pauseOf('maker') } : null,
    limits: moment.policy,
  };
}

const isCurrent = (scope: Scope, { now }: Moment) =>
  scope.lastCountedAt >= horizonStart(now, LONG_TERM) || missesInARow(scope.runs) > 0 || statusOf(scope) !== 'active';

function scopeView(scope: Scope, pause: PauseAnswer | null, moment: Moment): ScopeAnswer {
  const { limit: _limit, from, to: _to, ...counts } = orderEvidence(scope, moment);
  const status = statusOf(scope);
  const trial = status === 'trial' && scope.trial;
  return {
    status,
    ...counts,
    countedFrom: iso(from),
    pause,
    trial: trial
      ? {
          startedAt: iso(trial.startedAt),
          fills: trial.fills,
          pending: trial.pending,
          waiting: waiting(trial, moment.now),
          enforced: isEnforced(trial.era, moment.era),
        }
      : null,
  };
}

function longTermView({ longTerm = EMPTY_COUNTER }: Scope, { now }: Moment): ReliabilityAnswer['longTermMisses'] {
  const { total, misses } = tally(longTerm, LONG_TERM, now);
  const daily = stepsInside(longTerm, LONG_TERM, now).map((step) => ({
    day: iso(step.start),
    orders: step.total,
    fills: step.fills,
    misses: step.misses,
  }));
  return { days: LONG_TERM.steps, orders: total, misses, rate: total === 0 ? 0 : misses / total, daily };
}

function makerScopeView(scope: Scope, presence: Presence | undefined, moment: Moment) {
  const restricted = restrictionOfScope(scope);
  const restriction = {
    solverId: scope.solverId,
    scopes: restricted ? [restricted] : [],
    streams: presence && restrictionOfStreams(presence),
  };
  const { filled, unfilled } = swapEvidence(scope, moment);
  return { ...makerView(enforced(restriction, moment.era), moment.now), filled, unfilled };
}
