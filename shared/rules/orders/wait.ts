import { checkDeposit } from '../checks/deposit.ts';
import { ANSWERED_WITHIN } from '../checks/result.ts';
import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { hasReader, type Progress } from '../progress.ts';
import { FOREVER } from '../time.ts';
import { type CountedOrder, destinationsOf, isPending, type Order, toBeReadTo, unfilledOutputs } from './order.ts';
import { overdueFrom } from './terms.ts';

export const QUESTIONS = ['settler', 'recipient'] as const;
export type Question = (typeof QUESTIONS)[number];

/** A chain's reader has had to ask its node `since` then, and next does so at `askAt`. */
export type Asking = { chain: Chain; since: number; askAt: number } & (
  | { state: 'settler' }
  | { state: 'recipient' }
  /** The settler had this output's fill on record by `block`, and its log is missing. */
  | { state: 'log'; outputIndex: number; block: number }
);

/** What keeps a would-be miss pending. */
export type Hold =
  /** This origin's reader has found no deposit, and has not yet read to the window's end. */
  | { state: 'escrow'; chain: Chain }
  /** This destination has not been read far enough. */
  | { state: 'indexer'; chain: Chain }
  | Asking
  /** Every check has its answer. A sweep makes the miss once it has looked for blackouts. */
  | { state: 'sweep'; at: number };

/** What a pending order is waiting for. */
export type Wait =
  /** Its window to end, and a sweep to find it overdue. */
  | { state: 'window' }
  /** The same, but it has been refunded, and this destination has not been read far enough. */
  | { state: 'refunded'; chain: Chain }
  /** It would be overdue, but this destination's reader is behind its node. */
  | { state: 'reader'; chain: Chain }
  /** A late fill, until its wait is over. */
  | { state: 'fill' }
  | Hold;

/** The state that a pending order goes to. `hold` is what the checks have said, if it is a would-be miss. */
export function nextWait(ledger: Ledger, order: CountedOrder, hold: Hold | undefined): Wait {
  switch (hold?.state) {
    case undefined:
      return untilOverdue(ledger, order, { state: 'window' }) ?? { state: 'fill' };
    // An indexer can stall for hours, and a solver must give way meanwhile.
    case 'indexer':
      return untilOverdue(ledger, order, { state: 'refunded', chain: hold.chain }) ?? hold;
    case 'escrow':
    case 'settler':
    case 'recipient':
    case 'log':
    case 'sweep':
      return hold;
  }
}

/** Whether a sweep should now find the order overdue. */
export const isNowOverdue = (ledger: Ledger, order: CountedOrder): boolean =>
  ledger.now >= overdueFrom(order) && nextWait(ledger, order, undefined).state === 'window';

/** What stands between an order and being found overdue, unless it never will be. */
function untilOverdue(ledger: Ledger, order: CountedOrder, forSweep: Wait): Wait | undefined {
  const isPast = order.overdueAt !== undefined || order.waitOverAt !== undefined;
  if (isPast || order.backfilled || order.finding || unfilledOutputs(order).length === 0) return undefined;
  if (ledger.now < overdueFrom(order)) return forSweep;

  const deposit = checkDeposit(ledger, order);
  if (deposit.type !== 'passed') return deposit.type === 'held' ? deposit.hold : undefined;

  const lagging = destinationsOf(order.opening).filter((chain) => ledger.progress(chain)?.isLagging);
  if (lagging.length === 0) return forSweep;
  // A reader that never quite catches up must not keep the order from being judged.
  const chain = lagging.find((other) => (ledger.progress(other)?.indexedTo ?? 0) < toBeReadTo(order));
  return chain && { state: 'reader', chain };
}

/** The queues that each chain has. An order stays in one, unread, until its chain releases it. */
export const CHAIN_QUEUES = ['reader', 'escrow', 'indexer', 'answer'] as const;
export type ChainQueue = (typeof CHAIN_QUEUES)[number];

/** Where a pending order waits, and its place there. */
export type Place = { at: number } & ({ queue: 'overdue' | 'judgement' } | { queue: ChainQueue; chain: Chain });

export function placeOf(order: Order | undefined): Place | undefined {
  if (!isPending(order) || !order.waiting) return undefined;
  const { waiting: wait, terms } = order;
  switch (wait.state) {
    case 'window':
    case 'refunded':
      return { queue: 'overdue', at: overdueFrom(order) };
    case 'fill':
      return { queue: 'judgement', at: terms.dueAt };
    case 'sweep':
      return { queue: 'judgement', at: wait.at };
    case 'escrow':
      return { queue: 'escrow', chain: wait.chain, at: terms.windowEndsAt };
    case 'reader':
    case 'indexer':
      return { queue: wait.state, chain: wait.chain, at: toBeReadTo(order) };
    case 'settler':
    case 'recipient':
    case 'log':
      return { queue: 'answer', chain: wait.chain, at: wait.askAt };
  }
}

/** A sweep takes the orders of a chain's queue up to this place. Each of them then leaves that queue. */
export function releasedUpTo(queue: ChainQueue, progress: Progress, now: number): number {
  const { indexedTo = FOREVER, readTo = indexedTo, isLagging } = progress;
  const unansweredUpTo = hasReader(progress) ? now - ANSWERED_WITHIN : FOREVER;
  switch (queue) {
    case 'reader':
      return isLagging ? indexedTo : FOREVER;
    case 'escrow':
      return Math.max(readTo, unansweredUpTo);
    case 'indexer':
      return indexedTo;
    case 'answer':
      return unansweredUpTo;
  }
}
