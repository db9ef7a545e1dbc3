import { chainOfAddress, spellAddress } from '../contract/address.ts';
import type { OrderAnswer } from '../contract/order-answers.ts';
import { iso, isoOrNull } from '../contract/time.ts';
import type { Cover } from '../rules/checks/excuse.ts';
import { type Address, type Chain, hasAddressForm } from '../rules/ids.ts';
import { nameOfExcuse } from '../rules/operator/excuse.ts';
import {
  depositsOf,
  destinationsOf,
  findingOf,
  type OpenedOrder,
  segmentOfOrder,
  unfilledOutputs,
} from '../rules/orders/order.ts';
import { isOwn, judgeOrder, type OrderReason } from '../rules/orders/outcome.ts';
import { explainOrder } from './order-words.ts';

export const recordedView = (fact: { at: number; recordedAt: number }) => ({
  at: iso(fact.at),
  recordedAt: iso(fact.recordedAt),
});

const onChainView = (fact: { at: number; recordedAt: number; txHash?: string }) => ({
  ...recordedView(fact),
  txHash: fact.txHash ?? null,
});

const spellToken = (token: string, chain: Chain) => (hasAddressForm(token) ? spellAddress(token, chain) : token);

/** What a pending order waits for on a chain, and the check that is holding it or has excluded it. */
function checkView(order: OpenedOrder): Pick<OrderAnswer, 'heldBy' | 'waitsFor' | 'check'> {
  const { waiting, verdict } = order;
  const isWouldBeMiss = judgeOrder(order).outcome === 'missed';
  const held = (heldBy: Chain, waitsFor: OrderAnswer['waitsFor'], check: OrderAnswer['check']) => ({
    heldBy,
    waitsFor,
    check: isWouldBeMiss ? check : null,
  });
  switch (waiting?.state) {
    case 'refunded':
    case 'indexer':
      return held(waiting.chain, 'indexer', 'progress');
    case 'reader':
      return held(waiting.chain, 'reader', 'progress');
    case 'escrow':
      return held(waiting.chain, 'escrow', 'deposit');
    case 'settler':
    case 'log':
      return held(waiting.chain, waiting.state, 'settler');
    case 'recipient':
      return held(waiting.chain, 'recipient', 'recipient');
    case 'window':
    case 'fill':
    case 'sweep':
    case undefined: {
      const check = CHECK_OF_REASON[verdict.reason] ?? findingOf(order)?.check ?? null;
      return { heldBy: null, waitsFor: null, check };
    }
  }
}

const CHECK_OF_REASON: Partial<Record<OrderReason, OrderAnswer['check']>> = {
  contradicted: 'contradiction',
  excused: 'excuse',
};

const spanView = ({ chain, from, to }: Cover['excusedFor']) => ({
  chain: chain ?? null,
  from: iso(from),
  to: isoOrNull(to),
});

export function orderView(order: OpenedOrder, cover?: Cover): OrderAnswer {
  const { opening, terms, verdict, excusedFor, withdrawal } = order;
  const refused = order.refusedFills?.[0] ?? order.strayFill;
  const unfilled = unfilledOutputs(order);
  const { quote } = opening;
  const spelled = (address: Address, output = 0) => spellAddress(address, chainOfAddress(address, opening, output));
  return {
    orderId: order.orderId,
    solverId: terms.solverId ?? null,
    ...verdict,
    explanation: explainOrder(order, cover),
    openedAt: iso(opening.at),
    windowEndsAt: isoOrNull(terms.windowEndsAt),
    waitEndsAt: terms.exclusion ? null : iso(terms.waitEndsAt),
    chains: destinationsOf(opening),
    segment: segmentOfOrder(order) ?? null,
    ...checkView(order),
    overdueAt: isoOrNull(order.overdueAt),
    excusedBy: order.excusedBy ? nameOfExcuse(order.excusedBy) : null,
    excusedFor: excusedFor ? spanView(excusedFor) : null,
    coveredBy: cover ? { by: nameOfExcuse(cover.excusedBy), ...spanView(cover.excusedFor) } : null,
    backfilled: order.backfilled ?? false,
    opening: {
      ...onChainView(opening),
      originChain: opening.originChain,
      fillDeadline: iso(opening.fillDeadline),
      outputs: opening.outputs.map((output) => ({
        chain: output.chain,
        hasCall: output.hasCall ?? false,
        token: output.token === undefined ? null : spellToken(output.token, output.chain),
        amount: output.amount ?? null,
        recipient: output.recipient ? spellAddress(output.recipient, output.chain) : null,
        settler: output.settler ? spellAddress(output.settler, output.chain) : null,
        hash: output.hash ?? null,
        settlerHash: output.settlerHash ?? null,
        filled: !unfilled.includes(output),
      })),
      outputCount: opening.outputCount ?? opening.outputs.length,
      segment: opening.segment ?? null,
      exclusiveFor: opening.exclusiveFor ? spelled(opening.exclusiveFor) : null,
      exclusiveUntil: isoOrNull(opening.exclusiveUntil),
      inputAmount: opening.inputAmount ?? null,
      inputSettler: opening.inputSettler ? spellAddress(opening.inputSettler, opening.originChain) : null,
      quote: quote
        ? {
            solverId: quote.solverId,
            quoteId: quote.quoteId ?? null,
            issuedAt: iso(quote.issuedAt),
            expiresAt: iso(quote.expiresAt),
            inputAmount: quote.inputAmount,
            outputs:
              quote.outputs?.map(({ chain, token, amount }) => ({ chain, token: spellToken(token, chain), amount })) ??
              null,
            exclusiveFor: quote.exclusiveFor ? spelled(quote.exclusiveFor) : null,
          }
        : null,
    },
    deposits: depositsOf(order).map((deposit) => ({ ...onChainView(deposit), chain: deposit.chain })),
    fills: order.fills.map((fill) => ({
      ...onChainView(fill),
      outputIndex: fill.outputIndex ?? 0,
      filler: spelled(fill.filler, fill.outputIndex),
      own: isOwn(fill, order),
    })),
    refusedFill: refused
      ? {
          ...onChainView(refused),
          outputIndex: refused.outputIndex ?? null,
          outputHash: refused.outputHash ?? null,
          filler: spelled(refused.filler, refused.outputIndex),
        }
      : null,
    refund: order.refund ? onChainView(order.refund) : null,
    withdrawal: withdrawal ? { ...recordedView(withdrawal), detail: withdrawal.detail ?? null } : null,
  };
}

/** An order can name a rival's quote, which is ignored in judging it and is not its owner's to read. */
export const withoutRivalQuote = (order: OrderAnswer): OrderAnswer =>
  order.opening.quote?.solverId === order.solverId ? order : { ...order, opening: { ...order.opening, quote: null } };
