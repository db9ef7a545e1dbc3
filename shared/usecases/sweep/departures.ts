import { goneAt, lastStreamEnd, type StreamRestriction } from '../../rules/makers/streams.ts';
import type { StoredRestriction } from '../../rules/selection/restriction.ts';
import { FOREVER, HOUR, MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { storedRestrictions } from '../../store/kinds/restrictions.ts';
import { transactAll, valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { changeRestriction } from '../ledger/restrict.ts';

// Every selection reads every restriction, so those of makers that have left are taken out. Selection goes by their
// dates and does not wait for this. So one sweep an hour is enough, and no heartbeat pays for a place in a queue.
const PAST_THE_HOUR = 47 * MINUTE;

/** Format 1 kept no date of a disconnect. Such a maker is due at once, and `review` dates its last stream's end then. */
const dueAt = (streams: StreamRestriction) => (lastStreamEnd(streams) === undefined ? 0 : goneAt(streams));

const makersIn = (restrictions: readonly StoredRestriction[]) =>
  restrictions.flatMap(({ solverId, streams }) => (streams ? { solverId, dueAt: dueAt(streams) } : []));

export async function forgetDepartedMakers(
  context: Context,
  restrictions: readonly StoredRestriction[],
  deadline: number,
): Promise<void> {
  const now = context.clock.now();
  if ((now - PAST_THE_HOUR) % HOUR >= MINUTE) return;
  const due = makersIn(restrictions).filter((maker) => maker.dueAt <= now);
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
export function nextDepartureAt(context: Context, restrictions: readonly StoredRestriction[]): number | undefined {
  const first = makersIn(restrictions).reduce((earliest, maker) => Math.min(earliest, maker.dueAt), FOREVER);
  if (first === FOREVER) return undefined;
  return Math.ceil((Math.max(first, context.clock.now() + 1) - PAST_THE_HOUR) / HOUR) * HOUR + PAST_THE_HOUR;
}
