import type { Event } from '../../shared/rules/facts.ts';
import type { OpenedEvent, Output, QuotedOutput } from '../../shared/rules/orders/facts.ts';
import type { Deal } from './history.ts';

/** A whole history is held in memory, so its events share what they repeat, and drop evidence that decides nothing. */
export function compact(event: Event, deal: Deal | undefined): void {
  if (deal && 'orderId' in event) event.orderId = deal.id;
  if (deal && 'swapId' in event) event.swapId = deal.id;
  if ('txHash' in event) event.txHash = undefined;
  if ('detail' in event) event.detail = undefined;
  if (event.type === 'order.opened') compactOpening(event);
  const opening = deal?.start?.event;
  if (event.type !== 'output.filled' || opening?.type !== 'order.opened') return;
  event.outputHash &&= opening.outputs.find(({ hash }) => hash === event.outputHash)?.hash ?? event.outputHash;
}

/** Its lists are made again, since a parsed one has room to grow. */
function compactOpening(opening: OpenedEvent): void {
  const { quote, inputAmount } = opening;
  const outputs: readonly Output[] = opening.outputs.map(({ chain, hasCall, token, amount, hash }) => ({
    chain,
    hasCall,
    token,
    amount,
    hash,
  }));
  opening.outputs = outputs;
  opening.inputSettler &&= undefined;
  opening.otherOrigins &&= undefined;
  if (!quote) return;
  quote.quoteId &&= undefined;
  if (quote.inputAmount === inputAmount) quote.inputAmount = inputAmount;
  quote.outputs &&= asksExactly(outputs, quote.outputs) ? outputs : quote.outputs.slice();
}

const asksExactly = (outputs: readonly Output[], quoted: readonly QuotedOutput[]): outputs is readonly QuotedOutput[] =>
  outputs.length === quoted.length &&
  quoted.every(
    ({ chain, token, amount }, i) =>
      outputs[i]?.chain === chain && outputs[i].token === token && outputs[i].amount === amount,
  );
