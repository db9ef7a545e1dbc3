import { FOREVER, MINUTE } from '../time.ts';

/** A set of UTC minutes. `marks` has a character for each minute from the `first` on: 1 if it is in the set, or else 0. */
export interface Minutes {
  first: number;
  marks: string;
}

export const NO_MINUTES: Minutes = { first: 0, marks: '' };

export const minuteOf = (at: number): number => Math.floor(at / MINUTE);

export const hasMinute = ({ first, marks }: Minutes, at: number): boolean => marks[minuteOf(at) - first] === '1';

/** The start of the set's first minute that holds `at` or comes after it. */
export function nextMinuteIn({ first, marks }: Minutes, at: number): number {
  const index = marks.indexOf('1', minuteOf(at) - first);
  return index < 0 ? FOREVER : (first + index) * MINUTE;
}

/** The start of the set's last minute that holds `at` or comes before it, or 0 if it has none. */
export function lastMinuteIn({ first, marks }: Minutes, at: number): number {
  const index = minuteOf(at) < first ? -1 : marks.lastIndexOf('1', minuteOf(at) - first);
  return index < 0 ? 0 : (first + index) * MINUTE;
}

/** Adds the minute that holds `at`, and forgets those before `keptFrom`. With nothing to add, it gives the same set. */
export function withMinute(minutes: Minutes, at: number, keptFrom: number): Minutes {
  const [minute, oldest] = [minuteOf(at), minuteOf(keptFrom)];
  if (minute < oldest || hasMinute(minutes, at)) return minutes;
  const first = Math.max(oldest, Math.min(minute, minutes.marks ? minutes.first : minute));
  const shift = minutes.first - first;
  const marks = shift > 0 ? '0'.repeat(shift) + minutes.marks : minutes.marks.slice(-shift);
  const index = minute - first;
  return { first, marks: `${marks.slice(0, index).padEnd(index, '0')}1${marks.slice(index + 1)}` };
}
