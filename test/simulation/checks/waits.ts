import assert from 'node:assert/strict';
import { SECOND } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { isOver, judge } from './judge.ts';
import { checkProof } from './reader.ts';

function checkOverdue({ scheduler }, id, before, after, subject) {
  const [was, is] = [before?.wait?.overdueAt, after.wait?.overdueAt];
  if (was) return assert.equal(is, was, `${id} was found overdue twice`);
  const mayBeOverdue = before?.verdict?.outcome === 'pending' && !after.backfilled;
  return assert.ok(
    !is || (mayBeOverdue && scheduler.now + SKEW >= subject.overdueFrom),
    `${id} was found overdue too soon`,
  );
}

function checkOrder(world, id, before, after, subject) {
  const { records, scheduler, note } = world;
  checkOverdue(world, id, before, after, subject);
  const [was, is] = [before?.wait, after.wait];
  if (is?.state === was?.state && is?.chain === was?.chain) return;
  assert.ok(!isOver(was), `The wait of ${id} began again`);

  // Progress is read and not guarded, so a report that lands while the sweep is at work does not count.
  const isBehind = (chain, by) =>
    records
      .lately('chains', chain, scheduler.now)
      [by]((progress) => progress?.indexedTo < (after.refund ? subject.endsAt : subject.waitEndsAt));
  if (is.state === 'indexer') {
    const isWanted = subject.destinations.includes(is.chain) && isBehind(is.chain, 'some');
    assert.ok(isWanted, `${id} waits for an indexer that is not behind`);
    note(after.refund ? 'refund waits for its indexer' : 'order waits for its indexer');
  }
  checkProof(world, id, after, subject);
  if (!isOver(is)) return;
  for (const chain of is.unseen?.cause === 'no_log' ? [] : subject.destinations) {
    assert.ok(!isBehind(chain, 'every'), `${id} was judged ahead of the indexer of ${chain}`);
  }
  if (after.refund) return;
  assert.ok(scheduler.now + SKEW >= subject.dueAt, `The wait of ${id} was declared over too soon`);
  assert.ok(is.overdueAt || after.backfilled, `${id} was judged, and never overdue`);
}

/** Silence on a leased stream is the maker's only if the venue's server is known to have outlived the deadline. */
function checkSwap({ records, scheduler }, id, { offer, venueLost }, { endsAt, dueAt }) {
  assert.ok(scheduler.now + SKEW >= dueAt, `The wait of ${id} was declared over too soon`);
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
  if (after.opening) checkOrder(world, id, before, after, subject);
  else if (after.waitOverAt && !before.waitOverAt) checkSwap(world, id, after, subject);
}
