import { html } from 'hono/html';
import { iso } from '../../shared/contract/time.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';
import { counted, whereOf } from '../../shared/views/words.ts';
import { when } from '../terminal/tables.ts';
import type { SolverReport } from './report.ts';
import { STEPS } from './score.ts';

export interface Span {
  from: number;
  to: number;
}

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

/** What really happened: each step's deals, stacked by outcome, with the misses at the bottom. */
export function traffic({ steps }: Timeline) {
  const totals = steps.fills.map((fills, i) => fills + (steps.misses[i] ?? 0) + (steps.other[i] ?? 0));
  const tallest = Math.max(1, ...totals);
  const below = totals.map(() => 0);
  const layers = (['misses', 'other', 'fills'] as const).map((outcome) => {
    const bars = steps[outcome].map((count, i) => {
      const base = tallest - (below[i] ?? 0);
      below[i] = (below[i] ?? 0) + count;
      return count === 0 ? '' : `M${i} ${base}v-${count}h.86v${count}z`;
    });
    return html`<path class="${outcome}" d="${bars.join('')}"/>`;
  });
  return html`<svg class="traffic" viewBox="0 0 ${STEPS} ${tallest}" preserveAspectRatio="none" role="img"
    aria-label="Deals over time by outcome, at most ${tallest} in a bar">${layers}</svg>`;
}

/** What one policy would have done. Wider restrictions are drawn over narrower ones. */
export function track({ pauses, trials }: Timeline, span: Span) {
  const bar = (kind: string, from: string, to: number, title: string) => {
    const left = percent(Date.parse(from), span);
    const width = (percent(to, span) - left).toFixed(3);
    return html`<i class="${kind}" style="left:min(${left}%,100% - 2px);width:${width}%" title="${title}"></i>`;
  };
  const trialBars = trials.map((trial) => {
    const title = `On trial for ${whereOf(trial)} from ${when(trial.startedAt)} to ${when(trial.endedAt) ?? 'the end'}`;
    return bar('trial', trial.startedAt, trial.endedAt ? Date.parse(trial.endedAt) : span.to, title);
  });
  const pauseBars = pauses
    .toSorted((a, b) => Number(b.scope === 'chain') - Number(a.scope === 'chain'))
    .map((pause) => {
      const stoppedAt = Math.min(Date.parse(pause.endsAt), Date.parse(pause.voidedAt ?? pause.endsAt));
      const title = `Paused for ${whereOf(pause)} from ${when(pause.startedAt)} to ${when(iso(stoppedAt))}. ${pause.explanation}`;
      return bar(pause.scope === 'chain' ? 'chain' : 'whole', pause.startedAt, stoppedAt, title);
    });
  const grid = ticksOf(span).map(({ left }) => html`<b style="left:${left}%"></b>`);
  const label = `${counted(pauses.length, 'pause')} and ${counted(trials.length, 'trial')}`;
  return html`<div class="track" role="img" aria-label="${label}">${grid}${trialBars}${pauseBars}</div>`;
}
