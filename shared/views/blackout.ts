import type { BlackoutAnswer, PulseAnswer } from '../contract/blackouts.ts';
import { chainName } from '../contract/chain-names.ts';
import { iso } from '../contract/time.ts';
import { HOUR, MINUTE } from '../rules/time.ts';
import { type PastBlackout, touches } from '../rules/unfilled/blackout.ts';
import { hasMinute } from '../rules/unfilled/minutes.ts';
import { type Pulse, SHOWN_FOR } from '../rules/unfilled/pulse.ts';
import { plural, timeInWords } from './words.ts';

export function hoursView(pulse: Pulse, blackouts: readonly PastBlackout[], now: number): PulseAnswer['hours'] {
  const isDark = (at: number) =>
    blackouts.some((blackout) => !blackout.isUndone && touches(blackout, { from: at, to: at + MINUTE - 1 }));
  return Array.from({ length: SHOWN_FOR / HOUR }, (_, back) => {
    const from = now - (now % HOUR) - back * HOUR;
    const minutesThat = (test: (at: number) => boolean) =>
      [...Array(HOUR / MINUTE).keys()].filter(
        (minute) => from + minute * MINUTE <= now && test(from + minute * MINUTE),
      );
    return {
      from: iso(from),
      filled: minutesThat((at) => hasMinute(pulse.filled, at)),
      failed: minutesThat((at) => hasMinute(pulse.failed, at)),
      blackout: minutesThat(isDark),
    };
  });
}

export function blackoutView(
  { chain, from, to, solverIds, stoodStill, isUndone }: PastBlackout,
  { announced }: Pulse,
  { names, excused }: { names: ReadonlyMap<string, string>; excused: number },
  now: number,
): BlackoutAnswer {
  const isOver = to <= now;
  const span = isOver ? `from ${timeInWords(from)} to ${timeInWords(to)}` : `since ${timeInWords(from)}`;
  const cause = stoodStill
    ? 'its reader found no new block'
    : `orders of ${plural(solverIds.length, 'solver')} became overdue`;
  const undone = isUndone ? ' Fills that were reported later have undone it.' : '';
  return {
    from: iso(from),
    to: isOver ? iso(to) : null,
    state: isUndone ? 'undone' : isOver ? 'ended' : announced ? 'announced' : 'running',
    witnesses: solverIds.map((solverId) => ({ solverId, name: names.get(solverId) ?? null })),
    stoodStill,
    excused,
    explanation: `No fill was seen on ${chainName(chain)} ${span}, and ${cause}.${undone}`,
  };
}
