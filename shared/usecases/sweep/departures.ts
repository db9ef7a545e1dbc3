import { goneAt, lastStreamEnd, type StreamRestriction } from '../../rules/streams.ts';
import { FOREVER, HOUR, MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { RESTRICTIONS, storedRestrictions } from '../../store/kinds/restrictions.ts';
import { getRange, within } from '../../store/read.ts';
import { transactAll, valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { changeRestriction } from '../restrict.ts';

// Every selection reads every restriction, so those of makers that have left are taken out. Selection goes by their
// dates and does not wait for this. So one sweep an hour is enough, and no heartbeat pays for a place in a queue.
const PAST_THE_HOUR = 47 * MINUTE;

/** One that has no date is given the present, since its last stream may have ended a moment ago. */
const dueAt = (streams: StreamRestriction) => (lastStreamEnd(streams) === undefined ? 0 : goneAt(streams));

async function readMakers(context: Context) {
  const range = within(RESTRICTIONS, storedRestrictions.key({ solverId: '' }).sk);
  const restrictions = await getRange(context, storedRestrictions, range);
  return restrictions.flatMap(({ solverId, streams }) => (streams ? { solverId, dueAt: dueAt(streams) } : []));
}

export async function forgetDepartedMakers(context: Context, deadline: number): Promise<void> {
  const now = context.clock.now();
  if ((now - PAST_THE_HOUR) % HOUR >= MINUTE) return;
  const due = (await readMakers(context)).filter((maker) => maker.dueAt <= now);
  const tasks = due.map((maker) => (tx: Tx) => review(tx, maker.solverId));
  valuesOf(await transactAll(context, tasks, deadline));
}

function review(tx: Tx, solverId: string): void {
  const before = tx.get(storedRestrictions, { solverId })?.streams;
  if (!before || tx.now < dueAt(before)) return;
  const streams = lastStreamEnd(before) === undefined ? { ...before, endedAt: tx.now } : undefined;
  changeRestriction(tx, solverId, (restriction) => ({ ...restriction, streams }));
}

/** The next sweep at which `forgetDepartedMakers` has anything to do. */
export async function nextDepartureAt(context: Context): Promise<number | undefined> {
  const first = (await readMakers(context)).reduce((earliest, maker) => Math.min(earliest, maker.dueAt), FOREVER);
  if (first === FOREVER) return undefined;
  return Math.ceil((Math.max(first, context.clock.now() + 1) - PAST_THE_HOUR) / HOUR) * HOUR + PAST_THE_HOUR;
}
