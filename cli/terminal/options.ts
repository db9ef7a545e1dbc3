import { Refusal } from '../../shared/errors.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';
import { grouped } from '../../shared/views/words.ts';

/** Digits, which may be grouped in threes: `1000000`, `1,000,000` or `1_000_000`. */
export function wholeNumber(option: string, text: string, least: number, most: number): number {
  const value = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(text) ? Number(text.replace(/[,_]/g, '')) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new Refusal(400, `${option}: must be a whole number from ${least} to ${grouped(most)}`);
}

const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };

/** Such as `90s`, `2h` or `1h30m`. A bare number is refused, since it could be meant in any unit. */
export function duration(option: string, text: string): number {
  const length = [...text.matchAll(/(\d+)([dhms])/g)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * UNITS[unit as keyof typeof UNITS],
    0,
  );
  if (/^(\d+[dhms] ?)+$/.test(text) && length > 0) return length;
  throw new Refusal(400, `${option}: must be a length of time with its unit, such as 90s, 45m, 1h30m or 2d`);
}
