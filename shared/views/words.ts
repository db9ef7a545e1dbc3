import { chainName } from '../contract/chain-names.ts';
import type { ScopeAnswer } from '../contract/reliability-answers.ts';
import { iso } from '../contract/time.ts';
import { kindOf, type ScopeFields, type ScopeKey, scopeKeyFrom, segmentOf } from '../rules/ids.ts';
import type { VoidCause } from '../rules/pauses/correction.ts';
import type { OrderEvidence, Pause, PauseReason, SwapEvidence } from '../rules/pauses/pause.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../rules/time.ts';

// The plain words for every reason. The API, the emails, the console and the command line all say the same.

/** Such as `12,000`. A formatter made on import would add 11 ms to every cold start. */
export const grouped = (value: number): string => value.toLocaleString('en-US');

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** Rounded down to a tenth, but never down to nothing: one in 1,101 is 0.09%. */
export function percent(part: number, whole: number): string {
  const share = Math.floor((1000 * part) / whole) / 10;
  return `${share === 0 && part > 0 ? Number(((100 * part) / whole).toPrecision(1)) : share}%`;
}

/** Whatever moves a cursor, starts a line or reorders text. */
export const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** A person's own words for plain text, where they must not pass for a line of Fillwatch's. */
export const onOneLine = (text: string): string => text.replace(CONTROLS, ' ').replace(/ +/g, ' ').trim();

/** Whether the rule counts over a span of time, which is then worth showing. */
export const COUNTS_A_SPAN: Record<PauseReason, boolean> = {
  recent_misses: true,
  fill_rate: true,
  misses_in_a_row: false,
  trial_failed: false,
  operator: false,
};

export function explainPause({ reason, evidence }: Pick<Pause, 'reason' | 'evidence'>): string {
  switch (reason) {
    case 'operator':
      return "The venue's operator started this pause.";
    case 'trial_failed':
      return 'Missed an order during a trial; a trial allows no misses.';
    case 'misses_in_a_row': {
      const { missesInARow, limit } = evidence as OrderEvidence;
      return `Missed ${plural(missesInARow, 'order')} in a row; a run of ${limit} pauses.`;
    }
    case 'recent_misses': {
      const { orders, misses, pending, limit } = evidence as OrderEvidence;
      const undecided = pending ? `, with ${grouped(pending)} still pending` : '';
      return `Missed ${misses} of ${plural(orders, 'order')}${undecided}; the limit was ${plural(limit, 'miss', 'misses')}.`;
    }
    case 'fill_rate': {
      const { filled, unfilled, limit } = evidence as SwapEvidence;
      const rate = percent(filled, filled + unfilled);
      return `Filled ${filled} of ${plural(filled + unfilled, 'swap')} (${rate}); the fill rate must be at least ${limit}%.`;
    }
  }
}

export function explainVoiding({ correctedId, excusedBy, withPauseId }: VoidCause, scope: ScopeKey): string {
  if (withPauseId !== undefined)
    return 'It was for a failed trial, and the pause that had led to that trial was voided.';
  if (correctedId === undefined) return "The venue's operator voided it.";
  const missed = scope === 'maker' ? 'unfilled swaps' : 'misses';
  if (excusedBy === undefined) return `Later reports corrected enough of its ${missed} to leave it without cause.`;
  const who = { incident: 'An incident', blackout: 'A blackout', operator: "The venue's operator" }[excusedBy.type];
  return `${who} excused enough of its ${missed} to leave it without cause.`;
}

export function scopeName(key: ScopeKey): string {
  switch (kindOf(key)) {
    case 'solver':
      return 'all chains';
    case 'maker':
      return 'streaming quotes';
    case 'segment':
      return `segment ${segmentOf(key)}`;
    case 'chain':
      return chainName(key);
  }
}

/** The name of what a pause or a notice is about. */
export const whereOf = (fields: ScopeFields): string => scopeName(scopeKeyFrom(fields));

/** Such as `3 more chains`, of scopes that a list leaves out. */
export function moreScopes(rest: readonly ScopeFields[]): string {
  const segments = rest.filter(({ segment }) => segment).length;
  const counts = [
    [rest.length - segments, 'more chain'],
    [segments, 'more segment'],
  ] as const;
  return counts.flatMap(([count, what]) => (count > 0 ? plural(count, what) : [])).join(' and ');
}

/** Such as `2027-01-04 12:00:00 UTC`. */
export const timeInWords = (at: number): string => `${iso(at).slice(0, 19).replace('T', ' ')} UTC`;

/** Of an incident or a blackout, such as `on Base that began at …`. */
export function spanInWords({ chain, from, to }: { chain?: string; from: number; to?: number }): string {
  const span =
    to === undefined ? `that began at ${timeInWords(from)}` : `from ${timeInWords(from)} to ${timeInWords(to)}`;
  return chain ? `on ${chainName(chain)} ${span}` : span;
}

/** The two largest units, such as `1 hour 30 minutes`. Up to 48 hours are given as hours. */
export function durationInWords(length: number): string {
  const units = [
    ...(length > 2 * DAY ? [[DAY, 'day'] as const] : []),
    [HOUR, 'hour'],
    [MINUTE, 'minute'],
    [SECOND, 'second'],
  ] as const;
  const first = units.findIndex(([size]) => length >= size);
  if (first === -1) return '0 seconds';
  let left = length;
  return units
    .slice(first, first + 2)
    .flatMap(([size, name]) => {
      const count = Math.floor(left / size);
      left -= count * size;
      return count > 0 ? [plural(count, name)] : [];
    })
    .join(' ');
}

/** The rate is of the orders that are decided, and the number of those follows from it. */
export const onTimeShare = ({ fills, onTimeRate }: Pick<ScopeAnswer, 'fills' | 'onTimeRate'>): string | undefined =>
  onTimeRate === null ? undefined : percent(fills, fills === 0 ? 1 : Math.round(fills / onTimeRate));

/** Such as `Base, Linea and 4 more`: a list that stays short however many there are. */
export function someOf(names: readonly string[], most = 3): string {
  const more = names.length - most;
  return more > 1 ? `${names.slice(0, most).join(', ')} and ${more} more` : names.join(', ');
}

/** Why a solver gives way on a chain, when it is next tried, and what ends it. */
export const explainGivingWay = (chain: string, overdue: number, nextTriedAt: number): string =>
  `${plural(overdue, 'order')} to ${chainName(chain)} became overdue since its last fill on time there, so its quotes there win only if no other is left. It is next tried at ${timeInWords(nextTriedAt)}, and one fill on time ends this. It is no pause.`;
