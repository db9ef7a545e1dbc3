import type { OrderAnswer } from '../../shared/contract/answers.ts';
import type { EventInput } from '../../shared/contract/events.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { Annotations } from './read.ts';

export type Rebuilt = EventInput & Annotations & { at: string };

/** The events that an order's record was made from, and what the service knew beside them where that decided. */
export function eventsOfOrder({ orderId, solverId, excusedBy, opening, fills, refund }: OrderAnswer): Rebuilt[] {
  const { recordedAt: _, outputs: kept, outputCount, ...opened } = opening;
  const { exclusiveFor, quote } = opened;
  const owner = solverId ?? undefined;
  // Only the first outputs of an oversized order are kept. Their number is all that decides it.
  const outputs = Array.from({ length: outputCount }, (_, i) => {
    const { chain, hasCall } = kept[i] ?? { chain: opened.originChain };
    return { chain, hasCall: hasCall || undefined };
  });
  const registeredTo = exclusiveFor && quote?.exclusiveFor !== exclusiveFor ? owner : undefined;
  return [
    { type: 'order.opened', orderId, ...opened, outputs, registeredTo, excused: excusedBy ? true : undefined },
    ...fills.map(({ at, filler, outputIndex, txHash, own }): Rebuilt => {
      const registeredTo = own && filler !== exclusiveFor ? owner : undefined;
      return { type: 'output.filled', orderId, at, filler, outputIndex, txHash, registeredTo };
    }),
    ...(refund ? [{ type: 'order.refunded', orderId, at: refund.at, txHash: refund.txHash } as const] : []),
  ];
}

/** Only a transaction's hash is kept, so tampering is carried as the verdict that it was. */
export function eventsOfSwap(swap: SwapAnswer): Rebuilt[] {
  const { swapId, solverId, offer, submitted, confirmed, failed, expired } = swap;
  const events: (Rebuilt | null)[] = [
    { type: 'swap.offered', swapId, solverId, at: offer.at, excused: swap.excusedBy ? true : undefined },
    submitted && { type: 'swap.submitted', swapId, at: submitted.at, tampered: submitted.tampered || undefined },
    confirmed && { type: 'swap.confirmed', swapId, at: confirmed.at },
    failed && { type: 'swap.failed', swapId, at: failed.at, detail: failed.detail },
    expired && { type: 'swap.expired', swapId, at: expired.at },
  ];
  return events.filter((event) => event !== null);
}
