// Every instant and every duration is in milliseconds, unless its name ends in another unit.
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The last day of the year 9999: an instant that never comes, and that JSON and ISO 8601 can still hold. */
export const FOREVER = 253_402_214_400_000;

/** A fact dated further back than this is ignored. */
export const OLDEST_FACT = 28 * DAY;

/** Records outlive their last fact by more than OLDEST_FACT, so a repeat is either recognised or too old. */
export const RECORDS_KEPT = 30 * DAY;

/** An instant as text that sorts in time order. */
export const sortable = (at: number): string => String(Math.max(0, at)).padStart(15, '0');

/** An order's or swap's time is its `at`, or when it was recorded if that is earlier. */
export const timeOf = (fact: { at: number; recordedAt: number }): number => Math.min(fact.at, fact.recordedAt);

/**
 * A miss that is being written as an incident or a blackout is applied, or that the index does not show yet, escapes
 * that pass. A second one, this much later, finds it.
 */
export const RECHECK_AFTER = 3 * MINUTE;
