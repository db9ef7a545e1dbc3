import { Refusal } from '../../shared/errors.ts';
import type { Event } from '../../shared/rules/facts.ts';
import { type Line, readHistory } from '../history/read.ts';
import type { Progress } from '../terminal/progress.ts';

export type OrderOpened = Extract<Event, { type: 'order.opened' }>;

/** An order or a swap: something that a solver wins. */
export interface Deal {
  kind: 'order' | 'swap';
  id: string;
  /** The line of its earliest opening or offer. */
  start: Fact | undefined;
  /** Its earliest and its latest line. */
  first: Fact | undefined;
  last: Fact | undefined;
}

export interface Fact extends Line {
  deal: Deal | undefined;
}

export interface History {
  /** In time order, and within one instant in the file's order. */
  facts: Fact[];
  deals: Deal[];
  from: number;
  to: number;
}

/** Reads a history. It is taken to be complete up to `until`, or else up to its last event. */
export async function loadHistory(path: string, until: number | undefined, progress: Progress): Promise<History> {
  const facts: Fact[] = [];
  const deals = { order: new Map<string, Deal>(), swap: new Map<string, Deal>() };
  const dealOf = (kind: Deal['kind'], id: string): Deal => {
    const deal = deals[kind].get(id) ?? { kind, id, start: undefined, first: undefined, last: undefined };
    deals[kind].set(id, deal);
    return deal;
  };
  const compact = compactor();

  await readHistory(path, progress, ({ number, event, registeredTo, excused }) => {
    if (until !== undefined && event.at > until) return;
    const deal =
      'orderId' in event
        ? dealOf('order', event.orderId)
        : 'swapId' in event
          ? dealOf('swap', event.swapId)
          : undefined;
    compact(event, deal);
    facts.push({ number, event, registeredTo, excused, deal });
  });
  facts.sort((a, b) => a.event.at - b.event.at);

  for (const fact of facts) {
    const { deal, event } = fact;
    if (!deal) continue;
    deal.first ??= fact;
    deal.last = fact;
    if (event.type === 'order.opened' || event.type === 'swap.offered') deal.start ??= fact;
  }
  const [from, last] = [facts[0]?.event.at, facts.at(-1)?.event.at];
  if (from === undefined || last === undefined) throw new Refusal(400, '--until: is before the first event');
  return { facts, deals: [...deals.order.values(), ...deals.swap.values()], from, to: until ?? last };
}

/** A whole history is held in memory, so its events share what they repeat, and drop evidence that decides nothing. */
function compactor(): (event: Event, deal: Deal | undefined) => void {
  const known = new Map<unknown, unknown>();
  const shared = <Value>(value: Value, key: unknown = value): Value => {
    if (!known.has(key)) known.set(key, value);
    return known.get(key) as Value;
  };
  return (event, deal) => {
    if (deal && 'orderId' in event) event.orderId = deal.id;
    if (deal && 'swapId' in event) event.swapId = deal.id;
    if ('txHash' in event) event.txHash = undefined;
    if ('detail' in event) event.detail = undefined;
    if ('solverId' in event) event.solverId = shared(event.solverId);
    if (event.type === 'output.filled') event.filler = shared(event.filler);
    if (event.type !== 'order.opened') return;
    event.originChain = shared(event.originChain);
    event.outputs = shared(event.outputs, JSON.stringify(event.outputs));
    event.exclusiveFor &&= shared(event.exclusiveFor);
    const { quote } = event;
    if (!quote) return;
    quote.solverId = shared(quote.solverId);
    quote.exclusiveFor &&= shared(quote.exclusiveFor);
    quote.quoteId &&= undefined;
  };
}
