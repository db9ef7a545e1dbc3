import type { ScopeKey } from '../ids.ts';
import { type Era, isEnforced, isLeftOver } from '../operator/shadow.ts';
import { EMPTY_COUNTER } from '../scopes/counts.ts';
import { runsFrom } from '../scopes/runs.ts';
import { type Conditions, type Decision, lastFilled, type Mark, nothingToTell, type Scope } from '../scopes/scope.ts';
import { RECORDS_KEPT, SECOND, sortable } from '../time.ts';
import { reviewTrial, trialAfter } from './trial.ts';

export const PAUSE_REASONS = ['trial_failed', 'recent_misses', 'misses_in_a_row', 'fill_rate', 'operator'] as const;
export type PauseReason = (typeof PAUSE_REASONS)[number];

export interface OrderEvidence {
  orders: number;
  /** Filled on time, and still pending, if that was recorded. */
  fills?: number;
  pending?: number;
  misses: number;
  allowedMisses: number;
  missesInARow: number;
  /** The limit of the rule that applied: misses allowed, or the length of run that pauses. */
  limit: number;
  from: number;
  to: number;
  orderId?: string;
}

export interface SwapEvidence {
  filled: number;
  unfilled: number;
  minSwaps: number;
  /** The fill rate, in percent, below which a maker is suspended. */
  limit: number;
  from: number;
  to: number;
  swapId?: string;
}

export type Evidence = OrderEvidence | SwapEvidence;

/** Why a scope is to be paused. A suspension is a pause of the maker scope: only the trip rule differs. */
export interface Trip {
  reason: PauseReason;
  evidence: Evidence;
  /** How many fewer misses would have kept the rule from applying. An operator's pause has none. */
  margin?: number;
  /** The first order that the rule could count. */
  periodFrom: Mark;
  /** For a failed trial that broke no other rule: the number of the first pause that led to the trial. */
  trialFrom?: number;
}

/** What a scope keeps of a pause, to end it, double the next and correct it. */
export interface StandingPause extends Pick<Trip, 'margin' | 'periodFrom' | 'trialFrom'> {
  number: number;
  /** Set only if its scope has had another key since it began, so that `pauseId` would no longer give it. */
  id?: string;
  reason?: PauseReason;
  startedAt: number;
  endsAt: number;
  era: Era;
  /** The first order number after its end. */
  endNumber?: number;
}

/** A pause as the history keeps it. */
export interface Pause extends Pick<StandingPause, 'number' | 'startedAt' | 'endsAt' | 'era'> {
  id: string;
  solverId: string;
  scope: ScopeKey;
  reason: PauseReason;
  evidence: Evidence;
  periodFrom: Mark;
}

/**
 * With default settings a scope cannot have this many pauses in the time that they are kept. Beyond it the oldest is
 * dropped, and only an operator can void that one.
 */
export const PAUSES_KEPT = 64;

/** Ids sort by start, which makes them the keys of a solver's history. */
export const pauseId = (scope: Scope, pause: StandingPause): string =>
  pause.id ?? `${sortable(pause.startedAt)}-${String(pause.number).padStart(6, '0')}-${scope.key}`;

/** The base length, doubled for each recent pause that stands and was enforced to its end. */
function lengthOf(scope: Scope, { now, policy }: Conditions): number {
  const { pauses, breaker } = policy;
  const [base, max] =
    scope.key === 'maker'
      ? [breaker.suspensionSeconds, breaker.maxSuspensionSeconds ?? breaker.suspensionSeconds]
      : [pauses.baseSeconds, pauses.maxSeconds];
  const earlier = scope.ended.filter(
    (pause) => pause.era !== 'shadow' && now - pause.startedAt < pauses.lookbackSeconds * SECOND,
  );
  return Math.min(base * 2 ** earlier.length, max) * SECOND;
}

/** A pause left over from shadow mode skips no quotes, so it must not keep a real one from starting. */
export const isPaused = ({ running }: Scope, { era }: Conditions): boolean =>
  running !== undefined && !isLeftOver(running.era, era);

export function startPause(
  scope: Scope,
  trip: Trip,
  conditions: Conditions,
  length = lengthOf(scope, conditions),
): Decision {
  const { now, era } = conditions;
  const span = { number: scope.pauseCount + 1, startedAt: now, endsAt: now + length, era };
  const { evidence, ...rule } = trip;
  const running = { ...span, ...rule };
  const { reason, periodFrom } = rule;
  const pause = {
    ...span,
    id: pauseId(scope, running),
    solverId: scope.solverId,
    scope: scope.key,
    reason,
    evidence,
    periodFrom,
  };
  const replacedId = scope.running && pauseId(scope, scope.running);
  return {
    scope: { ...scope, pauseCount: span.number, running },
    changes: [{ type: 'paused', at: now, era, pause, replacedId }],
  };
}

/** Ends the running pause at `at`: counts and runs restart from zero, and the trial begins. */
export function endPause(scope: Scope, at: number, { policy, era }: Conditions): Decision {
  const { running, nextNumber } = scope;
  if (!running) return nothingToTell(scope);
  // An order's record can be kept alive by a late fact, so its pause stays correctable for twice as long.
  const keptFrom = at - Math.max(policy.pauses.lookbackSeconds * SECOND, 2 * RECORDS_KEPT);
  const enforcedIn: Era = isEnforced(running.era, era) ? era : 'shadow';
  const ended = [...scope.ended, { ...running, era: enforcedIn, endsAt: at, endNumber: nextNumber }];
  const kept = ended.filter((pause) => pause.endsAt > keptFrom).slice(-PAUSES_KEPT);
  // A pause that is dropped from this list was not voided, so a later pause for failing its trial keeps its cause for good.
  const forgotten = ended[ended.length - kept.length - 1]?.number ?? 0;
  return {
    scope: {
      ...scope,
      lastFilledNumber: lastFilled(scope) || undefined,
      pending: undefined,
      restart: { at, number: nextNumber },
      recent: EMPTY_COUNTER,
      runs: runsFrom(nextNumber),
      running: undefined,
      ended: kept.map((pause) =>
        pause.trialFrom && pause.trialFrom <= forgotten ? { ...pause, trialFrom: undefined } : pause,
      ),
      trial: scope.key === 'maker' ? undefined : trialAfter({ ...running, endsAt: at }, scope.trial),
    },
    changes: [{ type: 'ended', at, era: running.era, pauseId: pauseId(scope, running) }],
  };
}

/** Brings a scope up to the present. Every reader and writer does this first, so nothing waits for a timer. */
export function endPauseIfDue(scope: Scope, conditions: Conditions): Decision {
  const { running } = scope;
  return running && conditions.now >= running.endsAt
    ? endPause(scope, running.endsAt, conditions)
    : reviewTrial(scope, conditions);
}
