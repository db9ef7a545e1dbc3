import { Refusal } from '../../shared/errors.ts';
import { OLDEST_FACT } from '../../shared/rules/time.ts';
import { partiesTo } from '../history/parties.ts';
import { type HistoryFile, type Line, readHistory } from '../history/read.ts';
import type { ProgressLine } from '../terminal/progress.ts';
import { compact } from './compact.ts';

/** An order or a swap: something that a solver wins. */
export interface Deal {
  kind: 'order' | 'swap';
  id: string;
  /** Its place in the history's `deals`. */
  index: number;
  /** The line of its earliest opening or offer. */
  start: Fact | undefined;
  /** Its earliest and its latest line. */
  first: Fact | undefined;
  last: Fact | undefined;
}

export interface Fact extends Line {
  deal: Deal | undefined;
  /** When the replay hears of it: at its own time, unless a service would have refused it. */
  heardAt: number;
}

export interface History {
  /** In time order, and within one instant in the file's order. */
  facts: Fact[];
  deals: Deal[];
  from: number;
  to: number;
  /** The fields or columns that played no part. */
  ignored: string[];
}

/** Reads a history. It is taken to be complete up to `until`, or else up to its last event. */
export async function loadHistory(
  file: HistoryFile,
  until: number | undefined,
  progress: ProgressLine,
): Promise<History> {
  const facts: Fact[] = [];
  const deals: Deal[] = [];
  const byId = { order: new Map<string, Deal>(), swap: new Map<string, Deal>() };
  const dealOf = ({ kind, id }: Pick<Deal, 'kind' | 'id'>): Deal => {
    const known = byId[kind].get(id);
    if (known) return known;
    const deal = { kind, id, index: deals.length, start: undefined, first: undefined, last: undefined };
    deals.push(deal);
    byId[kind].set(id, deal);
    return deal;
  };

  const ignored = await readHistory(file, progress, (line) => {
    const { number, event, registeredTo, excused, refused } = line;
    if (until !== undefined && event.at > until) return;
    const about = partiesTo(event).deal;
    const deal = about && dealOf(about);
    compact(event, deal);
    const fact = { number, event, deal, heardAt: event.at };
    if (registeredTo || excused || refused) Object.assign(fact, { registeredTo, excused, refused });
    facts.push(fact);
    if (deal && about?.isStart && event.at < (deal.start?.event.at ?? Number.POSITIVE_INFINITY)) deal.start = fact;
  });
  postponeRefused(facts);
  facts.sort((a, b) => a.heardAt - b.heardAt || Number(a.refused ?? false) - Number(b.refused ?? false));

  for (const fact of facts) {
    if (!fact.deal) continue;
    fact.deal.first ??= fact;
    fact.deal.last = fact;
  }
  const first = facts.find(({ deal }) => !deal || deal.start) ?? facts[0];
  const last = facts.at(-1);
  if (!first || !last) throw new Refusal(400, '--until: is before the first event');
  return {
    facts,
    deals,
    from: first.heardAt,
    to: until ?? last.heardAt,
    ignored,
  };
}

/** A fill dated 0 is heard of with its opening. One that is marked `refused` comes after the fills that stood. */
function postponeRefused(facts: readonly Fact[]): void {
  const fills = facts.filter(({ event }) => event.type === 'output.filled');
  const refused = new Map(fills.filter((fill) => fill.refused).map((fill) => [fill.deal, fill]));
  for (const fill of fills) {
    const openedAt = fill.deal?.start?.event.at ?? 0;
    if (fill.heardAt < openedAt - OLDEST_FACT) fill.heardAt = openedAt;
    const later = refused.get(fill.deal);
    if (later) later.heardAt = Math.max(later.heardAt, fill.heardAt, openedAt);
  }
}
