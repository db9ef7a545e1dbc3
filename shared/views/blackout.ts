import type { BlackoutAnswer, PulseAnswer } from '../contract/blackouts.ts';
import { chainName } from '../contract/chain-names.ts';
import { iso } from '../contract/time.ts';
import { HOUR, MINUTE } from '../rules/time.ts';
import { type Blackout, type PastBlackout, REACH, touches } from '../rules/unfilled/blackout.ts';
import { hasMinute } from '../rules/unfilled/minutes.ts';
import { type Pulse, SHOWN_FOR } from '../rules/unfilled/pulse.ts';
import { plural, timeInWords } from './words.ts';

// The pages and the command tell of a running blackout in the same words.

/** A blackout begins with the minute of the last fill, so its seconds would mislead. */
export const noFillSince = ({ chain, from }: { chain: string; from: number }): string =>
  `Nobody has been seen to fill on ${chainName(chain)} since ${timeInWords(from).replace(/:\d\d UTC$/, ' UTC')}`;

// Formatting a number here would load the locale data at every cold start.
export const ENDS_BY_ITSELF = `The blackout ends by itself with the next fill there, or ${REACH / MINUTE} minutes after the last order fails.`;

export const causeOfBlackout = ({ stoodStill, solverIds }: Blackout): string =>
  stoodStill ? 'its reader found no new block' : `orders of ${plural(solverIds.length, 'solver')} became overdue`;

/** What a blackout means for a solver with these limits. */
export const blameInBlackout = ({ holdInBlackouts }: { holdInBlackouts: boolean }): string =>
  holdInBlackouts
    ? 'The solver is not blamed: orders that go unfilled there in this time are excused, and cause no pause.'
    : "The venue's operator has turned blackouts off for this solver, so its misses there still count.";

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
  blackout: PastBlackout,
  { announced }: Pulse,
  { names, excused }: { names: ReadonlyMap<string, string>; excused: number },
  now: number,
): BlackoutAnswer {
  const { chain, from, to, solverIds, stoodStill, isUndone } = blackout;
  const isOver = to <= now;
  const span = isOver ? `from ${timeInWords(from)} to ${timeInWords(to)}` : `since ${timeInWords(from)}`;
  const undone = isUndone ? ' Fills that were reported later have undone it.' : '';
  return {
    from: iso(from),
    to: isOver ? iso(to) : null,
    state: isUndone ? 'undone' : isOver ? 'ended' : announced ? 'announced' : 'running',
    witnesses: solverIds.map((solverId) => ({ solverId, name: names.get(solverId) ?? null })),
    stoodStill,
    excused,
    explanation: `No fill was seen on ${chainName(chain)} ${span}, and ${causeOfBlackout(blackout)}.${undone}`,
  };
}
