import { expect, it } from 'vitest';
import { STEPS } from '../../../cli/backtest/score.ts';
import { policyTrack } from '../../../cli/backtest/timeline.ts';
import { HOUR, iso, MINUTE, repeat } from '../../support/events.ts';

const span = { from: 0, to: STEPS * HOUR * 1000 };
const pause = (scope, from, length) => ({ scope, startedAt: iso(from), endsAt: iso(from + length), voidedAt: null });

/** Each layer's bars, as shares of the track's height. A step is an hour. */
function sharesOf(pauses, trials = []) {
  const svg = String(policyTrack({ pauses, trials }, span));
  const full = Number(/viewBox="0 0 \d+ (\d+)"/.exec(svg)[1]);
  const barsOf = (path) => [...path.matchAll(/v-(\d+)/g)].map(([, height]) => height / full);
  return Object.fromEntries([...svg.matchAll(/class="(\w+)" d="(.*?)"/g)].map(([, kind, d]) => [kind, barsOf(d)]));
}

it('draws many short pauses as the share of the time that they took, and not as one long pause', () => {
  const short = repeat(12, (i) => pause('maker', i * 10 * MINUTE, 5 * MINUTE));
  expect(sharesOf(short).whole).toEqual([0.5, 0.5]);
  expect(sharesOf([pause('maker', 0, 2 * HOUR)]).whole).toEqual([1, 1]);
  expect(sharesOf([pause('maker', 0, 1)]).whole).toHaveLength(1);
});

it('counts each moment once, under its widest restriction', () => {
  const pauses = [pause('chain', 0, HOUR), pause('chain', 0, HOUR), pause('solver', 0, HOUR / 2)];
  const trials = [{ startedAt: iso(HOUR / 2), endedAt: iso(1.5 * HOUR) }];
  expect(sharesOf(pauses, trials)).toEqual({ whole: [0.5], chain: [0.5], trial: [0.5] });
});
