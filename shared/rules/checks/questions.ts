import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import type { Output } from '../orders/facts.ts';
import { type CountedOrder, unfilledOutputs } from '../orders/order.ts';
import { isOwn } from '../orders/outcome.ts';
import type { Asking, Question } from '../orders/wait.ts';
import { hasReader } from '../progress.ts';
import { ANSWERED_WITHIN, type Check, type CheckResult, held, PASSED, unsupported } from './result.ts';

// What a destination's reader asks its node: was the output filled after all, and could it have been paid?

/** The outputs that each question is about, on any chain. */
export const ASKED_ABOUT: Record<Question, (order: CountedOrder) => Output[]> = {
  settler: (order) => unfilledOutputs(order).filter(({ settlerHash }) => settlerHash),
  recipient: (order) =>
    unfilledOutputs({ ...order, fills: order.fills.filter((fill) => isOwn(fill, order)) }).filter(
      ({ recipient, token }) => recipient && token,
    ),
};

export const checkSettlers: Check = (ledger, order) => {
  const { waiting, fills } = order;
  const isLogMissing =
    waiting?.state === 'log' && !fills.some(({ outputIndex }) => outputIndex === waiting.outputIndex);
  return isLogMissing ? goOnWaiting(ledger, 'settler', waiting) : ask(ledger, order, 'settler');
};

export const checkRecipients: Check = (ledger, order) => ask(ledger, order, 'recipient');

/** Puts the question to the reader of each chain in turn. */
function ask(ledger: Ledger, order: CountedOrder, question: Question): CheckResult {
  const { waiting, answered = [] } = order;
  const isOpen = (chain: Chain) => !answered.some((other) => other.question === question && other.chain === chain);
  const chains = ASKED_ABOUT[question](order)
    .map(({ chain }) => chain)
    .filter(isOpen);
  if (waiting?.state === question && chains.includes(waiting.chain)) return goOnWaiting(ledger, question, waiting);
  const chain = chains.find((other) => hasReader(ledger.progress(other)));
  return chain ? held({ state: question, chain, since: ledger.now, askAt: ledger.now }) : PASSED;
}

function goOnWaiting(ledger: Ledger, check: Question, waiting: Asking): CheckResult {
  const { state, chain, since } = waiting;
  if (!hasReader(ledger.progress(chain))) return unsupported(check, 'stopped', chain);
  if (ledger.now < since + ANSWERED_WITHIN) return held(waiting);
  return unsupported(check, state === 'log' ? 'no_log' : 'no_answer', chain);
}
