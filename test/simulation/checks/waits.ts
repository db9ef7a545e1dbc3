import assert from 'node:assert/strict';
import { DAY, SECOND } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { isGivenUp } from './blackouts.ts';
import { judge } from './judge.ts';

/** Whether a reader could not have seen the fill of one of the order's outputs. */
const isUnreadable = ({ records }, { opening, fills, waitOverAt }) =>
  opening.outputs.some(({ chain, hash }, index) => {
    const { settlers, readFrom } = records.chains.get(chain) ?? {};
    return (
      settlers &&
      !fills.some((fill) => fill.outputIndex === index) &&
      (!hash || opening.at < Math.max(readFrom, waitOverAt - 28 * DAY))
    );
  });

function checkOrder(world, id, before, after, subject) {
  const { records, scheduler, note } = world;
  if (after.heldBy) note('order waits for its indexer');
  if (after.overdueAt && !before.overdueAt) {
    assert.ok(!after.backfilled && scheduler.now + SKEW >= subject.overdueFrom, `${id} was found overdue too soon`);
  }
  if (!after.waitOverAt || before.waitOverAt || isGivenUp(before, after)) return;
  assert.equal(Boolean(after.unreadable), isUnreadable(world, after), `${id} is wrong about what its reader can see`);
  assert.ok(after.overdueAt || after.backfilled || after.unreadable, `${id} was judged, and never overdue`);
  for (const chain of subject.destinations) {
    // Progress is read and not guarded, so a report that lands while the sweep is at work does not count.
    const isBehind = records.lately('chains', chain, scheduler.now).every((one) => one?.indexedTo < subject.waitEndsAt);
    assert.ok(!isBehind, `${id} was judged ahead of the indexer of ${chain}`);
  }
}

/** Silence on a leased stream is the maker's only if the venue's server is known to have outlived the deadline. */
function checkSwap({ records, scheduler }, id, { offer, venueLost }, { endsAt }) {
  const facts = records.streams.get(offer.streamId)?.facts ?? [];
  const earlier = facts.filter(({ type, at }) => type !== 'stream.disconnected' && at < endsAt);
  const lease = earlier.find(({ leaseSeconds }) => leaseSeconds)?.leaseSeconds;
  const leaseEnd = lease && Math.max(...earlier.map(({ at }) => at)) + lease * SECOND;
  const isHeard = facts.some((fact) => !earlier.includes(fact) && fact.at <= leaseEnd);
  assert.equal(Boolean(venueLost), Boolean(lease) && !isHeard, `${id} blames the wrong side for its silence`);
  assert.ok(!venueLost || scheduler.now + SKEW >= leaseEnd, `The venue of ${id} was given up before its lease ran out`);
}

/** A sweep ends a wait only when it is due, and only where silence is evidence. */
export function checkWait(world, { id, before, after }) {
  const subject = judge(after, world.policy);
  if (!subject) return;
  const isOverNow = after.waitOverAt && !before.waitOverAt;
  assert.ok(!isOverNow || world.scheduler.now + SKEW >= subject.dueAt, `The wait of ${id} was declared over too soon`);
  if (after.opening) checkOrder(world, id, before, after, subject);
  else if (isOverNow) checkSwap(world, id, after, subject);
}
