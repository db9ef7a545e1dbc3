import type { Chain } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { nothingToTell } from '../scopes/scope.ts';
import { timeOf } from '../time.ts';
import { streakWith } from '../unfilled/giving-way.ts';
import { noteFailure } from '../unfilled/pulse.ts';
import type { CountedOrder, OpenedOrder, Order, Question, Wait } from './order.ts';
import { destinationsOf, isCounted, unfilledOutputs } from './order.ts';
import { LOOKED_FOR, nextLookAt, questionsOf, unseenOf } from './proof.ts';
import { rejudgeOrder } from './rejudge.ts';
import { overdueFrom } from './terms.ts';

/** What a pending order is waiting for next. Each is a stage of the sweep. */
export type NextStep =
  /** The time `at`, to be found overdue. */
  | { awaits: 'overdue'; at: number }
  /** The time `at`, to be judged. */
  | { awaits: 'judgement'; at: number }
  /** Its chain to be read up to `at`. The chain's reader then asks what the order needs to know. */
  | { awaits: 'indexer'; chain: Chain; at: number };

export const isPending = (order: Order | undefined): order is CountedOrder =>
  isCounted(order) && order.verdict.outcome === 'pending';

/**
 * How far an order's destinations must be read. A refunded order is a miss unless it was filled on time, so the end of
 * its window is far enough.
 */
export const toBeReadTo = ({ refund, terms }: CountedOrder): number => (refund ? terms.windowEndsAt : terms.waitEndsAt);

export function nextStepOf(order: Order | undefined): NextStep | undefined {
  if (!isPending(order)) return undefined;
  const { opening, terms, wait } = order;
  if (wait?.overdueAt === undefined && !order.backfilled) {
    return { awaits: 'overdue', at: overdueFrom(terms, opening.recordedAt) };
  }
  if (wait?.state === 'log') return { awaits: 'indexer', chain: wait.chain, at: wait.lookAt };
  if (wait && 'chain' in wait) return { awaits: 'indexer', chain: wait.chain, at: toBeReadTo(order) };
  return { awaits: 'judgement', at: terms.dueAt };
}

/** If the order has become overdue, it joins its solver's streak on each chain where it is unfilled. */
export function findOverdue(ledger: Ledger, orderId: string): void {
  const { now } = ledger;
  const order = ledger.order(orderId);
  const step = nextStepOf(order);
  if (!isPending(order) || step?.awaits !== 'overdue' || now < step.at) return;
  ledger.putOrder({ ...order, wait: { state: 'overdue' as const, ...order.wait, overdueAt: now } });

  const { opening } = order;
  const { solverId, windowEndsAt } = order.terms;
  for (const chain of new Set(unfilledOutputs(order).map((output) => output.chain))) {
    const latestFillAt = ledger.pulse(chain)?.latestFillAt ?? 0;
    decide(ledger, solverId, chain, (before) => {
      const streak = streakWith(before, { at: timeOf(opening), windowEndsAt }, latestFillAt, now);
      noteFailure(ledger, chain, { solverId, from: opening.at, to: windowEndsAt }, streak.firstAt);
      return nothingToTell({ ...before, streak });
    });
  }
}

/** Judges an order whose wait would be over, unless an indexer is behind or a reader has still to ask the chain. */
export function endWait(ledger: Ledger, orderId: string, hasReaders = false): void {
  const order = ledger.order(orderId);
  if (!isPending(order) || (!order.refund && ledger.now < order.terms.dueAt)) return;
  const [before, wait] = [order.wait, waitAtEnd(ledger, order, hasReaders)];
  if ('chain' in wait && isSameWait(wait, before)) return;
  rejudgeOrder(ledger, { ...order, wait }, !order.backfilled);
}

/**
 * Returns the order, with its wait brought up to date, if it is waiting for this chain's reader to ask or to search.
 */
export function awaitingReader(ledger: Ledger, orderId: string, chain: Chain): AwaitingReader | undefined {
  const order = ledger.order(orderId);
  if (!isPending(order)) return undefined;
  const wait = waitAtEnd(ledger, order, true);
  const isReaders = wait.state === 'settler' || wait.state === 'escrow' || wait.state === 'log';
  return isReaders && wait.chain === chain ? { ...order, wait } : undefined;
}
export type AwaitingReader = CountedOrder & { wait: Extract<Wait, { state: Question['state'] | 'log' }> };

/** What a reader has found. An empty answer means that the settler has no fill, or that the escrow has the deposit. */
export interface Answer {
  filled?: { outputIndex: number; block: number };
  isUnfunded?: boolean;
}

/**
 * Records a reader's answer and moves the order on to its next question. Returns the order if that is for the same
 * reader. Only the sweep makes a miss.
 */
export function noteAnswer(
  ledger: Ledger,
  asked: AwaitingReader,
  { filled, isUnfunded }: Answer,
): AwaitingReader | undefined {
  const order = awaitingReader(ledger, asked.orderId, asked.wait.chain);
  if (order?.wait.state !== asked.wait.state) return undefined;
  const { chain, overdueAt } = order.wait;
  const questions = questionsOf(ledger, order);
  const next = questions[questions.findIndex((question) => isSameWait(question, order.wait)) + 1];
  let wait: Wait = next ?? { state: 'answered' };
  if (isUnfunded) wait = { state: 'unfunded', at: ledger.now };
  if (filled)
    wait = { state: 'log', chain, ...filled, lookAt: nextLookAt(order, ledger.progress(chain)?.indexedTo ?? 0) };
  rejudgeOrder(ledger, { ...order, wait: { ...wait, overdueAt } }, false);
  return awaitingReader(ledger, order.orderId, chain);
}

const isSameWait = (one: Wait & { chain: Chain }, other: Wait | undefined): boolean =>
  other !== undefined && 'chain' in other && one.state === other.state && one.chain === other.chain;

/** A refund ends the wait at once, unless the order's fill could still be on its way from an indexer. */
export function withWaitOfRefund(ledger: Ledger, order: OpenedOrder): OpenedOrder {
  if (!order.refund || !isPending(order) || unfilledOutputs(order).length === 0) return order;
  return { ...order, wait: waitAtEnd(ledger, order, false) };
}

function waitAtEnd(ledger: Ledger, order: CountedOrder, hasReaders: boolean): Wait {
  const { wait, refund, terms, fills } = order;
  const [at, overdueAt, readTo] = [ledger.now, wait?.overdueAt, toBeReadTo(order)];
  if (wait?.state === 'log' && !fills.some(({ outputIndex }) => outputIndex === wait.outputIndex)) {
    const unseen = { cause: 'no_log', chain: wait.chain } as const;
    return at < terms.waitEndsAt + LOOKED_FOR ? wait : { state: 'unseen', at, unseen, overdueAt };
  }
  const chain = destinationsOf(order.opening).find((other) => (ledger.progress(other)?.indexedTo ?? readTo) < readTo);
  if (chain) return { state: 'indexer', chain, overdueAt };
  const unseen = unseenOf(ledger, order, hasReaders);
  if (unseen) return { state: 'unseen', at, unseen, overdueAt };

  if (wait?.state === 'settler' && !ledger.progress(wait.chain)?.settlers) {
    return { state: 'unseen', at, unseen: { cause: 'stopped', chain: wait.chain }, overdueAt };
  }
  // A refunded order needs no question to a reader. But if it is already waiting for the settler, it goes on waiting.
  const isSettled = wait?.state === 'answered' || (refund && wait?.state !== 'settler');
  const questions = isSettled ? [] : questionsOf(ledger, order);
  const question = questions.find((one) => isSameWait(one, wait)) ?? questions[0];
  return question ? { ...question, overdueAt } : { state: 'over', at, overdueAt };
}
