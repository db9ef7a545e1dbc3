import type { Event } from '../../shared/rules/facts.ts';
import type { OpenedEvent, Output, QuotedOutput } from '../../shared/rules/orders/facts.ts';
import type { Deal } from './history.ts';

/**
 * A whole history is held in memory, so its events share what they repeat, and drop evidence that decides nothing.
 * Openings and fills are made again, since parsed objects and lists have room to grow.
 */
export function compacted(event: Event, deal: Deal | undefined): Event {
  if (!deal) return event;
  if (event.type === 'order.opened') return compactedOpening(event, deal.id);
  if (event.type === 'output.filled') {
    const { type, at, filler, outputIndex, outputHash } = event;
    const opening = deal.start?.event;
    const output =
      opening?.type === 'order.opened' ? opening.outputs.find(({ hash }) => hash === outputHash) : undefined;
    return { type, orderId: deal.id, at, filler, outputIndex, outputHash: output?.hash ?? outputHash };
  }
  if ('swapId' in event) event.swapId = deal.id;
  if ('txHash' in event) event.txHash = undefined;
  if ('detail' in event) event.detail = undefined;
  return event;
}

function compactedOpening(opening: OpenedEvent, orderId: string): OpenedEvent {
  const { type, at, originChain, fillDeadline, exclusiveFor, exclusiveUntil, inputAmount, quoteRequired } = opening;
  const outputs: readonly Output[] = opening.outputs.map(({ chain, hasCall, token, amount, hash }) => ({
    chain,
    hasCall,
    token,
    amount,
    hash,
  }));
  const given = opening.quote;
  const quote = given && {
    solverId: given.solverId,
    issuedAt: given.issuedAt,
    expiresAt: given.expiresAt,
    inputAmount: given.inputAmount === inputAmount ? inputAmount : given.inputAmount,
    exclusiveFor: given.exclusiveFor,
    outputs: given.outputs && (asksExactly(outputs, given.outputs) ? outputs : given.outputs.slice()),
  };
  return {
    type,
    orderId,
    at,
    originChain,
    fillDeadline,
    outputs,
    exclusiveFor,
    exclusiveUntil,
    inputAmount,
    quote,
    quoteRequired,
  };
}

const asksExactly = (outputs: readonly Output[], quoted: readonly QuotedOutput[]): outputs is readonly QuotedOutput[] =>
  outputs.length === quoted.length &&
  quoted.every(
    ({ chain, token, amount }, i) =>
      outputs[i]?.chain === chain && outputs[i].token === token && outputs[i].amount === amount,
  );
