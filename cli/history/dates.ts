import { DAY, MINUTE } from '../../shared/rules/time.ts';

// Dates that cannot be true, and that would decide outcomes if they were believed.

/** A venue may see an order a few minutes after its solver has filled it. Time zones differ by more. */
export const LEEWAY = 20 * MINUTE;
export const LEEWAY_IN_WORDS = `over ${LEEWAY / MINUTE} minutes`;

/** No chain is older. Warehouses write 1970, or the last day that they can hold, for a time that is missing. */
const EARLIEST = Date.UTC(2009, 0);
const LONGEST_LIFE = 366 * DAY;

export type DateColumn = 'opened_at' | 'exclusive_until' | 'quoted_at' | 'fill_deadline' | 'filled_at' | 'refunded_at';

const NO_DATE = 'is no real date. If there is none, leave the cell empty';
const ZONE = 'Check that both columns are in the same time zone';

/** Why a row cannot have this time, if it cannot. An order can really be opened long after its quote or its deadlines. */
export function faultOfDate(column: DateColumn, at: number, openedAt: number): string | undefined {
  if (at < EARLIEST) return NO_DATE;
  if (column === 'quoted_at' && at > openedAt + LEEWAY) return `is ${LEEWAY_IN_WORDS} after opened_at. ${ZONE}`;
  if (column !== 'filled_at' && column !== 'refunded_at') return undefined;
  if (at < openedAt - LEEWAY) return `is ${LEEWAY_IN_WORDS} before its order's opened_at. ${ZONE}`;
  return at > openedAt + LONGEST_LIFE ? NO_DATE : undefined;
}
