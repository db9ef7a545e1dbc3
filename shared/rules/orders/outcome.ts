import type { OpenedOrder, RecordedFill, Wait } from './order.ts';
import { EXCLUSIONS } from './terms.ts';

export const ORDER_OUTCOMES = ['filled', 'missed', 'pending', 'neutral', 'excluded'] as const;
export type OrderOutcome = (typeof ORDER_OUTCOMES)[number];

export const ORDER_REASONS = [
  ...EXCLUSIONS,
  'on_time',
  'withdrawn',
  'filled_by_other',
  'refunded',
  'not_filled',
  'waiting',
  'taken_by_other',
  'filled_late',
  'other_address',
  'contradicted',
  'excused',
] as const;
export type OrderReason = (typeof ORDER_REASONS)[number];

export interface OrderVerdict {
  outcome: OrderOutcome;
  reason: OrderReason;
}

type Known = Omit<OpenedOrder, 'verdict' | 'entries'>;

export const isOwn = (fill: RecordedFill, { opening, terms }: Known): boolean =>
  terms.solverId !== undefined && (fill.fillerSolverId === terms.solverId || fill.filler === opening.exclusiveFor);

export const isOnTime = (fill: RecordedFill, order: Known): boolean =>
  isOwn(fill, order) &&
  fill.at <= (order.terms.windowEndsAt ?? -1) &&
  fill.filler === (order.opening.exclusiveFor ?? fill.filler);

const excluded = (reason: OrderReason): OrderVerdict => ({ outcome: 'excluded', reason });

function missed({ refusedFills, excusedBy }: Known, reason: OrderReason): OrderVerdict {
  if (refusedFills) return excluded('contradicted');
  return excusedBy ? excluded('excused') : { outcome: 'missed', reason };
}

/**
 * A refund is not yet a miss while a fill on time may still be found: a chain is unread, or its reader is still asking.
 */
const mayHaveBeenFilled = (wait: Wait | undefined): boolean =>
  wait !== undefined &&
  ('chain' in wait || wait.state === 'answered' || (wait.state === 'unseen' && wait.unseen?.cause === 'no_log'));

/** The outcome table. The first row that applies decides. */
export function judgeOrder(order: Known): OrderVerdict {
  const { opening, terms } = order;
  if (terms.exclusion) return excluded(terms.exclusion);

  const exclusive = opening.exclusiveFor !== undefined;
  // A stored fill that came before its opening may name an output that the order turned out not to have.
  const fills = order.fills.filter(({ outputIndex = 0 }) => outputIndex < opening.outputs.length);
  const unfilled = fills.length < opening.outputs.length;

  if (!unfilled && fills.every((fill) => isOnTime(fill, order))) return { outcome: 'filled', reason: 'on_time' };
  if (order.withdrawal) return excluded('withdrawn');
  if (fills.some((fill) => !isOwn(fill, order) && (exclusive || fill.at > terms.windowEndsAt)))
    return missed(order, 'filled_by_other');
  const { wait } = order;
  const waiting = wait?.state;
  if (unfilled && waiting === 'unfunded') return excluded('withdrawn');
  if (unfilled && order.fillsDropped && (order.refund || waiting === 'over')) return excluded('unsupported');
  if (order.refund && !(unfilled && mayHaveBeenFilled(wait))) return missed(order, 'refunded');
  if (unfilled && waiting === 'unseen') return excluded('unsupported');
  if (unfilled && waiting === 'over') return missed(order, 'not_filled');
  if (unfilled) return { outcome: 'pending', reason: 'waiting' };
  if (!fills.every((fill) => isOwn(fill, order))) return { outcome: 'neutral', reason: 'taken_by_other' };
  if (fills.some(({ at }) => at > terms.windowEndsAt))
    return terms.lateIsMiss ? missed(order, 'filled_late') : { outcome: 'neutral', reason: 'filled_late' };
  return { outcome: 'neutral', reason: 'other_address' };
}
