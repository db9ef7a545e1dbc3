import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer } from '../../../shared/contract/reliability-answers.ts';
import { iso } from '../../../shared/contract/time.ts';
import { horizonStart, LONG_TERM } from '../../../shared/rules/scopes/counts.ts';
import { DAY } from '../../../shared/rules/time.ts';
import { plural, someOf, whereOf } from '../../../shared/views/words.ts';
import { Table } from '../ui/table.tsx';
import { dayPath } from './filters.tsx';

// Widths are percentages and heights are pixels, so the chart fits any screen and its text keeps one size.
const TOP = 26;
const BASELINE = 166;
const HEIGHT = 188;
const SLOT = 100 / LONG_TERM.steps;

const DATE = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

interface Props {
  daily: ReliabilityAnswer['longTermMisses']['daily'];
  pauses: readonly PauseAnswer[];
  now: number;
  base: string;
}

function daysOf({ daily, pauses, now, base }: Props) {
  return Array.from({ length: LONG_TERM.steps }, (_, i) => {
    const start = horizonStart(now, LONG_TERM) + i * DAY;
    const { orders = 0, fills = 0, misses = 0 } = daily.find(({ day }) => Date.parse(day) === start) ?? {};
    const paused = pauses
      .filter(({ state }) => state !== 'voided')
      .filter(({ startedAt, endsAt }) => Date.parse(startedAt) < start + DAY && Date.parse(endsAt) > start)
      .map((pause) => `${whereOf(pause)}${pause.enforced ? '' : ' (not enforced)'}`);
    const other = orders - fills - misses;
    const href = dayPath(base, iso(start).slice(0, 10));
    return { date: DATE.format(start), href, orders, fills, misses, other, paused: someOf([...new Set(paused)]) };
  });
}
type Day = ReturnType<typeof daysOf>[number];

/** A round number at or above the busiest day, whose half is whole. */
function ceilingOf(most: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(most)));
  return Math.max(1, Math.ceil(most / step)) * step;
}

const across = (slots: number) => `${(slots * SLOT).toFixed(2)}%`;

function Bar({ day, slot, ceiling }: { day: Day; slot: number; ceiling: number }) {
  let y = BASELINE;
  // Misses stand on the baseline, where they can be compared, and one among thousands still shows.
  const parts = (['misses', 'fills', 'other'] as const)
    .filter((part) => day[part] > 0)
    .map((part) => {
      const height = Math.max(2, Math.round((day[part] / ceiling) * (BASELINE - TOP)));
      y -= height;
      return <rect class={part} x={across(slot + 0.18)} width={across(0.64)} y={y} height={height} />;
    });
  const summary = `${day.date}: ${day.fills} filled, ${day.misses} missed, ${day.other} other`;
  // The table of numbers has the same links, for keyboards and screen readers.
  return (
    <a href={day.orders > 0 ? day.href : undefined} tabindex={-1}>
      <title>{day.paused ? `${summary}; paused: ${day.paused}` : summary}</title>
      <rect class={day.paused ? 'band' : 'slot'} x={across(slot)} width={across(1)} y="0" height={BASELINE} />
      {day.paused && <circle class="mark" cx={across(slot + 0.5)} cy="10" r="4" />}
      {parts}
    </a>
  );
}

export function Chart(props: Props) {
  const days = daysOf(props);
  const ceiling = ceilingOf(Math.max(...days.map((day) => day.orders)));
  const sum = (part: 'fills' | 'misses') => days.reduce((total, day) => total + day[part], 0);
  const description =
    `Orders for each of the last ${days.length} days: ${sum('fills')} filled and ${sum('misses')} missed in all, ` +
    `with a pause on ${plural(days.filter((day) => day.paused).length, 'day')}. A table of the numbers follows.`;
  return (
    <figure class="chart">
      <div class="plot">
        <svg width="100%" height={HEIGHT} role="img" aria-label={description}>
          {[0, 0.5, 1].map((share) => {
            const y = BASELINE - share * (BASELINE - TOP);
            return (
              <g>
                <line x1="0" x2="100%" y1={y} y2={y} />
                <text x="-8" y={y + 4} text-anchor="end">
                  {COMPACT.format(share * ceiling)}
                </text>
              </g>
            );
          })}
          {days.map((day, slot) => (
            <Bar day={day} slot={slot} ceiling={ceiling} />
          ))}
          {days.map(
            (day, slot) =>
              slot % 7 === 6 && (
                <text x={across(slot + 0.5)} y={HEIGHT - 4} text-anchor="middle">
                  {slot === days.length - 1 ? 'Today' : day.date}
                </text>
              ),
          )}
        </svg>
      </div>
      <figcaption>
        <span class="key fills">Filled on time</span>
        <span class="key misses">Missed</span>
        <span class="key other">Pending or neutral</span>
        <span class="key mark">Day with a pause</span>
      </figcaption>
    </figure>
  );
}

export const ChartNumbers = (props: Props) => (
  <details>
    <summary>Show the numbers</summary>
    <Table
      rows={daysOf(props)
        .filter((day) => day.orders > 0 || day.paused)
        .toReversed()}
      empty="No orders."
      columns={[
        ['Day', (day) => <a href={day.href}>{day.date}</a>],
        ['Filled', (day) => day.fills],
        ['Missed', (day) => day.misses],
        ['Other', (day) => day.other],
        ['Paused', (day) => day.paused],
      ]}
    />
  </details>
);
