import { checkDeposit } from '../checks/deposit.ts';
import { ANSWERED_WITHIN, type Finding } from '../checks/result.ts';
import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { MINUTE } from '../time.ts';
import { joinStreaks } from '../unfilled/witnesses.ts';
import { type CountedOrder, isPending } from './order.ts';
import { prepareOrder, rejudgeOrder } from './rejudge.ts';
import { type Asking, isNowOverdue, placeOf } from './wait.ts';

// What moves a pending order on when no fact does: the sweep's two stages, and a reader's answers.

const LONGEST_BETWEEN_SEARCHES = 10 * MINUTE;

/** If nothing keeps the order from being overdue, it joins its solver's streak on each chain where it is unfilled. */
export function findOverdue(ledger: Ledger, orderId: string): void {
  const order = ledger.order(orderId);
  if (!isPending(order)) return;
  const isOverdue = isNowOverdue(ledger, order);
  if (isOverdue) joinStreaks(ledger, order);
  prepareOrder(ledger, isOverdue ? { ...order, overdueAt: ledger.now } : order);
}

/** Declares an order's wait over if it is due, and judges it. */
export function judgeWaiting(ledger: Ledger, orderId: string): void {
  const order = ledger.order(orderId);
  if (!isPending(order)) return;
  const waitOverAt = order.waitOverAt ?? (ledger.now < order.terms.dueAt ? undefined : ledger.now);
  rejudgeOrder(
    ledger,
    { ...order, waitOverAt, finding: lostDeposit(ledger, order) ?? order.finding },
    !order.backfilled,
  );
}

/**
 * The finding for an order whose origin's reader went away while the order waited for it. Only the state `escrow` shows
 * that there was such a reader, so the finding has to be stored before the order's state changes.
 */
function lostDeposit(ledger: Ledger, order: CountedOrder): Finding | undefined {
  const result = order.waiting?.state === 'escrow' ? checkDeposit(ledger, order) : undefined;
  return result?.type === 'found' && result.finding.cause ? result.finding : undefined;
}

export type AskedOrder = CountedOrder & { waiting: Asking };

const askedOf = (order: CountedOrder, chain: Chain): AskedOrder | undefined => {
  const place = placeOf(order);
  return place?.queue === 'answer' && place.chain === chain ? (order as AskedOrder) : undefined;
};

/** Brings an order's wait up to date, and returns the order if it is then for this chain's reader to ask about. */
export function toBeAsked(ledger: Ledger, orderId: string, chain: Chain): AskedOrder | undefined {
  const order = ledger.order(orderId);
  return isPending(order) ? askedOf(prepareOrder(ledger, order), chain) : undefined;
}

export type Answer =
  /** The settler has no fill of the order's outputs on this chain, or they can be paid. */
  | { type: 'passed' }
  /** The settler has this output's fill on record. */
  | { type: 'filled'; outputIndex: number; block: number }
  | { type: 'unpayable'; reason: 'unfillable' | 'destination_call' }
  /** The node gave none. */
  | { type: 'none' };

/** Records a reader's answer, and returns the order if the same reader has more to ask about it. */
export function noteAnswer(
  ledger: Ledger,
  { orderId, waiting: asked }: AskedOrder,
  answer: Answer,
): AskedOrder | undefined {
  const known = ledger.order(orderId);
  const order = isPending(known) ? askedOf(known, asked.chain) : undefined;
  if (order?.waiting.state !== asked.state) return undefined;
  return askedOf(prepareOrder(ledger, withAnswer(order, answer, ledger.now)), asked.chain);
}

function withAnswer(order: AskedOrder, answer: Answer, now: number): CountedOrder {
  const { waiting, answered = [] } = order;
  const { state, chain, since } = waiting;
  switch (answer.type) {
    case 'passed':
      return { ...order, answered: [...answered, { question: state === 'log' ? 'settler' : state, chain }] };
    case 'unpayable':
      return { ...order, finding: { check: 'recipient', reason: answer.reason, chain } };
    case 'filled': {
      // Searches for the log grow rarer as the order ages, and the last one falls where its time runs out.
      const pause = Math.floor(Math.min((now - since) / 4, LONGEST_BETWEEN_SEARCHES));
      const askAt = Math.min(now + 1 + pause, since + ANSWERED_WITHIN);
      const { outputIndex, block } = answer;
      return { ...order, waiting: { state: 'log', chain, since, askAt, outputIndex, block } };
    }
    // It goes to the back of the queue, so that a call which fails for this order alone holds up no other.
    case 'none':
      return { ...order, waiting: { ...waiting, askAt: now + 1 } };
  }
}
