import { spellAddress } from '../contract/address.ts';
import type { OrderAnswer } from '../contract/answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import type { Address } from '../rules/ids.ts';
import { destinationsOf, type OpenedOrder } from '../rules/order.ts';
import { isOwn } from '../rules/outcome.ts';
import { ORDER_EXPLANATIONS } from './words.ts';

export const recordedView = (fact: { at: number; recordedAt: number }) => ({
  at: iso(fact.at),
  recordedAt: iso(fact.recordedAt),
});

const onChainView = (fact: { at: number; recordedAt: number; txHash?: string }) => ({
  ...recordedView(fact),
  txHash: fact.txHash ?? null,
});

export function orderView(order: OpenedOrder): OrderAnswer {
  const { opening, terms, verdict } = order;
  const { quote } = opening;
  const spelled = (address: Address, output = 0) =>
    spellAddress(address, opening.outputs[output]?.chain ?? opening.originChain);
  return {
    orderId: order.orderId,
    solverId: terms.solverId ?? null,
    ...verdict,
    explanation: ORDER_EXPLANATIONS[verdict.reason],
    openedAt: iso(opening.at),
    windowEndsAt: isoOrNull(terms.windowEndsAt),
    waitEndsAt: terms.exclusion ? null : iso(terms.waitEndsAt),
    chains: destinationsOf(opening),
    heldBy: (verdict.outcome === 'pending' && order.heldBy) || null,
    excusedBy: order.excusedBy ?? null,
    backfilled: order.backfilled ?? false,
    opening: {
      ...onChainView(opening),
      originChain: opening.originChain,
      fillDeadline: iso(opening.fillDeadline),
      outputs: opening.outputs.map(({ chain, hasCall = false }) => ({ chain, hasCall })),
      outputCount: opening.outputCount ?? opening.outputs.length,
      exclusiveFor: opening.exclusiveFor ? spelled(opening.exclusiveFor) : null,
      exclusiveUntil: isoOrNull(opening.exclusiveUntil),
      inputAmount: opening.inputAmount ?? null,
      quote: quote
        ? {
            solverId: quote.solverId,
            quoteId: quote.quoteId ?? null,
            issuedAt: iso(quote.issuedAt),
            expiresAt: iso(quote.expiresAt),
            inputAmount: quote.inputAmount,
            exclusiveFor: quote.exclusiveFor ? spelled(quote.exclusiveFor) : null,
          }
        : null,
    },
    fills: order.fills.map((fill) => ({
      ...onChainView(fill),
      outputIndex: fill.outputIndex,
      filler: spelled(fill.filler, fill.outputIndex),
      own: isOwn(fill, order),
    })),
    refund: order.refund ? onChainView(order.refund) : null,
  };
}

/** An order can name a rival's quote, which is ignored in judging it and is not its owner's to read. */
export const withoutRivalQuote = (order: OrderAnswer): OrderAnswer =>
  order.opening.quote?.solverId === order.solverId ? order : { ...order, opening: { ...order.opening, quote: null } };
