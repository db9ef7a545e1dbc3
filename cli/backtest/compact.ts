import type { Event } from '../../shared/rules/facts.ts';
import type { OpenedEvent, Output, QuotedOutput } from '../../shared/rules/orders/facts.ts';
import type { Deal } from './history.ts';

type Shared = <Value>(value: Value, key?: unknown) => Value;

/** A whole history is held in memory, so its events share what they repeat, and drop evidence that decides nothing. */
export function compactor(): (event: Event, deal: Deal | undefined) => void {
  const known = new Map<unknown, unknown>();
  const shared: Shared = (value, key = value) => {
    const same = known.get(key) as typeof value | undefined;
    if (same === undefined) known.set(key, value);
    return same ?? value;
  };
  return (event, deal) => {
    if (deal && 'orderId' in event) event.orderId = deal.id;
    if (deal && 'swapId' in event) event.swapId = deal.id;
    if ('txHash' in event) event.txHash = undefined;
    if ('detail' in event) event.detail = undefined;
    if ('solverId' in event) event.solverId = shared(event.solverId);
    if (event.type === 'order.opened') compactOpening(event, shared);
    if (event.type !== 'output.filled') return;
    event.filler = shared(event.filler);
    const opening = deal?.start?.event;
    if (opening?.type !== 'order.opened') return;
    event.outputHash &&= opening.outputs.find(({ hash }) => hash === event.outputHash)?.hash ?? event.outputHash;
  };
}

/** Its lists are made again, since a parsed one has room to grow. */
function compactOpening(opening: OpenedEvent, shared: Shared): void {
  const outputs: readonly Output[] = opening.outputs.map(({ chain, hasCall, token, amount, hash }) => ({
    chain: shared(chain),
    hasCall,
    token: shared(token),
    amount,
    hash,
  }));
  const mayRepeat = outputs.every(({ amount, hash }) => amount === undefined && hash === undefined);
  opening.outputs = mayRepeat ? shared(outputs, JSON.stringify(outputs)) : outputs;
  opening.originChain = shared(opening.originChain);
  opening.inputSettler &&= undefined;
  opening.otherOrigins &&= undefined;
  opening.exclusiveFor &&= shared(opening.exclusiveFor);
  const { quote } = opening;
  if (!quote) return;
  quote.solverId = shared(quote.solverId);
  quote.exclusiveFor &&= shared(quote.exclusiveFor);
  quote.quoteId &&= undefined;
  if (quote.inputAmount === opening.inputAmount) quote.inputAmount = opening.inputAmount;
  if (!quote.outputs) return;
  quote.outputs = asksExactly(outputs, quote.outputs)
    ? outputs
    : quote.outputs.map(({ chain, token, amount }) => ({ chain: shared(chain), token: shared(token), amount }));
}

const asksExactly = (outputs: readonly Output[], quoted: readonly QuotedOutput[]): outputs is readonly QuotedOutput[] =>
  outputs.length === quoted.length &&
  quoted.every(
    ({ chain, token, amount }, i) =>
      outputs[i]?.chain === chain && outputs[i].token === token && outputs[i].amount === amount,
  );
