import { Refusal } from '../../shared/errors.ts';
import { OLDEST_FACT } from '../../shared/rules/time.ts';
import { grouped } from '../../shared/views/words.ts';
import type { ProgressLine } from '../terminal/progress.ts';
import { compact } from './compact.ts';
import { LEEWAY, LEEWAY_IN_WORDS } from './dates.ts';
import { partiesTo } from './parties.ts';
import { type Annotations, type HistoryFile, type Line, readHistory } from './read.ts';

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

export interface Fact extends Omit<Line, 'annotations'>, Annotations {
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
  /** The events that are dated impossibly long before their opening or offer, if any are. */
  misdated: { events: number; firstLine: number } | null;
}

/**
 * Reads a history. It is taken to be complete up to `until`, or else up to its last event. A fact lacks what decides
 * nothing, so `onFact` also gets the event as it was written.
 */
export async function loadHistory(
  file: HistoryFile,
  until: number | undefined,
  progress: ProgressLine,
  onFact?: (fact: Fact, json: object) => void,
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

  const ignored = await readHistory(file, progress, (line, json) => {
    const { number, event, annotations } = line;
    if (until !== undefined && event.at > until) return;
    const about = partiesTo(event).deal;
    const deal = about && dealOf(about);
    compact(event, deal);
    const fact = { number, event, deal, heardAt: event.at, ...annotations };
    facts.push(fact);
    onFact?.(fact, json);
    if (deal && about?.isStart && event.at < (deal.start?.event.at ?? Number.POSITIVE_INFINITY)) deal.start = fact;
  });
  const misdated = facts.filter(
    ({ event, deal, refused }) => !refused && event.at < (deal?.start?.event.at ?? 0) - LEEWAY,
  );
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
    misdated: misdated[0] ? { events: misdated.length, firstLine: misdated[0].number } : null,
  };
}

export const misdatedInWords = ({ events, firstLine }: NonNullable<History['misdated']>): string =>
  `Events dated ${LEEWAY_IN_WORDS} before their opening or offer: ${grouped(events)}, the first on line ${firstLine}. ` +
  'Such a fill counts as on time, so check their time zone.';

/**
 * A fact dated 0 is heard of with its opening, and so is too old, as it is for a service. A fill that is marked `refused`
 * comes after the fills that stood.
 */
function postponeRefused(facts: readonly Fact[]): void {
  const isFill = ({ event }: Fact) => event.type === 'output.filled';
  const refused = new Map(facts.filter((fact) => fact.refused && isFill(fact)).map((fill) => [fill.deal, fill]));
  for (const fact of facts) {
    const openedAt = fact.deal?.start?.event.at ?? 0;
    if (fact.heardAt < openedAt - OLDEST_FACT) fact.heardAt = openedAt;
    const later = isFill(fact) && refused.get(fact.deal);
    if (later) later.heardAt = Math.max(later.heardAt, fact.heardAt, openedAt);
  }
}
