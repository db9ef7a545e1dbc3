import type { OrderAnswer } from '../../shared/contract/answers.ts';
import type { EventInput } from '../../shared/contract/events.ts';
import type { SwapAnswer } from '../../shared/contract/maker-answers.ts';
import type { SwapEvent } from '../../shared/rules/maker-facts.ts';
import type { Annotations } from './read.ts';

export type Rebuilt = EventInput & Annotations & { at: string };

/** It takes a list for every type, so that a new type of event does not compile until it is exported. */
const eventsOf = <Types extends Rebuilt['type']>(
  lists: { [Type in Types]: Omit<Extract<Rebuilt, { type: Type }>, 'type'>[] },
): Rebuilt[] =>
  Object.entries<object[]>(lists).flatMap(([type, list]) => list.map((fields) => ({ type, ...fields }) as Rebuilt));

const ifAny = <Fact, Fields>(fact: Fact | null, fieldsOf: (fact: Fact) => Fields) => (fact ? [fieldsOf(fact)] : []);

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
