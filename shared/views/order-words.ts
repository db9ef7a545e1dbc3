import { chainName } from '../contract/chain-names.ts';
import { MAX_CHAINS } from '../rules/orders/chain-limit.ts';
import type { OpenedOrder } from '../rules/orders/order.ts';
import type { OrderReason } from '../rules/orders/outcome.ts';
import { MAX_OUTPUTS } from '../rules/orders/terms.ts';
import { timeInWords } from './words.ts';

const ORDER_EXPLANATIONS: Record<OrderReason, string> = {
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
  excused: 'It would be a miss, but an incident excuses it.',
};

export function explainOrder({ verdict: { reason }, terms, blackout, excusedBy }: OpenedOrder): string {
  if (reason === 'waiting' && blackout) {
    const chain = chainName(blackout.chain);
    return blackout.releaseAt === undefined
      ? `It is held: several solvers have overdue orders to ${chain} and nobody is seen to fill there, so the chain or the reporting may be down. It is judged after the next fill there.`
      : `It is held until ${timeInWords(blackout.releaseAt)}: ${chain} has had a fill after a blackout, and the order gets one more wait.`;
  }
  if (reason === 'unsupported' && !terms.exclusion) {
    return 'Fillwatch would not have seen its fill: an output lacks its hash, or its settler or its block is not read. So its silence is no evidence.';
  }
  if (reason === 'excused' && excusedBy === 'operator') return 'It would be a miss, but the operator has excused it.';
  if (reason === 'excused' && excusedBy === 'blackout') return 'A blackout held it for 48 hours, so it is excused.';
  return ORDER_EXPLANATIONS[reason];
}
