import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { DAY } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { covers, isMiss, judge } from './judge.ts';

const factsOf = (record = {}) =>
  [
    record.opening,
    record.refund,
    ...(record.fills ?? []),
    record.offer,
    record.submitted,
    record.confirmed,
    record.failed,
    record.expired,
  ].filter(Boolean);

/** What is stored in the place of this event. */
function storedFor(record, { type, outputIndex }) {
  if (type === 'output.filled') return record?.fills.find((fill) => fill.outputIndex === outputIndex);
  const verb = type.split('.')[1];
  return record?.[{ opened: 'opening', refunded: 'refund', offered: 'offer' }[verb] ?? verb];
}

const says = (stored, { type: _type, orderId: _order, swapId: _swap, ...fact }) =>
  stored !== undefined && Object.entries(fact).every(([field, value]) => isDeepStrictEqual(stored[field], value));

function isStored({ records }, event) {
  if (event.type === 'chain.indexed') {
    const progress = records.chains.get(event.chain);
    return progress !== undefined && (progress.indexedTo >= event.at || progress.wasForgotten);
  }
  if (event.streamId)
    return records.streams.get(event.streamId)?.facts.some(({ type, at }) => type === event.type && at === event.at);
  return says(storedFor(records.orders.get(event.orderId) ?? records.swaps.get(event.swapId), event), event);
}

/** An answer tells the truth about what is durable, and calls no fact new twice. */
export function checkAnswer(world, event, { status }) {
  const { records, scheduler, note } = world;
  const name = `${event.type} of ${event.orderId ?? event.swapId ?? event.streamId ?? event.chain}`;
  note(`fact ${status}`);
  if (status === 'too_old') return assert.ok(event.at < scheduler.now + SKEW - 28 * DAY, `${name} is not too old`);
  if (status === 'conflict') {
    const isContested = storedFor(records.orders.get(event.orderId), event) && !isStored(world, event);
    return assert.ok(isContested, `${name} was answered as a conflict, and contradicts nothing`);
  }
  assert.ok(isStored(world, event), `An answered fact is lost: ${name}`);
  // Progress that an operator has forgotten is news again.
  if (status !== 'recorded' || event.type === 'chain.indexed') return;
  assert.ok(!records.recorded.has(event), `A fact was recorded twice: ${name}`);
  records.recorded.add(event);
}

/** A commit to an order or a swap adds only facts that were sent, changes none, and gives the verdict of the rules. */
export function checkSubject(world, { id, before, after }) {
  const { records, policy, scheduler, note } = world;
  const facts = factsOf(after);
  const known = factsOf(before);
  for (const fact of known) {
    assert.ok(
      facts.some((other) => isDeepStrictEqual(other, fact)),
      `A stored fact of ${id} is lost or changed`,
    );
  }
  const sent = [...records.sent.get(id)];
  for (const fact of facts) {
    assert.ok(
      sent.some((event) => storedFor(after, event) === fact && says(fact, event)),
      `${id} has a fact that nobody sent`,
    );
  }

  const subject = judge(after, policy);
  if (!subject) return note('fact came before its opening');
  const { outcome, reason } = subject;
  assert.deepEqual(after.verdict, { outcome, reason }, `${id} has the wrong verdict`);
  if (before?.verdict?.reason !== reason) note(`outcome ${reason}`);
  if (isMiss(before?.verdict?.outcome) && outcome === 'filled') note('miss corrected by a late fill');
  if (after.backfilled) note('history backfilled');
  if (after.heldBy) note('order held for its indexer');

  if (after.waitOverAt && !before.waitOverAt) {
    assert.ok(scheduler.now + SKEW >= subject.dueAt, `The wait of ${id} was declared over too soon`);
    for (const chain of subject.destinations) {
      // Progress is read and not guarded, so a report that lands while the sweep is at work does not count.
      const { indexedTo, knownSince } = records.chains.get(chain) ?? {};
      const isBehind = indexedTo < subject.waitEndsAt && knownSince < scheduler.now - LONGEST_ATTEMPT;
      assert.ok(!isBehind, `${id} was judged ahead of the indexer of ${chain}`);
    }
  }
  if (after.excusedBy && after.excusedBy !== 'operator') {
    assert.ok(
      covers(records.declared.get(after.excusedBy), subject),
      `${id} is excused by an incident that does not cover it`,
    );
    if (isMiss(before?.verdict?.outcome)) note('miss excused after it was judged');
  }
}
