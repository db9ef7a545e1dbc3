import type { ScopeKey } from '../ids.ts';
import type { Excuse } from '../operator/excuse.ts';
import type { Era } from '../operator/shadow.ts';
import type { StandingPause } from '../pauses/pause.ts';
import type { Trial } from '../pauses/trial.ts';
import type { Policy } from '../policy.ts';
import { SECOND } from '../time.ts';
import type { Streak } from '../unfilled/giving-way.ts';
import type { Change } from './change.ts';
import { breakerHorizon, type Counter, EMPTY_COUNTER, type Horizon, horizonStart, recentHorizon } from './counts.ts';
import { type Runs, runsFrom } from './runs.ts';

/** A point in a scope's history. The number tells apart orders recorded within the same millisecond. */
export interface Mark {
  at: number;
  number: number;
}

/** Everything that a decision about one scope reads. The maker scope counts swaps, and has no runs and no trial. */
export interface Scope {
  solverId: string;
  key: ScopeKey;
  nextNumber: number;
  lastCountedAt: number;
  restart: Mark;
  recent: Counter;
  /** Only the solver scope has it. */
  longTerm?: Counter;
  runs: Runs;
  /** The number of the latest `filled` order from before the restart. The runs only know of orders since then. */
  lastFilledNumber?: number;
  /** How many of the orders that it sees are pending. */
  pending?: number;
  /** Only the solver scope has it: one of the solver's exclusive orders has come with its quote. */
  quotesReported?: true;
  /** Only a chain's scope has these three. */
  streak?: Streak;
  /**
   * A fill on time was reported `delay` after its order's opening. Up to the instant `until`, giving way begins that
   * much later.
   */
  slowReports?: { delay: number; until: number };
  /** When the solver was last told that it gives way. */
  gaveWayAt?: number;
  pauseCount: number;
  running?: StandingPause;
  /** Recent pauses that ran their course and are not voided, oldest first. */
  ended: readonly StandingPause[];
  trial?: Trial;
  /** When it last passed a trial. It is shown, and decides nothing. */
  trialPassedAt?: number;
}

/** What an order or swap remembers of its place in one scope. */
export interface Entry {
  number: number;
  /** The start of the step that counts it. */
  step: number;
  /** The trial it is an order of. */
  trial?: number;
}

/** An order or swap as one scope knows it. */
export interface InScope extends Entry, Mark {
  id: string;
  excusedBy?: Excuse;
}

/** What a decision depends on, apart from the scope itself. */
export interface Conditions {
  now: number;
  policy: Policy;
  era: Era;
}

export interface Decision {
  scope: Scope;
  changes: readonly Change[];
}

export type Status = 'active' | 'paused' | 'trial';

export function newScope(solverId: string, key: ScopeKey): Scope {
  return {
    solverId,
    key,
    nextNumber: 1,
    lastCountedAt: 0,
    restart: { at: 0, number: 1 },
    recent: EMPTY_COUNTER,
    runs: runsFrom(1),
    pauseCount: 0,
    ended: [],
    // V8 copies an object many times faster if the copy gains no field, and a backtest copies scopes millions of times.
    longTerm: undefined,
    lastFilledNumber: undefined,
    pending: undefined,
    streak: undefined,
    slowReports: undefined,
    gaveWayAt: undefined,
    running: undefined,
    trial: undefined,
    trialPassedAt: undefined,
  };
}

export const statusOf = (scope: Scope): Status => (scope.running ? 'paused' : scope.trial ? 'trial' : 'active');

/** The number of its latest `filled` order, or 0 if it has had none. */
export function lastFilled({ lastFilledNumber = 0, runs, restart }: Scope): number {
  const afterFill = runs.at(-1)?.first ?? 0;
  return Math.max(lastFilledNumber, afterFill > restart.number ? afterFill - 1 : 0);
}

export const isFrom = (start: Mark, order: Mark): boolean => order.at >= start.at && order.number >= start.number;

/** A scope sees only orders from its last restart onwards. */
export const sees = (scope: Scope, order: Mark): boolean => isFrom(scope.restart, order);

export const horizonOf = (scope: Scope, policy: Policy): Horizon =>
  scope.key === 'maker' ? breakerHorizon(policy) : recentHorizon(policy);

export const countedFrom = (scope: Scope, { now, policy }: Conditions): number =>
  Math.max(scope.restart.at, horizonStart(now, horizonOf(scope, policy)));

/** The first order or swap that the scope's counts hold. */
export const firstCounted = (scope: Scope, conditions: Conditions): Mark => ({
  at: countedFrom(scope, conditions),
  number: scope.restart.number,
});

const NO_CHANGES: readonly Change[] = [];

export const nothingToTell = (scope: Scope): Decision => ({ scope, changes: NO_CHANGES });

/** Two decisions as one, where the second was made on the scope that the first left. */
export const after = (first: Decision, second: Decision): Decision =>
  first.changes.length > 0 ? { scope: second.scope, changes: [...first.changes, ...second.changes] } : second;

/** Applies rules one after another, each to the scope that the last one left. */
export const inTurn = (scope: Scope, ...rules: ((scope: Scope) => Decision)[]): Decision =>
  rules.reduce((decision, rule) => after(decision, rule(decision.scope)), nothingToTell(scope));

/**
 * The scope as if it had forgotten every order before `now`, for when its counts can no longer be trusted. Its pauses
 * stand, and only an operator can void them. A trial begins again.
 */
export function restarted(scope: Scope, now: number): Scope {
  // The time in seconds is higher than any order number that the scope can have given out.
  const restart = { at: now, number: Math.floor(now / SECOND) };
  const sealed = (pause: StandingPause) => ({ ...pause, margin: undefined, periodFrom: restart });
  return {
    ...scope,
    nextNumber: restart.number,
    restart,
    recent: EMPTY_COUNTER,
    runs: runsFrom(restart.number),
    pending: undefined,
    running: scope.running && sealed(scope.running),
    ended: scope.ended.map((pause) => ({ ...sealed(pause), endNumber: restart.number })),
    trial: scope.trial && { ...scope.trial, fills: 0, pending: 0, windows: [], fullUntil: undefined },
  };
}
