import assert from 'node:assert/strict';
import { DAY } from '../../../shared/rules/time.ts';
import { ALWAYS_FAILS } from '../world/table.ts';
import { SKEW } from '../world/world.ts';
import { isOwn, outputsOf, says, storedFor } from './facts.ts';

/** A fill that came before its opening may be displaced when that comes, so every version of its order counts. */
const versionsOf = ({ records }, { orderId, swapId }) =>
  orderId ? records.ever('orders', orderId) : [records.swaps.get(swapId)];

function isStored(world, event) {
  const { records } = world;
  if (event.type === 'chain.indexed') {
    const progress = records.chains.get(event.chain);
    return progress !== undefined && (progress.indexedTo >= event.at || progress.wasForgotten);
  }
  if (event.type.startsWith('stream.')) {
    return records.streams.get(event.streamId)?.facts.some(({ type, at }) => type === event.type && at === event.at);
  }
  return versionsOf(world, event).some((record) => storedFor(record, event).some((fact) => says(fact, event)));
}

const isStray = (order, fill) => fill.filler && order?.opening !== undefined && outputsOf(order, fill).length === 0;

/** Whether a fact is stored, or is a fill that never can be: another stands in its place, or its order has no such output. */
export const isAccountedFor = (world, fill) =>
  versionsOf(world, fill).some((order) => storedFor(order, fill).length > 0 || isStray(order, fill));

/** A refused fill of the solver's own is remembered, so that its order cannot become a miss. */
function checkRefusal(world, fill, name) {
  const order = world.records.orders.get(fill.orderId);
  if (!order?.opening || isStray(order, fill) || !isOwn(order, fill)) return;
  assert.ok(order.refusedFills, `An answered fact is lost: the refusal of ${name}`);
}

function checkStored(world, event, name, sentAt) {
  if (isStored(world, event)) return;
  // It may have been recorded before its opening and refused at it, within one commit.
  const mayBeEarly = event.filler && world.records.orders.get(event.orderId)?.opening?.recordedAt >= sentAt - SKEW;
  assert.ok(mayBeEarly && isAccountedFor(world, event), `An answered fact is lost: ${name}`);
  checkRefusal(world, event, name);
}

function checkAnswer(world, event, status, sentAt) {
  const { records, scheduler, note } = world;
  const name = `${event.type} of ${event.orderId ?? event.swapId ?? event.streamId ?? event.chain}`;
  const isTooOld = event.at < scheduler.now + SKEW - 28 * DAY;
  const isFill = event.type === 'output.filled';
  note(`fact ${status}`);
  switch (status) {
    case 'too_old': {
      assert.ok(isTooOld, `${name} is not too old`);
      const isRecent = (order) => order?.opening?.at > scheduler.now + SKEW - 27 * DAY;
      const isOfRecentOrder = isFill && records.lately('orders', event.orderId, scheduler.now).every(isRecent);
      return assert.ok(!isOfRecentOrder, `${name} is dated before its order, and was not answered as a conflict`);
    }
    case 'conflict': {
      const isContested = (order) => isStray(order, event) || storedFor(order, event).some((old) => !says(old, event));
      assert.ok(
        isFill && (isTooOld || versionsOf(world, event).some(isContested)),
        `${name} was answered as a conflict, and contradicts nothing`,
      );
      return checkRefusal(world, event, name);
    }
    case 'duplicate':
      return checkStored(world, event, name, sentAt);
    case 'recorded':
      checkStored(world, event, name, sentAt);
      // Progress that an operator has forgotten is news again.
      if (event.type === 'chain.indexed') return undefined;
      assert.ok(!records.recorded.has(event), `A fact was recorded twice: ${name}`);
      return records.recorded.add(event);
    case 'failed':
      return assert.ok(
        event.txHash === ALWAYS_FAILS || event.type === 'chain.indexed',
        `A sound event failed along with another: ${name}`,
      );
  }
  return assert.fail(`${name} was answered ${status}`);
}

/** An answer tells the truth about what is durable, and calls no fact new twice. An event that fails takes only progress along. */
export function checkAnswers(world, events, results, { sentAt, httpStatus }) {
  for (const [i, event] of events.entries()) checkAnswer(world, event, results[i].status, sentAt);
  const failed = events.filter((_, i) => results[i].status === 'failed');
  assert.equal(httpStatus, failed.length > 0 ? 500 : 200, 'Only a 200 says that everything is stored');

  for (const progress of events.filter(({ type }) => type === 'chain.indexed')) {
    const passed = failed.filter(({ type, at }) => type === 'output.filled' && at <= progress.at);
    if (failed.includes(progress)) {
      assert.ok(passed.length > 0, `The progress of ${progress.chain} was withheld for no fill`);
      world.note('progress withheld');
      continue;
    }
    for (const fill of passed) {
      const opening = [...world.records.sent.get(fill.orderId)].find(({ outputs }) => outputs);
      const chains = opening ? outputsOf({ opening }, fill).map((index) => opening.outputs[index].chain) : [];
      assert.ok(!chains.includes(progress.chain), `Progress passed the fill of ${fill.orderId}, which is not stored`);
    }
  }
}
