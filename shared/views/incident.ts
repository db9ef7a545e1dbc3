import { chainName } from '../contract/chain-names.ts';
import type { IncidentPreview, IncidentSpan } from '../contract/incidents.ts';
import { DAY } from '../rules/time.ts';
import { durationInWords, plural, timeInWords } from './words.ts';

/** Outages take hours. A longer span is more often a slip in a date. */
const USUAL_LENGTH = 2 * DAY;
const OVERLAPS_NAMED = 3;

export const reachOf = ({ chain, solverId }: { chain?: string | null; solverId?: string | null }) =>
  `${solverId ? `solver ${solverId}` : 'all solvers'} on ${chain ? chainName(chain) : 'all chains'}`;

export const overlapsInWords = (others: readonly IncidentSpan[]): string[] =>
  others.slice(-OVERLAPS_NAMED).map((other) => {
    const until = other.to === undefined ? 'until it is ended' : `to ${timeInWords(other.to)}`;
    return `Another incident already covers ${reachOf(other)} from ${timeInWords(other.from)} ${until}.`;
  });

/** Signs of a mistake in an incident that is about to be declared. */
export function doubtsAbout(
  { chain, from, to }: IncidentSpan,
  { misses, waiting, complete }: Pick<IncidentPreview, 'misses' | 'waiting' | 'complete'>,
  now: number,
): string[] {
  const isIdle = misses + waiting === 0;
  const length = (to ?? now) - from;
  const isUnnamed = chain !== undefined && chainName(chain) === chain;
  return [
    isIdle && isUnnamed && `Fillwatch knows no chain by the id ${chain}. Is it mistyped?`,
    isIdle &&
      complete &&
      'It excuses no miss so far, and releases nobody. If it should, check the chain, the solver and the times.',
    from > now && `It does not begin for ${durationInWords(from - now)}.`,
    length > USUAL_LENGTH && `It covers ${durationInWords(length)}. Check the dates, and their years.`,
    !complete && 'There is too much to look at in full, so it may excuse and void more than is shown here.',
  ].filter((doubt) => doubt !== false);
}

export function previewInWords({ misses, solvers, pauses, waiting, complete }: IncidentPreview): string[] {
  const atLeast = complete ? '' : 'at least ';
  return [
    misses > 0 &&
      `It would excuse ${atLeast}${plural(misses, 'miss', 'misses')} of ${plural(solvers, 'solver')}, and void ${plural(pauses, 'pause')}. That cannot be undone.`,
    waiting > 0 && `It covers ${plural(waiting, 'order that is', 'orders that are')} still waiting.`,
    'Any order that it covers and that is found missed later is excused.',
  ].filter((sentence) => sentence !== false);
}
