import type { PauseAnswer } from '../contract/answers.ts';
import { chainName } from '../contract/chain-names.ts';
import { iso } from '../contract/time.ts';
import type { ScopeKey } from '../rules/ids.ts';
import type { OrderReason } from '../rules/outcome.ts';
import type { Pause } from '../rules/pause.ts';
import { MAX_OUTPUTS } from '../rules/terms.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../rules/time.ts';

// The plain words for every reason. The API, the emails, the console and the command line all say the same.

export const ORDER_EXPLANATIONS: Record<OrderReason, string> = {
  no_solver: 'No solver has registered its exclusive address or quoted it, so it counts for nobody.',
  unsupported: `It has more than ${MAX_OUTPUTS} outputs, so it is not judged.`,
  no_quote: 'It was not built from a quote of this solver, and this venue counts only orders that were.',
  destination_call: 'An output makes a call on the destination chain, which can fail through no fault of the solver.',
  quote_expired: 'It was opened after the quote had expired.',
  input_mismatch: 'Its input is too far from the input that was quoted.',
  window_too_short: 'It was opened with too little of its window left to fill it.',
  on_time: 'The solver filled every output inside the window.',
  filled_by_other:
    'Someone else filled an output that was exclusive to the solver, or that the solver let its window pass on.',
  refunded: 'It was refunded without being filled on time.',
  not_filled: 'An output was still unfilled when the wait ended.',
  waiting: 'An output is not filled yet, and the wait is not over.',
  taken_by_other: 'Anyone could fill it, and someone else did so inside the window. That is neither a fill nor a miss.',
  filled_late: 'The solver filled it after the window. That is neither a fill nor a miss.',
  other_address: 'The solver filled it from another address than the exclusive one. That is neither a fill nor a miss.',
  excused: 'It would be a miss, but the operator has excused it.',
};

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en-US')} ${count === 1 ? one : many}`;

export const percent = (part: number, whole: number): string => `${Math.floor((1000 * part) / whole) / 10}%`;

export function explainPause({ reason, evidence }: Pick<Pause, 'reason' | 'evidence'>): string {
  if (reason === 'operator') return "The venue's operator started this pause.";
  if ('filled' in evidence) {
    const { filled, unfilled, limit } = evidence;
    const rate = percent(filled, filled + unfilled);
    return `Filled ${filled} of ${counted(filled + unfilled, 'swap')} (${rate}); the fill rate must be at least ${limit}%.`;
  }
  const { orders, misses, missesInARow, limit } = evidence;
  if (reason === 'trial_failed') return 'Missed an order during a trial; a trial allows no misses.';
  if (reason === 'misses_in_a_row')
    return `Missed ${counted(missesInARow, 'order')} in a row; a run of ${limit} pauses.`;
  return `Missed ${misses} of ${counted(orders, 'order')}; the limit was ${counted(limit, 'miss', 'misses')}.`;
}

export const scopeName = (scope: ScopeKey): string =>
  scope === 'solver' ? 'all chains' : scope === 'maker' ? 'streaming quotes' : chainName(scope);

/** The name of what a pause or a notice is about. */
export const whereOf = ({ scope, chain }: Pick<PauseAnswer, 'scope' | 'chain'>): string =>
  scopeName((chain ?? scope) as ScopeKey);

/** Such as `2027-01-04 12:00:00 UTC`. */
export const timeInWords = (at: number): string => `${iso(at).slice(0, 19).replace('T', ' ')} UTC`;

/** The two largest units, such as `1 hour 30 minutes`. Up to 48 hours are given as hours. */
export function durationInWords(length: number): string {
  const units = [
    ...(length > 2 * DAY ? [[DAY, 'day'] as const] : []),
    [HOUR, 'hour'],
    [MINUTE, 'minute'],
    [SECOND, 'second'],
  ] as const;
  const first = units.findIndex(([size]) => length >= size);
  if (first === -1) return '0 seconds';
  let left = length;
  return units
    .slice(first, first + 2)
    .flatMap(([size, name]) => {
      const count = Math.floor(left / size);
      left -= count * size;
      return count > 0 ? [counted(count, name)] : [];
    })
    .join(' ');
}
