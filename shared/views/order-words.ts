import { chainName } from '../contract/chain-names.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import type { Cover } from '../rules/checks/excuse.ts';
import { ANSWERED_WITHIN, type Finding, type UnsupportedCause } from '../rules/checks/result.ts';
import { MAX_CHAINS } from '../rules/orders/chain-limit.ts';
import { type CountedOrder, findingOf, isCounted, type OpenedOrder, toBeReadTo } from '../rules/orders/order.ts';
import type { OrderReason } from '../rules/orders/outcome.ts';
import { MAX_OUTPUTS } from '../rules/orders/terms.ts';
import { ENDS_BY_ITSELF, noFillSince } from './blackout.ts';
import { spanInWords, timeInWords } from './words.ts';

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
  unfillable: 'A token refuses to pay its recipient.',
  contradicted: "It would be a miss, but a fill of the solver's own was reported too, and could not be recorded.",
};

function excuseInWords({ excusedBy, excusedFor }: OpenedOrder): string {
  if (excusedBy?.type === 'operator') return 'the operator has excused it';
  const what = excusedBy?.type === 'blackout' ? 'a blackout' : 'an incident';
  if (!excusedFor) return `${what} excuses it`;
  return `it is excused by ${what} ${spanInWords(excusedFor)}`;
}

const UNSEEN: Record<UnsupportedCause, (chain: string) => string> = {
  dropped: () => 'one could not be kept, since too many came before its opening or a stored item was damaged',
  unwatched: (chain) => `nobody watches ${chain}, which has no reader, no reported progress and no fill on record`,
  no_hash: (chain) => `an output to ${chain} was reported without its hash, which the reader matches logs by`,
  other_settler: (chain) => `an output names no settler that the reader of ${chain} follows`,
  other_id: (chain) => `its id is not the 32 bytes that the settler on ${chain} knows it by`,
  too_early: (chain) => `it was opened before the first block of ${chain} whose logs the reader could record`,
  stopped: (chain) => `the reader of ${chain} was stopped before it had the answer`,
  no_answer: (chain) => `the reader of ${chain} had no answer from its node in 24 hours`,
  no_log: (chain) => `the settler on ${chain} has a fill on record, but the node gave no log of it in 24 hours`,
};

const UNKNOWN: Record<Finding['check'], string> = {
  deposit: 'tell whether its user had deposited',
  visibility: 'have seen its fill',
  settler: 'have seen its fill',
  recipient: 'tell whether its recipient could be paid',
};

function explainFinding({ check, reason, cause, chain }: Finding): string {
  const name = chain ? chainName(chain) : 'its origin';
  switch (reason) {
    case 'unsupported':
      return `Fillwatch could not ${UNKNOWN[check]}${cause ? `: ${UNSEEN[cause](name)}` : ''}.`;
    case 'withdrawn':
      return `The escrow on ${name} had not taken its inputs when its window ended.`;
    case 'quote_expired':
      return `Its user deposited on ${name} after the quote had expired.`;
    case 'window_too_short':
      return `Its user deposited on ${name} with too little of the window left to fill it.`;
    case 'unfillable':
      return `A token on ${name} refuses to pay its recipient: the token is frozen, or has blocked that address.`;
    case 'destination_call':
      return `It pays a contract in the coin of ${name}, and that contract decides whose fill succeeds.`;
  }
}

function explainWait(order: CountedOrder): string | undefined {
  const { waiting, refund } = order;
  switch (waiting?.state) {
    case 'refunded':
    case 'indexer': {
      const lack = refund ? 'It was refunded, but' : 'An output is not filled yet, and';
      return `${lack} it waits for the indexer: it is not judged until ${chainName(waiting.chain)} has been read to ${timeInWords(toBeReadTo(order))}.`;
    }
    case 'reader':
      return `No fill was found, but the reader of ${chainName(waiting.chain)} is behind its node. It is not overdue, and not judged, until that has caught up.`;
    case 'escrow':
      return `It waits for the escrow: no deposit has been seen on ${chainName(waiting.chain)}, which has not yet been read to the end of its window.`;
    case 'settler':
      return `No fill was found, and it waits for the settler: it is not judged until the reader of ${chainName(waiting.chain)} has asked for the settler's own record.`;
    case 'log':
      return `The settler on ${chainName(waiting.chain)} has a fill on record, and it waits for the log, which says whose fill that is. The reader looks for it until ${timeInWords(waiting.since + ANSWERED_WITHIN)}.`;
    case 'recipient':
      return `The solver did not fill it, but it is not judged until the reader of ${chainName(waiting.chain)} has asked whether its recipient could be paid.`;
    case 'sweep':
      return 'The solver did not fill it in time, and the next sweep judges it.';
    case 'window':
    case 'fill':
    case undefined:
      return undefined;
  }
}

/** Of the incident or blackout that would excuse a pending order, if it were judged now. */
function explainCover({ excusedBy, excusedFor }: Cover): string {
  const { chain, from, to } = excusedFor;
  const blame = 'so the solver is not blamed. If the order goes unfilled, it is excused.';
  if (excusedBy.type === 'incident') {
    const end = to === undefined ? " The venue's operator decides when the incident ends." : '';
    return `It lies in an incident ${spanInWords(excusedFor)}, ${blame}${end}`;
  }
  if (to !== undefined || !chain) return `It lies in a blackout ${spanInWords(excusedFor)}, ${blame}`;
  return `${noFillSince({ chain, from })}, ${blame} ${ENDS_BY_ITSELF}`;
}

export function explainOrder(order: OpenedOrder, cover?: Cover): string {
  const { outcome, reason } = order.verdict;
  const finding = findingOf(order);
  if (finding) return `${explainFinding(finding)} So it does not count against the solver.`;
  if (reason === 'excused') return `It would be a miss, but ${excuseInWords(order)}.`;
  if (reason === 'unsupported') {
    const { outputCount } = order.opening;
    if (outputCount) return `It is too large to judge: it has ${outputCount} outputs, and the limit is ${MAX_OUTPUTS}.`;
    return `It is not judged, since it would take its solver past the limit of ${MAX_CHAINS} chains and segments.`;
  }
  if (reason === 'filled_late' && outcome === 'missed') {
    return 'The solver filled it after the window, which this venue counts as a miss.';
  }
  const wait = isCounted(order) ? explainWait(order) : undefined;
  return cover ? [explainCover(cover), wait ?? []].flat().join(' ') : (wait ?? ORDER_EXPLANATIONS[reason]);
}

export const segmentInWords = ({ segment, opening }: OrderAnswer): string | null =>
  segment ?? (opening.segment && `${opening.segment}, ignored: the solver had ${MAX_CHAINS} chains and segments`);
