import { chainName } from '../contract/chain-names.ts';
import { MAX_CHAINS } from '../rules/orders/chain-limit.ts';
import { type CountedOrder, isCounted, type OpenedOrder, type Unseen } from '../rules/orders/order.ts';
import type { OrderReason } from '../rules/orders/outcome.ts';
import { LOOKED_FOR } from '../rules/orders/proof.ts';
import { MAX_OUTPUTS } from '../rules/orders/terms.ts';
import { toBeReadTo } from '../rules/orders/waiting.ts';
import { timeInWords } from './words.ts';

const ORDER_EXPLANATIONS: Record<Exclude<OrderReason, 'excused' | 'unsupported'>, string> = {
  no_solver: 'No solver has registered its exclusive address or quoted it, so it counts for nobody.',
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
  if (excusedBy?.type === 'operator') return 'the operator has excused it';
  const what = excusedBy?.type === 'blackout' ? 'a blackout' : 'an incident';
  if (!excusedFor) return `${what} excuses it`;
  const { chain, from, to } = excusedFor;
  const span =
    to === undefined ? `that began at ${timeInWords(from)}` : `from ${timeInWords(from)} to ${timeInWords(to)}`;
  return `it is excused by ${what}${chain ? ` on ${chainName(chain)}` : ''} ${span}`;
}

const UNSEEN: Record<Unseen['cause'], (chain: string) => string> = {
  dropped: () => 'one could not be kept, since too many came before its opening or a stored item was damaged',
  unwatched: (chain) => `nobody watches ${chain}, which has no reader, no reported progress and no fill on record`,
  no_hash: (chain) => `an output to ${chain} was reported without its hash, which the reader matches logs by`,
  other_settler: (chain) => `an output names no settler that the reader of ${chain} follows`,
  other_id: (chain) => `its id is not the 32 bytes that the settler on ${chain} knows it by`,
  too_early: (chain) => `it was opened before the first block of ${chain} whose fills the reader could record`,
  stopped: (chain) => `the reader of ${chain} was stopped before it could ask the settler`,
  no_log: (chain) => `the settler on ${chain} has a fill on record, but the node gave no log of it in 24 hours`,
};

function explainUnsupported({ opening, terms, wait }: OpenedOrder): string {
  if (opening.outputCount)
    return `It is too large to judge: it has ${opening.outputCount} outputs, and the limit is ${MAX_OUTPUTS}.`;
  if (terms.exclusion)
    return `It is not judged, since it would take its solver past the limit of ${MAX_CHAINS} chains.`;
  const unseen = wait?.state === 'unseen' ? wait.unseen : undefined;
  const cause = unseen ? `: ${UNSEEN[unseen.cause](chainName(unseen.chain))}` : '';
  return `Fillwatch could not have seen its fill${cause}. So it does not count against the solver.`;
}

function explainWait(order: CountedOrder): string | undefined {
  const { wait, refund, terms } = order;
  if (!wait || !('chain' in wait)) return undefined;
  const chain = chainName(wait.chain);
  switch (wait.state) {
    case 'indexer': {
      const lack = refund ? 'It was refunded, but' : 'An output is not filled yet, and';
      return `${lack} it waits for the indexer: it is not judged until ${chain} has been read to ${timeInWords(toBeReadTo(order))}.`;
    }
    case 'settler':
      return `No fill was found, and it waits for the settler: it is not judged until the reader of ${chain} has asked for the settler's own record.`;
    case 'escrow':
      return `No fill was found, and it waits for the escrow: it is not judged until the reader of ${chain} has asked whether its inputs were deposited.`;
    case 'log':
      return `The settler on ${chain} has a fill on record, and it waits for the log, which says whose fill that is. The reader looks for it until ${timeInWords(terms.waitEndsAt + LOOKED_FOR)}.`;
  }
}

export function explainOrder(order: OpenedOrder): string {
  const { outcome, reason } = order.verdict;
  if (reason === 'unsupported') return explainUnsupported(order);
  if (reason === 'excused') return `It would be a miss, but ${excuseInWords(order)}.`;
  if (reason === 'filled_late' && outcome === 'missed') {
    return 'The solver filled it after the window, which this venue counts as a miss.';
  }
  if (reason === 'withdrawn' && !order.withdrawal) {
    return `The escrow on ${order.opening.otherOrigins?.length ? 'one of its origins' : chainName(order.opening.originChain)} never took its inputs, so there was nothing to fill.`;
  }
  return (reason === 'waiting' && isCounted(order) && explainWait(order)) || ORDER_EXPLANATIONS[reason];
}
