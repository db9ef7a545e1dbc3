import { html } from 'hono/html';
import { iso } from '../../shared/contract/time.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';
import { plural } from '../../shared/views/words.ts';
import type { SolverReport } from './report.ts';
import { STEPS } from './score.ts';
import { merged, type Span, timeCovered } from './spans.ts';

type Timeline = SolverReport['timeline'];

const percent = (at: number, { from, to }: Span) =>
  Number(((100 * (Math.min(at, to) - from)) / Math.max(1, to - from)).toFixed(3));

const MOST_TICKS = 8;
const TICK_STEPS = [
  ...[1, 10].map((count) => count * SECOND),
  ...[1, 2, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
];
const DAY_AND_MONTH = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** Round times, clear of both ends so that their labels fit. */
function ticksOf(span: Span): { left: number; label: string }[] {
  const least = (span.to - span.from) / MOST_TICKS;
  const step = TICK_STEPS.find((size) => size >= least) ?? Math.ceil(least / DAY) * DAY;
  return Array.from({ length: MOST_TICKS }, (_, i) => (Math.floor(span.from / step) + 1 + i) * step)
    .map((at) => ({
      left: percent(at, span),
      label: at % DAY === 0 ? DAY_AND_MONTH.format(at) : iso(at).slice(11, step < MINUTE ? 19 : 16),
    }))
    .filter(({ left }) => left > 3 && left < 97);
}

export const axis = (span: Span) =>
  html`<div class="axis">${ticksOf(span).map(({ left, label }) => html`<span style="left:${left}%">${label}</span>`)}</div>`;

/** A bar for each step, of layers that are stacked in the order given. */
function stacked(layers: Record<string, number[]>, tallest: number) {
  const below: number[] = [];
  return Object.entries(layers).map(([kind, heights]) => {
    const bars = heights.map((height, i) => {
      const base = tallest - (below[i] ?? 0);
      below[i] = (below[i] ?? 0) + height;
      return height === 0 ? '' : `M${i} ${base}v-${height}h.86v${height}z`;
    });
    return html`<path class="${kind}" d="${bars.join('')}"/>`;
  });
}

/** What really happened: each step's deals by outcome, with the misses at the bottom. */
export function traffic({ steps: { misses, other, fills } }: Timeline) {
  const tallest = Math.max(1, ...fills.map((count, i) => count + (misses[i] ?? 0) + (other[i] ?? 0)));
  return html`<svg class="traffic" viewBox="0 0 ${STEPS} ${tallest}" preserveAspectRatio="none" role="img"
    aria-label="Deals over time by outcome, at most ${tallest} in a bar">${stacked({ misses, other, fills }, tallest)}</svg>`;
}

/** A share is rounded up to one of this many heights, so that the shortest pause shows. */
const HEIGHTS = 14;

/**
 * What one policy would have done: the share of each step that was spent under each restriction. Drawn at their own
 * widths, many short pauses would run together and look like one long one. The widest restriction counts.
 */
export function policyTrack({ pauses, trials }: Timeline, span: Span) {
  const length = Math.max(1, span.to - span.from) / STEPS;
  const heightsOf = (spans: Span[]) => {
    const apart = merged(spans);
    return Array.from({ length: STEPS }, (_, i) => {
      const step = { from: span.from + i * length, to: span.from + (i + 1) * length };
      return Math.min(HEIGHTS, Math.ceil((HEIGHTS * timeCovered(apart, step)) / length));
    });
  };
  const spanOf = ({ startedAt, endsAt, voidedAt }: Timeline['pauses'][number]) => ({
    from: Date.parse(startedAt),
    to: Math.min(Date.parse(endsAt), Date.parse(voidedAt ?? endsAt)),
  });
  const onTrial = trials.map(({ startedAt, endedAt }) => ({
    from: Date.parse(startedAt),
    to: endedAt ? Date.parse(endedAt) : span.to,
  }));
  const whole = heightsOf(pauses.filter(({ scope }) => scope === 'solver' || scope === 'maker').map(spanOf));
  const paused = heightsOf(pauses.map(spanOf));
  const restricted = heightsOf([...pauses.map(spanOf), ...onTrial]);
  const above = (heights: number[], lower: number[]) => heights.map((height, i) => height - (lower[i] ?? 0));
  const layers = { whole, chain: above(paused, whole), trial: above(restricted, paused) };
  return html`<svg class="track" viewBox="0 0 ${STEPS} ${HEIGHTS}" preserveAspectRatio="none" role="img"
    aria-label="${plural(pauses.length, 'pause')} and ${plural(trials.length, 'trial')}">${stacked(layers, HEIGHTS)}</svg>`;
}
