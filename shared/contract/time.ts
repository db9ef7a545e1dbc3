import { MINUTE, SECOND } from '../rules/time.ts';
import { scalar, Unreadable } from './parse.ts';

/** As seconds this is the year 5138, as milliseconds 1973: no real time is in doubt. */
const FIRST_MILLISECONDS = 1e11;

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:[.,](\d{1,9}))?(?: ?(Z|UTC)|(?: ?([+-])| )(\d\d)(?::?(\d\d))?)?)?$/i;

const FORMS = 'an ISO 8601 time with an offset, or Unix seconds';

export const NO_OFFSET = 'has no offset; add Z or one such as +02:00';

export function readTime(value: string | number): number {
  const text = String(value).trim();
  const at = typeof value === 'number' || /^\d+(\.\d+)?$/.test(text) ? fromUnix(Number(text)) : fromIso(text);
  if (at < 0 || at >= FIRST_MILLISECONDS * SECOND) throw new Unreadable('must lie between the years 1970 and 5000');
  return at;
}

function fromUnix(seconds: number): number {
  if (seconds >= FIRST_MILLISECONDS)
    throw new Unreadable('looks like Unix milliseconds; send Unix seconds or ISO 8601');
  return Math.floor(seconds * SECOND + 0.5);
}

function fromIso(text: string): number {
  const match = ISO_8601.exec(text);
  if (!match) throw new Unreadable(`must be ${FORMS}`);
  // An offset with no sign is a plus that a query string turned into a space.
  const [, date, clock, seconds = ':00', fraction = '', utc, sign = '+', hours, minutes = '00'] = match;
  if (!utc && !hours) throw new Unreadable(NO_OFFSET);

  const wall = `${date}T${clock}${seconds}.${fraction.padEnd(3, '0').slice(0, 3)}Z`;
  const at = Date.parse(wall);
  // Date.parse rolls 30 February over into March.
  if (
    Number.isNaN(at) ||
    new Date(at).getUTCDate() !== Number(date?.slice(8)) ||
    Number(hours) > 23 ||
    Number(minutes) > 59
  ) {
    throw new Unreadable('is not a real date and time');
  }
  return utc ? at : at - Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}

export const time = scalar(FORMS, readTime);

export const iso = (at: number): string => new Date(at).toISOString();

export const isoOrNull = (at: number | null | undefined): string | null => (at == null ? null : iso(at));
