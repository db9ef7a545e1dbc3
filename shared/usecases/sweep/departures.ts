import { goneAt, lastStreamEnd, type StreamRestriction } from '../../rules/makers/streams.ts';
import type { StoredRestriction } from '../../rules/selection/restriction.ts';
import { FOREVER, HOUR, MINUTE } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { transactAll, valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { changeRestriction } from '../ledger/restrict.ts';

// Every selection reads every restriction, so the parts that have expired are removed: the streams of a maker that has
// left, and giving way whose time is over. Selection goes by their dates and does not wait for this. So one sweep an hour
// is enough, and no heartbeat has to write an entry in a queue.
const PAST_THE_HOUR = 47 * MINUTE;

/** If nothing says when a maker's last stream ended, it is due at once, and `review` dates that end then. */
const leavesAt = (streams: StreamRestriction) => (lastStreamEnd(streams) === undefined ? 0 : goneAt(streams));

const dueAt = ({ streams, givesWay = [] }: StoredRestriction) =>
  Math.min(streams ? leavesAt(streams) : FOREVER, ...givesWay.map(({ until }) => until));

export async function forgetDeparted(
  context: Context,
  restrictions: readonly StoredRestriction[],
  deadline: number,
): Promise<void> {
  const now = context.clock.now();
  if ((now - PAST_THE_HOUR) % HOUR >= MINUTE) return;
  const due = restrictions.filter((restriction) => dueAt(restriction) <= now);
  const tasks = due.map(
    ({ solverId }) =>
      (tx: Tx) =>
        changeRestriction(tx, solverId, (before) => review(before, tx.now)),
  );
  valuesOf(await transactAll(context, tasks, deadline));
}

function review(restriction: StoredRestriction, now: number): StoredRestriction {
  let { streams } = restriction;
  if (streams && leavesAt(streams) <= now)
    streams = lastStreamEnd(streams) === undefined ? { ...streams, endedAt: now } : undefined;
  const givesWay = restriction.givesWay?.filter(({ until }) => now < until);
  return { ...restriction, streams, givesWay: givesWay?.length ? givesWay : undefined };
}

/** The next sweep at which `forgetDeparted` has anything to do. */
export function nextDepartureAt(context: Context, restrictions: readonly StoredRestriction[]): number | undefined {
  const first = restrictions.reduce((earliest, restriction) => Math.min(earliest, dueAt(restriction)), FOREVER);
  if (first === FOREVER) return undefined;
  return Math.ceil((Math.max(first, context.clock.now() + 1) - PAST_THE_HOUR) / HOUR) * HOUR + PAST_THE_HOUR;
}
