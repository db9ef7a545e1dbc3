import { Refusal } from '../../shared/errors.ts';
import type { Event } from '../../shared/rules/facts.ts';
import { OLDEST_FACT } from '../../shared/rules/time.ts';
import { partiesTo } from '../history/parties.ts';
import { type Line, readHistory } from '../history/read.ts';
import type { Progress } from '../terminal/progress.ts';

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
  /** When the replay hears of it: at the event's own time, unless a service would have refused it. */
  at: number;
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
  const dealOf = ({ kind, id }: Pick<Deal, 'kind' | 'id'>): Deal => {
    const deal = deals[kind].get(id) ?? { kind, id, start: undefined, first: undefined, last: undefined };
    deals[kind].set(id, deal);
    return deal;
  };
  const compact = compactor();

  await readHistory(path, progress, ({ number, event, registeredTo, excused, refused }) => {
    if (until !== undefined && event.at > until) return;
    const about = partiesTo(event).deal;
    const deal = about && dealOf(about);
    compact(event, deal);
    const fact = { number, event, registeredTo, excused, refused, deal, at: event.at };
    facts.push(fact);
    if (deal && about?.isStart && fact.at < (deal.start?.at ?? Number.POSITIVE_INFINITY)) deal.start = fact;
  });
  postponeRefused(facts);
  facts.sort((a, b) => a.at - b.at || Number(a.refused ?? false) - Number(b.refused ?? false));

  for (const fact of facts) {
    if (!fact.deal) continue;
    fact.deal.first ??= fact;
    fact.deal.last = fact;
  }
  const first = facts.find(({ deal }) => !deal || deal.start) ?? facts[0];
  const last = facts.at(-1);
  if (!first || !last) throw new Refusal(400, '--until: is before the first event');
  return { facts, deals: [...deals.order.values(), ...deals.swap.values()], from: first.at, to: until ?? last.at };
}

/** A fill dated 0 is heard of with its opening. One that is marked `refused` comes after the fills that stood. */
function postponeRefused(facts: readonly Fact[]): void {
  const fills = facts.filter(({ event }) => event.type === 'output.filled');
  const refused = new Map(fills.filter((fill) => fill.refused).map((fill) => [fill.deal, fill]));
  for (const fill of fills) {
    const openedAt = fill.deal?.start?.at ?? 0;
    if (fill.at < openedAt - OLDEST_FACT) fill.at = openedAt;
    const later = refused.get(fill.deal);
    if (later) later.at = Math.max(later.at, fill.at, openedAt);
  }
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
    // Outputs with an amount or a hash hardly ever repeat as a whole.
    if (event.outputs.every(({ amount, hash }) => amount === undefined && hash === undefined)) {
      event.outputs = shared(event.outputs, JSON.stringify(event.outputs));
    }
    for (const output of [...event.outputs, ...(event.quote?.outputs ?? [])]) {
      output.chain = shared(output.chain);
      output.token &&= shared(output.token);
    }
    for (const output of event.outputs) output.settler &&= shared(output.settler);
    event.exclusiveFor &&= shared(event.exclusiveFor);
    const { quote } = event;
    if (!quote) return;
    quote.solverId = shared(quote.solverId);
    quote.exclusiveFor &&= shared(quote.exclusiveFor);
    quote.quoteId &&= undefined;
  };
}
