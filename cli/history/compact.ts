import type { Event } from '../../shared/rules/facts.ts';
import type { Deal } from './load.ts';

/** A whole history is held in memory, so its events share what they repeat, and drop evidence that decides nothing. */
export function compact(event: Event, deal: Deal | undefined): void {
  if (!deal) return;
  if ('orderId' in event) event.orderId = deal.id;
  if ('swapId' in event) event.swapId = deal.id;
  if ('txHash' in event) event.txHash = undefined;
  if ('detail' in event) event.detail = undefined;
  if (event.type === 'order.opened') {
    if (event.quote?.quoteId) event.quote.quoteId = undefined;
    // Only a reader asks by it, and a history has none.
    for (const output of event.outputs) if (output.settlerHash) output.settlerHash = undefined;
  }
  const opening = deal.start?.event;
  if (event.type === 'output.filled' && opening?.type === 'order.opened' && event.outputHash) {
    event.outputHash = opening.outputs.find(({ hash }) => hash === event.outputHash)?.hash ?? event.outputHash;
  }
}
