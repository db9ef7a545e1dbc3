import { Unreadable } from '../../shared/contract/parse.ts';
import { readTime } from '../../shared/contract/time.ts';
import { NOT_UTF_8 } from '../../shared/json-file.ts';
import { SECOND } from '../../shared/rules/time.ts';

// How spreadsheets and warehouses write a value into a cell.

const NOTHING = /^(null|NULL|\\N|<nil>|None|NaN|nan|NaT|NA|<NA>|#?N\/A)$/;
const FORMULA = /^[-=+@\uff0b\uff0d\uff1d\uff20]/;
const ROUNDED = /^\d([.,]\d+)?E\+\d+$/i;

/** pandas writes 7.0 for 7 in a column that has gaps, and Postgres writes bytes as \x and their hex. */
const tidied = (cell: string): string =>
  cell
    .trim()
    .replace(NOTHING, '')
    .replace(/^(\d+)\.0$/, '$1')
    .replace(/^\\\\?x(?=[0-9a-f]+$)/i, '0x');

function needsApostrophe(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || ROUNDED.test(bare) || tidied(bare) !== bare;
}

/** An apostrophe keeps text from being run as a formula, and from being tidied when it is read back. */
export const cellOf = (text: string): string => (needsApostrophe(text) ? `'${text}` : text);

/** What a cell holds, which is empty if it holds nothing. */
export function textOf(cell: string): string {
  if (cell.includes('\ufffd')) throw new Unreadable(NOT_UTF_8);
  if (ROUNDED.test(cell)) throw new Unreadable('is in exponent notation, which loses digits; save the column as text');
  return cell.startsWith("'") && needsApostrophe(cell) ? cell.slice(1) : tidied(cell);
}

/** Gives a time with no offset that of UTC. */
export const inUtc = (time: string): string => time.replace(/[T ]\d\d:[\d:.,]+$/i, '$&Z');

/** A cell's time, in Unix seconds. */
export function secondsOf(text: string, utc: boolean): number {
  if (/^\d{5}([.,]\d+)?$/.test(text)) throw new Unreadable("is a spreadsheet's day number; save it as ISO 8601");
  if (/^\d\d?[-/.]\d\d?[-/.]/.test(text))
    throw new Unreadable('may have its day or its month first; save it as ISO 8601');
  // Windows are seconds long, so a time that has lost its seconds would turn late fills into timely ones.
  if (/^\d{4}-\d\d-\d\d([T ]\d\d?:\d\d)?$/i.test(text))
    throw new Unreadable('has no seconds; save the column with them');
  // Spreadsheets drop the zero of 09:00.
  const padded = text.replace(/ (?=\d:)/, ' 0');
  return readTime(utc ? inUtc(padded) : padded) / SECOND;
}
