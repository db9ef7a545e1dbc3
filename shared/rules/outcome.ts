import type { OpenedOrder, RecordedFill } from './order.ts';
import { EXCLUSIONS } from './terms.ts';

export const ORDER_OUTCOMES = ['filled', 'missed', 'pending', 'neutral', 'excluded'] as const;
export type OrderOutcome = (typeof ORDER_OUTCOMES)[number];

export const ORDER_REASONS = [
  ...EXCLUSIONS,
  'on_time',
  'filled_by_other',
  'refunded',
  'not_filled',
  'waiting',
  'taken_by_other',
  'filled_late',
  'other_address',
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

/** The outcome table. The first row that applies decides. */
export function judgeOrder(order: Known): OrderVerdict {
  const { opening, terms } = order;
  if (terms.exclusion) return { outcome: 'excluded', reason: terms.exclusion };

  const exclusive = opening.exclusiveFor !== undefined;
  const own = (fill: RecordedFill) => isOwn(fill, order);
  const late = (fill: RecordedFill) => fill.at > terms.windowEndsAt;
  const onTime = (fill: RecordedFill) =>
    own(fill) && !late(fill) && (!exclusive || fill.filler === opening.exclusiveFor);
  // A fill that came before the opening may name an output that the order turned out not to have.
  const fills = order.fills.filter((fill) => fill.outputIndex < opening.outputs.length);
  const unfilled = fills.length < opening.outputs.length;
  const missed = (reason: OrderReason): OrderVerdict =>
    order.excusedBy ? { outcome: 'excluded', reason: 'excused' } : { outcome: 'missed', reason };

  if (!unfilled && fills.every(onTime)) return { outcome: 'filled', reason: 'on_time' };
  if (fills.some((fill) => !own(fill) && (exclusive || late(fill)))) return missed('filled_by_other');
  if (order.refund) return missed('refunded');
  if (unfilled && order.waitOverAt) return missed('not_filled');
  if (unfilled) return { outcome: 'pending', reason: 'waiting' };
  if (!fills.every(own)) return { outcome: 'neutral', reason: 'taken_by_other' };
  if (fills.some(late)) return { outcome: 'neutral', reason: 'filled_late' };
  return { outcome: 'neutral', reason: 'other_address' };
}
