import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import type { CountedOrder } from '../orders/order.ts';
import type { Hold } from '../orders/wait.ts';
import { DAY } from '../time.ts';

/** The checks whose answer is kept with the order. */
export const ANSWERED_CHECKS = ['deposit', 'visibility', 'settler', 'recipient'] as const;

export const FINDING_REASONS = [
  'withdrawn',
  'quote_expired',
  'window_too_short',
  'unfillable',
  'destination_call',
  'unsupported',
] as const;

/** Why Fillwatch cannot judge an order. */
export const UNSUPPORTED_CAUSES = [
  'dropped',
  'unwatched',
  'no_hash',
  'other_settler',
  'other_id',
  'too_early',
  'no_log',
  'stopped',
  'no_answer',
] as const;
export type UnsupportedCause = (typeof UNSUPPORTED_CAUSES)[number];

/** What a check has found that keeps an order from being a miss. */
export interface Finding {
  check: (typeof ANSWERED_CHECKS)[number];
  reason: (typeof FINDING_REASONS)[number];
  chain?: Chain;
  cause?: UnsupportedCause;
}

export type CheckResult = { type: 'passed' } | { type: 'held'; hold: Hold } | { type: 'found'; finding: Finding };

export type Check = (ledger: Ledger, order: CountedOrder) => CheckResult;

/** How long a check waits for a reader's answer. */
export const ANSWERED_WITHIN = DAY;

export const PASSED: CheckResult = { type: 'passed' };
export const held = (hold: Hold): CheckResult => ({ type: 'held', hold });
export const found = (finding: Finding): CheckResult => ({ type: 'found', finding });
export const unsupported = (check: Finding['check'], cause: UnsupportedCause, chain?: Chain): CheckResult =>
  found({ check, reason: 'unsupported', cause, chain });
