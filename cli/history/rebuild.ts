import type { EventInput } from '../../shared/contract/events.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import { ANSWERED_CHECKS } from '../../shared/rules/checks/result.ts';
import type { SwapEvent } from '../../shared/rules/makers/facts.ts';
import type { OrderEvent } from '../../shared/rules/orders/facts.ts';
import type { Policy } from '../../shared/rules/policy.ts';
import type { Annotations } from './read.ts';

export type Rebuilt = EventInput & Annotations & { at: string };

/** It takes a list for every type, so that a new type of event does not compile until it is exported. */
const eventsOf = <Types extends Rebuilt['type']>(
  lists: { [Type in Types]: Omit<Extract<Rebuilt, { type: Type }>, 'type'>[] },
): Rebuilt[] =>
  Object.entries<object[]>(lists).flatMap(([type, list]) => list.map((fields) => ({ type, ...fields }) as Rebuilt));

const ifAny = <Fact, Fields>(fact: Fact | null, fieldsOf: (fact: Fact) => Fields) => (fact ? [fieldsOf(fact)] : []);

/** The events that an order's record was made from, and what the service knew beside them where that decided. */
export function eventsOfOrder(order: OrderAnswer, limits: Policy): Rebuilt[] {
  const { orderId, solverId, opening, fills, refusedFill, refund, withdrawal } = order;
  const registrantOf = (filler: string) => (filler === opening.exclusiveFor ? undefined : (solverId ?? undefined));
  return eventsOf<Exclude<OrderEvent['type'], 'order.deposited'>>({
    'order.opened': [openingOf(order, limits)],
    'output.filled': [
      ...fills.map(({ recordedAt, own, ...fill }) => ({
        orderId,
        ...fill,
        registeredTo: own ? registrantOf(fill.filler) : undefined,
        rival: !own || undefined,
      })),
      ...ifAny(refusedFill, ({ recordedAt, ...fill }) => ({
        orderId,
        ...fill,
        registeredTo: registrantOf(fill.filler),
        refused: true,
      })),
    ],
    'order.refunded': ifAny(refund, ({ at, txHash }) => ({ orderId, at, txHash })),
    'order.withdrawn': ifAny(withdrawal, ({ at, detail }) => ({ orderId, at, detail })),
  });
}

/** What kept an order from being a miss, or still does, where its events alone would not. */
export function excuseOf({
  reason,
  check,
  excusedBy,
  coveredBy,
  heldBy,
  opening,
}: OrderAnswer): true | 'blackout' | undefined {
  const isOverChainLimit = reason === 'unsupported' && opening.outputCount === opening.outputs.length;
  const wasChecked = ANSWERED_CHECKS.some((name) => name === check);
  if (heldBy || wasChecked || isOverChainLimit) return true;
  const by = excusedBy ?? coveredBy?.by;
  return by === 'blackout' ? by : by !== undefined || undefined;
}

function openingOf(order: OrderAnswer, limits: Policy) {
  const { orderId, solverId, reason, opening } = order;
  const { recordedAt, outputs: kept, outputCount, ...opened } = opening;
  const { exclusiveFor, quote } = opened;
  const outputs = kept.map(({ filled, hasCall, ...output }) => ({ ...output, hasCall: hasCall || undefined }));
  // Only the first outputs of an oversized order are kept. Their number is all that decides it.
  const more = outputs.slice(-1).flatMap((last) => Array<typeof last>(outputCount - kept.length).fill(last));
  const isQuoted = quote?.solverId === solverId;
  // Under `requireQuote: false` nothing asked whether quotes were being reported, so a backtest of another policy must.
  const wasAsked = !isQuoted && limits.orders.requireQuote !== false;
  return {
    orderId,
    ...opened,
    outputs: [...outputs, ...more],
    quoteRequired: reason === 'no_quote' || (wasAsked ? false : undefined),
    registeredTo:
      exclusiveFor && !(isQuoted && quote?.exclusiveFor === exclusiveFor) ? (solverId ?? undefined) : undefined,
    excused: excuseOf(order),
  };
}

/**
 * Only a transaction's hash is kept, so tampering and a missing signature are carried as the verdicts that they were.
 * Streams are not exported, so a swap that was lost with its stream is carried as an excused one.
 */
export function eventsOfSwap(swap: SwapAnswer): Rebuilt[] {
  const { swapId, solverId, offer, submitted, confirmed, failed, expired, withdrawn } = swap;
  const excused = swap.excusedBy !== null || swap.reason === 'venue_lost' || undefined;
  return eventsOf<SwapEvent['type']>({
    'swap.offered': [{ swapId, solverId, at: offer.at, excused }],
    'swap.submitted': ifAny(submitted, ({ at, tampered, unsigned }) => ({
      swapId,
      at,
      tampered: tampered || undefined,
      unsigned: unsigned || undefined,
    })),
    'swap.confirmed': ifAny(confirmed, ({ at, txHash }) => ({ swapId, at, txHash })),
    'swap.failed': ifAny(failed, ({ at, detail }) => ({ swapId, at, detail })),
    'swap.expired': ifAny(expired, ({ at }) => ({ swapId, at })),
    'swap.withdrawn': ifAny(withdrawn, ({ at, detail }) => ({ swapId, at, detail })),
  });
}
