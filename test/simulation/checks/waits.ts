import assert from 'node:assert/strict';
import { SECOND } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { judge } from './judge.ts';
import { isEscrowRead, PASSES, wasFunded } from './misses.ts';

const isLagging = (progress) => progress?.isLagging;

function checkOverdue(world, id, before, after, subject) {
  const { records, scheduler } = world;
  if (before?.overdueAt) return assert.equal(after.overdueAt, before.overdueAt, `${id} was found overdue twice`);
  if (!after.overdueAt) return undefined;
  const mayBeOverdue = before?.verdict?.outcome === 'pending' && !after.backfilled;
  assert.ok(mayBeOverdue && scheduler.now + SKEW >= subject.overdueFrom, `${id} was found overdue too soon`);
  assert.ok(wasFunded(world, after, subject).includes(PASSES), `${id} is overdue, and not known to be funded in time`);
  const isBehind = (chain) => records.lately('chains', chain, scheduler.now).every(isLagging);
  return assert.ok(!subject.destinations.some(isBehind), `${id} is overdue while its reader is behind`);
}

function checkOrder(world, id, before, after, subject) {
  const { records, scheduler, policy, note } = world;
  checkOverdue(world, id, before, after, subject);
  if (before?.waitOverAt) assert.equal(after.waitOverAt, before.waitOverAt, `The wait of ${id} began again`);
  if (before?.waitOverAt || !after.waitOverAt) return;
  assert.ok(scheduler.now + SKEW >= subject.dueAt, `The wait of ${id} was declared over too soon`);
  if (after.overdueAt || after.backfilled || judge(before, policy).row.outcome === 'missed') return;
  const wasBehind = (chain) => records.since('chains', chain, subject.overdueFrom - LONGEST_ATTEMPT).some(isLagging);
  if (subject.destinations.some(wasBehind)) note('lagging reader kept an order from being overdue');
  else assert.ok(isEscrowRead(world, after), `${id} was judged, and never overdue`);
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

/** A sweep finds an order overdue, and ends a wait, only when that is due. */
export function checkWait(world, { id, before, after }) {
  const subject = judge(after, world.policy);
  if (after.opening) checkOrder(world, id, before, after, subject);
  else if (after.waitOverAt && !before.waitOverAt) checkSwap(world, id, after, subject);
}
