import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer } from '../contract/reliability-answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import { chainOf, type ScopeKey } from '../rules/ids.ts';
import type { Presence } from '../rules/makers/streams.ts';
import { isEnforced } from '../rules/operator/shadow.ts';
import { waiting } from '../rules/pauses/trial.ts';
import { policyFor } from '../rules/policy.ts';
import { EMPTY_COUNTER, horizonStart, LONG_TERM, stepsInside, tally } from '../rules/scopes/counts.ts';
import { orderEvidence } from '../rules/scopes/reputation.ts';
import { missesInARow } from '../rules/scopes/runs.ts';
import { type Moment, newScope, type Scope, statusOf } from '../rules/scopes/scope.ts';
import { givingWayOf, isGivingWay } from '../rules/unfilled/giving-way.ts';
import type { PauseRecord } from '../store/kinds/pauses.ts';
import { makerStandingView } from './maker.ts';
import { pauseView } from './pause.ts';

export interface Standing {
  solverId: string;
  name: string | undefined;
  /** Settled at the moment of the view. */
  scopes: readonly Scope[];
  running: readonly PauseRecord[];
  presence: Presence | undefined;
}

/** `moment.policy` is the solver's effective policy, with its `chains`. */
export function reliabilityView(standing: Standing, moment: Moment): ReliabilityAnswer {
  const { solverId, scopes, presence } = standing;
  const scopeAt = (key: ScopeKey) => scopes.find((scope) => scope.key === key);
  const pauseOf = (key: ScopeKey) => {
    const pause = standing.running.find(({ scope }) => scope === key);
    return pause ? pauseView(pause, moment) : null;
  };
  const on = (key: ScopeKey) => ({ ...moment, policy: policyFor({ deployment: moment.policy }, key) });
  const solver = scopeAt('solver') ?? newScope(solverId, 'solver');
  const maker = makerStandingView(scopeAt('maker') ?? newScope(solverId, 'maker'), presence, moment);
  return {
    solverId,
    name: standing.name ?? null,
    shadow: moment.era === 'shadow',
    solver: scopeView(solver, pauseOf('solver'), moment),
    chains: scopes
      .filter((scope) => chainOf(scope.key) && isCurrent(scope, moment))
      .map((scope) => ({
        chain: scope.key,
        ...scopeView(scope, pauseOf(scope.key), on(scope.key)),
        ...streakView(scope, on(scope.key)),
      })),
    longTermMisses: longTermView(solver, moment),
    maker: maker ? { ...maker, pause: pauseOf('maker') } : null,
    limits: moment.policy,
  };
}

const isCurrent = (scope: Scope, { now }: Moment) =>
  scope.lastCountedAt >= horizonStart(now, LONG_TERM) || missesInARow(scope.runs) > 0 || statusOf(scope) !== 'active';

function scopeView(scope: Scope, pause: PauseAnswer | null, moment: Moment): ScopeAnswer {
  const { limit: _limit, from, to: _to, fills = 0, pending = 0, ...counts } = orderEvidence(scope, moment);
  const status = statusOf(scope);
  const trial = status === 'trial' && scope.trial;
  return {
    status,
    ...counts,
    ...onTimeView(fills, counts.orders - pending),
    pending,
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
    trialPassedAt: isoOrNull(scope.trialPassedAt),
  };
}

const onTimeView = (fills: number, decided: number) => ({ fills, onTimeRate: decided > 0 ? fills / decided : null });

function streakView(scope: Scope, { now, era }: Moment) {
  const part = era === 'shadow' ? undefined : givingWayOf(scope);
  const nextTriedAt = part && isGivingWay(part, now) ? iso(part.until) : null;
  return { overdue: scope.streak?.orders ?? 0, givesWay: nextTriedAt !== null, nextTriedAt };
}

function longTermView(
  { longTerm = EMPTY_COUNTER, pending = 0 }: Scope,
  { now }: Moment,
): ReliabilityAnswer['longTermMisses'] {
  const { total, fills, misses } = tally(longTerm, LONG_TERM, now);
  const daily = stepsInside(longTerm, LONG_TERM, now).map((step) => ({
    day: iso(step.start),
    orders: step.total,
    fills: step.fills,
    misses: step.misses,
  }));
  return {
    days: LONG_TERM.steps,
    orders: total,
    ...onTimeView(fills, Math.max(total - pending, fills + misses)),
    misses,
    rate: total === 0 ? 0 : misses / total,
    daily,
  };
}
