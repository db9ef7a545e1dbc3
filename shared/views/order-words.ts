import { chainName } from '../contract/chain-names.ts';
import { MAX_CHAINS } from '../rules/orders/chain-limit.ts';
import type { OpenedOrder } from '../rules/orders/order.ts';
import { isCounted } from '../rules/orders/order.ts';
import type { OrderReason } from '../rules/orders/outcome.ts';
import { MAX_OUTPUTS } from '../rules/orders/terms.ts';
import { toBeReadTo } from '../rules/orders/waiting.ts';
import { timeInWords } from './words.ts';

const ORDER_EXPLANATIONS: Record<Exclude<OrderReason, 'excused'>, string> = {
  no_solver: 'No solver has registered its exclusive address or quoted it, so it counts for nobody.',
  unsupported: `It has more than ${MAX_OUTPUTS} outputs, or would take its solver past ${MAX_CHAINS} chains, so it is not judged.`,
  no_quote: 'It was not built from a quote of this solver, and this venue counts only orders that were.',
  destination_call: 'An output makes a call on the destination chain, which can fail through no fault of the solver.',
  quote_expired: 'It was opened after the quote had expired.',
  input_mismatch: 'Its input is too far from the input that was quoted.',
  output_mismatch: 'It asks for other outputs than were quoted, or for too much more.',
  window_too_short: 'It was opened with too little of its window left to fill it.',
  on_time: 'The solver filled every output inside the window.',
  withdrawn: 'The venue withdrew it: a reorganisation removed it, or its user cancelled it.',
  filled_by_other: 'Someone else filled an output, and the order was exclusive or its window had ended.',
  refunded: 'It was refunded without being filled on time.',
  not_filled: 'An output was still unfilled when the wait ended.',
  waiting: 'An output is not filled yet, and the wait is not over.',
  taken_by_other: 'Anyone could fill it, and someone else did so inside the window. That is neither a fill nor a miss.',
  filled_late: 'The solver filled it after the window. That is neither a fill nor a miss.',
  other_address: 'The solver filled it from another address than the exclusive one. That is neither a fill nor a miss.',
  contradicted: "It would be a miss, but a fill of the solver's own was reported too, and could not be recorded.",
};

function excuseInWords({ excusedBy, excusedFor }: OpenedOrder): string {
  if (excusedBy === 'operator') return 'the operator has excused it';
  const what = excusedBy === 'blackout' ? 'a blackout' : 'an incident';
  if (!excusedFor) return `${what} excuses it`;
  const { chain, from, to } = excusedFor;
  const span =
    to === undefined ? `that began at ${timeInWords(from)}` : `from ${timeInWords(from)} to ${timeInWords(to)}`;
  return `it is excused by ${what}${chain ? ` on ${chainName(chain)}` : ''} ${span}`;
}

export function explainOrder(order: OpenedOrder): string {
  const { terms, wait, verdict } = order;
  const { outcome, reason } = verdict;
  if (reason === 'waiting' && wait?.state === 'indexer' && isCounted(order)) {
    const lack = order.refund ? 'It was refunded, but' : 'An output is not filled yet, and';
    return `${lack} it waits for the indexer: it is not judged until ${chainName(wait.chain)} has been read to ${timeInWords(toBeReadTo(order))}.`;
  }
  if (reason === 'filled_late' && outcome === 'missed') {
    return 'The solver filled it after the window, which this venue counts as a miss.';
  }
  if (reason === 'unsupported' && !terms.exclusion) {
    return 'Fillwatch would not have seen its fill: an output lacks its hash, or its settler or its block is not read. So its silence is no evidence.';
  }
  return reason === 'excused' ? `It would be a miss, but ${excuseInWords(order)}.` : ORDER_EXPLANATIONS[reason];
}
