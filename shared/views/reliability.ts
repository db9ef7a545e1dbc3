import type { PauseAnswer } from '../contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer } from '../contract/reliability-answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import { chainOf, type ScopeKey, segmentOf } from '../rules/ids.ts';
import type { Presence } from '../rules/makers/streams.ts';
import { LAST_DAY } from '../rules/operator/exclusions.ts';
import { isEnforced } from '../rules/operator/shadow.ts';
import { waiting } from '../rules/pauses/trial.ts';
import { policyFor } from '../rules/policy.ts';
import { EMPTY_COUNTER, type Horizon, horizonStart, LONG_TERM, stepsInside, tally } from '../rules/scopes/counts.ts';
import { orderEvidence } from '../rules/scopes/reputation.ts';
import { missesInARow } from '../rules/scopes/runs.ts';
import { type Conditions, newScope, type Scope, statusOf } from '../rules/scopes/scope.ts';
import type { Restriction } from '../rules/selection/restriction.ts';
import { skipsOf } from '../rules/selection/skips.ts';
import type { Blackout } from '../rules/unfilled/blackout.ts';
import { isGivingWay } from '../rules/unfilled/giving-way.ts';
import type { Exclusions } from '../store/kinds/exclusions.ts';
import type { PauseRecord } from '../store/kinds/pauses.ts';
import { excludedView } from './exclusions.ts';
import { makerStandingView } from './maker.ts';
import { pauseView, scopeKeyView } from './pause.ts';

export interface Standing {
  solverId: string;
  name: string | undefined;
  /** Brought up to the present. */
  scopes: readonly Scope[];
  restriction: Restriction | undefined;
  running: readonly PauseRecord[];
  presence: Presence | undefined;
  excluded: readonly Exclusions[];
  blackouts: readonly Blackout[];
}

/** `conditions.policy` is the solver's effective policy, with its `chains`. */
export function reliabilityView(standing: Standing, conditions: Conditions): ReliabilityAnswer {
  const { solverId, scopes, restriction, presence } = standing;
  const scopeAt = (key: ScopeKey) => scopes.find((scope) => scope.key === key);
  const pauseOf = (key: ScopeKey) => {
    const pause = standing.running.find(({ scope }) => scope === key);
    return pause ? pauseView(pause, conditions) : null;
  };
  const excludedOf = (of: Exclusions['of'], horizon: Horizon) =>
    excludedView(
      standing.excluded.find((one) => one.of === of),
      horizon,
      conditions.now,
    );
  const blackoutOn = (key: ScopeKey) => {
    const blackout = standing.blackouts.find(({ chain }) => chain === key);
    return blackout ? { from: iso(blackout.from), to: iso(blackout.to) } : null;
  };
  const on = (key: ScopeKey) => ({ ...conditions, policy: policyFor({ deployment: conditions.policy }, key) });
  const solver = scopeAt('solver') ?? newScope(solverId, 'solver');
  const maker = makerStandingView(scopeAt('maker') ?? newScope(solverId, 'maker'), presence, restriction, conditions);
  return {
    solverId,
    name: standing.name ?? null,
    shadow: conditions.era === 'shadow',
    skips: skipsOf(restriction, conditions.now).map(({ scope, reason, until }) => ({
      ...scopeKeyView(scope),
      reason,
      until: isoOrNull(until),
    })),
    solver: scopeView(solver, pauseOf('solver'), conditions),
    chains: scopes
      .filter((scope) => chainOf(scope.key) && isCurrent(scope, conditions))
      .map((scope) => ({
        chain: scope.key,
        ...scopeView(scope, pauseOf(scope.key), on(scope.key)),
        ...streakView(scope, restriction, conditions.now),
        blackout: blackoutOn(scope.key),
      })),
    segments: scopes.flatMap((scope) => {
      const segment = segmentOf(scope.key);
      return segment && isCurrent(scope, conditions)
        ? { segment, ...scopeView(scope, pauseOf(scope.key), on(scope.key)) }
        : [];
    }),
    longTermMisses: { ...longTermView(solver, conditions), excluded: excludedOf('orders', LONG_TERM) },
    maker: maker ? { ...maker, pause: pauseOf('maker'), excluded: excludedOf('swaps', LAST_DAY) } : null,
    limits: conditions.policy,
  };
}

const isCurrent = (scope: Scope, { now }: Conditions) =>
  scope.lastCountedAt >= horizonStart(now, LONG_TERM) || missesInARow(scope.runs) > 0 || statusOf(scope) !== 'active';

function scopeView(scope: Scope, pause: PauseAnswer | null, conditions: Conditions): ScopeAnswer {
  const { limit: _limit, from, to: _to, fills = 0, pending = 0, ...counts } = orderEvidence(scope, conditions);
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
          waiting: waiting(trial, conditions.now),
          enforced: isEnforced(trial.era, conditions.era),
        }
      : null,
    trialPassedAt: isoOrNull(scope.trialPassedAt),
  };
}

const onTimeView = (fills: number, decided: number) => ({ fills, onTimeRate: decided > 0 ? fills / decided : null });

function streakView(scope: Scope, restriction: Restriction | undefined, now: number) {
  const part = restriction?.givesWay?.find((part) => part.chain === scope.key && isGivingWay(part, now));
  const nextTriedAt = isoOrNull(part?.until);
  return { overdue: scope.streak?.orders ?? 0, givesWay: nextTriedAt !== null, nextTriedAt };
}

function longTermView(
  { longTerm = EMPTY_COUNTER, pending = 0 }: Scope,
  { now }: Conditions,
): Omit<ReliabilityAnswer['longTermMisses'], 'excluded'> {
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
