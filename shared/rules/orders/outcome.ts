import { fillsOfOutputs, type OpenedOrder, type RecordedFill, unfilledOutputs } from './order.ts';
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
  'unfillable',
  'excused',
] as const;
export type OrderReason = (typeof ORDER_REASONS)[number];

export interface OrderVerdict {
  outcome: OrderOutcome;
  reason: OrderReason;
}

export const WAITING: OrderVerdict = { outcome: 'pending', reason: 'waiting' };

type Known = Omit<OpenedOrder, 'verdict' | 'entries'>;

export const isOwn = (fill: RecordedFill, { opening, terms }: Known): boolean =>
  terms.solverId !== undefined && (fill.fillerSolverId === terms.solverId || fill.filler === opening.exclusiveFor);

const isOnTime = (fill: RecordedFill, order: Known): boolean =>
  isOwn(fill, order) &&
  fill.at <= (order.terms.windowEndsAt ?? -1) &&
  fill.filler === (order.opening.exclusiveFor ?? fill.filler);

/** The outcome table. The first row that applies decides, and `missed` is only a would-be miss until it is checked. */
export function judgeOrder(order: Known): OrderVerdict {
  const { opening, terms } = order;
  if (terms.exclusion) return { outcome: 'excluded', reason: terms.exclusion };

  const fills = fillsOfOutputs(order);
  const isUnfilled = unfilledOutputs(order).length > 0;
  const isLate = ({ at }: RecordedFill) => at > terms.windowEndsAt;
  const byOthers = fills.filter((fill) => !isOwn(fill, order));
  const isLost = opening.exclusiveFor ? byOthers.length > 0 : byOthers.some(isLate);

  if (!isUnfilled && fills.every((fill) => isOnTime(fill, order))) return { outcome: 'filled', reason: 'on_time' };
  if (order.withdrawal) return { outcome: 'excluded', reason: 'withdrawn' };
  if (isLost) return { outcome: 'missed', reason: 'filled_by_other' };
  if (order.refund) return { outcome: 'missed', reason: 'refunded' };
  if (isUnfilled && order.waitOverAt !== undefined) return { outcome: 'missed', reason: 'not_filled' };
  if (isUnfilled) return WAITING;
  if (byOthers.length > 0) return { outcome: 'neutral', reason: 'taken_by_other' };
  if (fills.some(isLate)) return { outcome: terms.lateIsMiss ? 'missed' : 'neutral', reason: 'filled_late' };
  return { outcome: 'neutral', reason: 'other_address' };
}
