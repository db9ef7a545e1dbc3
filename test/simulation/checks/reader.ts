import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { DAY, MINUTE } from '../../../shared/rules/time.ts';
import { FOR_GOOD } from '../world/node.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { isAccountedFor } from './answers.ts';

const nameOf = ({ orderId, outputHash = orderId, block }) => `the log of ${outputHash} in block ${block}`;

const isTooOld = ({ scheduler }, { at }) => at < scheduler.now + SKEW - 28 * DAY;

/** Progress passes no log that is not stored, and goes back only after a reorganisation. */
export function checkProgress(world, { id, before, after }) {
  const { node, note } = world;
  const wentBack = after.indexedTo < before?.indexedTo;
  if (id !== node?.chain) return assert.ok(!wentBack, `The progress of ${id} went back`);
  if (wentBack) {
    assert.ok(node.reorganisations.length > 0, `The progress of ${id} went back`);
    assert.ok(node.alarms > 0, `A reorganisation of ${id} raised no alarm`);
    note('reader went back');
  }
  // A run cannot know of blocks that are replaced under it. `checkAllRead` shows that a later one goes back for them.
  for (const log of node.logs.filter(({ at, shownAt, omitted }) => at <= after.indexedTo && !shownAt && !omitted)) {
    assert.ok(
      isAccountedFor(world, log) || isTooOld(world, log),
      `Progress passed ${nameOf(log)}, which is not stored`,
    );
  }
}

export function checkAllRead(world) {
  assert.ok(!world.node?.alarms || world.node.reorganisations.length > 0, 'An alarm rang for no reorganisation');
  for (const log of world.node?.logs.filter((one) => !isTooOld(world, one)) ?? []) {
    const isRead = isAccountedFor(world, log);
    assert.ok(isRead || log.omitted, `The reader skipped ${nameOf(log)}`);
    if (!log.omitted) world.note(log.shownAt ? 'log read from a replaced block' : 'log read');
    else if (isRead && log.omitted !== FOR_GOOD) world.note('omitted log found');
  }
}

/** Each standstill that a chain's pulse gains is of the newest block that its reader has seen. */
export function checkStandstills({ node, records, scheduler }, { id, before, after }) {
  const isNew = ({ seenAt }) => !before?.standstills.some((known) => known.seenAt === seenAt);
  for (const { headAt, seenAt } of after.standstills.filter(isNew)) {
    const isNewest = id === node?.chain && headAt === records.readers.get(id).headAt;
    assert.ok(isNewest && Math.abs(seenAt - scheduler.now) <= LONGEST_ATTEMPT, `${id} did not stand still`);
  }
}

/** A run's last save moves no place, and does not go back. By then it has told of a chain that stood still, and of a node that was down. */
export function checkRun({ records, node, scheduler, note }, { id, before, after }) {
  const { headAt, ranAt, place, seen, turn } = after;
  const isNamed = node.heads.some((at) => Math.abs(at - headAt) <= SKEW);
  assert.ok(isNamed && !(headAt < before?.headAt), `The reader of ${id} is wrong about its newest block`);
  if (!seen || !isDeepStrictEqual(place, before?.place) || turn === before.turn) return;

  if (node.isDownAt(ranAt - SKEW) && node.isDownAt(scheduler.now)) {
    assert.ok(records.chains.get(id).isLagging, `The node of ${id} is down, and its reader is not behind`);
    note('reader met a node that was down');
  }
  const earlier = records.ever('readers', id).findLast((reader) => reader.ranAt !== ranAt);
  if (earlier.headAt !== headAt || ranAt - headAt <= MINUTE) return;
  const isKnown = records.pulses.get(id)?.standstills.some((one) => one.headAt === headAt && one.seenAt >= ranAt);
  assert.ok(isKnown, `The standstill of ${id} was overlooked`);
}
