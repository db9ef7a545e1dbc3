import { type Era, isLeftOver } from '../operator/shadow.ts';
import type { OrderOutcome } from '../orders/outcome.ts';
import { type Conditions, type Decision, nothingToTell, type Scope } from '../scopes/scope.ts';
import type { StandingPause } from './pause.ts';

export interface Trial {
  /** The number of the pause that it follows. */
  number: number;
  startedAt: number;
  era: Era;
  /** The ended pauses since the last passed trial that still stand. When none is left the trial is cancelled. */
  causes: readonly number[];
  fills: number;
  pending: number;
  /** When the windows of pending trial orders end, latest first. */
  windows: readonly { endsAt: number; orders: number }[];
  /** The instant from which a slot is free, if all are taken. */
  fullUntil?: number;
}

// Selection skips a solver long before it has this many orders waiting. If a venue ignores selection, the windows that
// end soonest are forgotten.
const WINDOWS_KEPT = 256;
const CAUSES_KEPT = 64;

export function trialAfter(pause: StandingPause, replaced: Trial | undefined): Trial {
  const earlier = replaced && replaced.era === pause.era ? replaced.causes : [];
  return {
    number: pause.number,
    startedAt: pause.endsAt,
    era: pause.era,
    causes: [...earlier, pause.number].slice(-CAUSES_KEPT),
    fills: 0,
    pending: 0,
    windows: [],
  };
}

/** A trial left over from shadow mode cannot be failed. */
export const isOnTrial = ({ trial }: Scope, { era }: Conditions): boolean =>
  trial !== undefined && !isLeftOver(trial.era, era);

/**
 * A trial takes no new orders once it has enough fills. Otherwise a busy solver would always have one pending, and
 * never pass.
 */
export const takesOrders = (trial: Trial, { policy }: Conditions): boolean => trial.fills < policy.trials.fillsToPass;

export const withOrder = (trial: Trial, windowEndsAt: number): Trial => changePending(trial, windowEndsAt, 1);

export function withOutcome(trial: Trial, windowEndsAt: number, from: OrderOutcome, to: OrderOutcome): Trial {
  if (to === 'pending') return withOrder(trial, windowEndsAt);
  const decided = from === 'pending' ? changePending(trial, windowEndsAt, -1) : trial;
  return to === 'filled' ? { ...decided, fills: decided.fills + 1 } : decided;
}

function changePending(trial: Trial, endsAt: number, change: 1 | -1): Trial {
  const orders = (trial.windows.find((window) => window.endsAt === endsAt)?.orders ?? 0) + change;
  const windows = trial.windows.filter((window) => window.endsAt !== endsAt);
  if (orders > 0) windows.push({ endsAt, orders });
  windows.sort((a, b) => b.endsAt - a.endsAt);
  return { ...trial, pending: trial.pending + change, windows: windows.slice(0, WINDOWS_KEPT) };
}

/** A trial order is waiting while it is pending and its window has not passed. */
export const waiting = (trial: Trial, now: number): number =>
  trial.windows.reduce((sum, window) => (window.endsAt >= now ? sum + window.orders : sum), 0);

function fullUntil(windows: Trial['windows'], slots: number): number | undefined {
  let taken = 0;
  for (const window of windows) {
    taken += window.orders;
    // The very instant a window ends is still inside it.
    if (taken >= slots) return window.endsAt + 1;
  }
  return undefined;
}

/** Passes the trial if it has earned that, and otherwise works out its free slots. */
export function reviewTrial(scope: Scope, conditions: Conditions): Decision {
  const { trial } = scope;
  if (!trial) return nothingToTell(scope);
  if (!scope.running && !takesOrders(trial, conditions) && trial.pending === 0) return passTrial(scope, conditions);

  const windows = trial.windows.filter((window) => window.endsAt >= conditions.now);
  const until = fullUntil(windows, conditions.policy.trials.slots);
  if (windows.length === trial.windows.length && until === trial.fullUntil) return nothingToTell(scope);
  return nothingToTell({ ...scope, trial: { ...trial, windows, fullUntil: until } });
}

export function passTrial(scope: Scope, { now }: Conditions): Decision {
  const { trial } = scope;
  if (!trial) return nothingToTell(scope);
  return {
    scope: { ...scope, trial: undefined, trialPassedAt: now },
    changes: [{ type: 'trial_passed', at: now, era: trial.era, trial: trial.number }],
  };
}
