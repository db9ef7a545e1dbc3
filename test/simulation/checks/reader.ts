import assert from 'node:assert/strict';
import { DAY } from '../../../shared/rules/time.ts';
import { SKEW } from '../world/world.ts';
import { isSettled } from './answers.ts';

const nameOf = ({ outputHash, block }) => `the log of ${outputHash} in block ${block}`;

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
  for (const log of node.logs.filter(({ at, shownAt }) => at <= after.indexedTo && !shownAt)) {
    assert.ok(isSettled(world, log) || isTooOld(world, log), `Progress passed ${nameOf(log)}, which is not stored`);
  }
}

export function checkAllRead(world) {
  assert.ok(!world.node?.alarms || world.node.reorganisations.length > 0, 'An alarm rang for no reorganisation');
  for (const log of world.node?.logs.filter((one) => !isTooOld(world, one)) ?? []) {
    assert.ok(isSettled(world, log), `The reader skipped ${nameOf(log)}`);
    world.note(log.shownAt ? 'log read from a replaced block' : 'log read');
  }
}
