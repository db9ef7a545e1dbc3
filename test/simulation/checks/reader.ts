import assert from 'node:assert/strict';
import { DAY, MINUTE } from '../../../shared/rules/time.ts';
import { FOR_GOOD } from '../world/node.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { isAccountedFor } from './answers.ts';
import { unfilledOutputs } from './judge.ts';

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

/** Whether nobody would have told Fillwatch of an output's fill, by `some` or by `every` version of what decides that. */
function isUnseen({ records, scheduler, node }, { opening, wait }, { chain, hash }, by) {
  if (!node) return false;
  const lately = (name) => records.lately(name, chain, scheduler.now);
  if (chain === node.chain)
    return !hash || opening.at < Math.max(records.chains.get(chain).readFrom, wait.at - 28 * DAY);
  const hasNoProgress = lately('chains')[by]((progress) => progress?.indexedTo === undefined);
  return hasNoProgress && lately('evidence')[by]((evidence) => !evidence?.minutes.length);
}

/** No miss without asking the chain: what an order's new wait says of its outputs and inputs is what the chain says. */
export function checkProof(world, id, order, { waitEndsAt }) {
  const { node, scheduler, note } = world;
  const { opening, wait, refund } = order;
  const outputs = unfilledOutputs(order);
  const asked = outputs.filter(({ chain, settlerHash }) => chain === node?.chain && settlerHash);
  const logs = asked.flatMap(({ settlerHash }) => node.logsOf(id, settlerHash));
  const isUnfunded = opening.inputSettler && opening.originChain === node?.chain && !node.deposits.has(id);

  if (wait.state === 'log' || wait.unseen?.cause === 'no_log') {
    assert.ok(logs.length > 0, `${id} waits for the log of a fill that was never made`);
    const isGivenUp = wait.state === 'unseen';
    assert.ok(!isGivenUp || scheduler.now + SKEW >= waitEndsAt + DAY, `The log of ${id} was given up too soon`);
    return note(isGivenUp ? 'omitted log given up' : 'settler showed a fill with no log');
  }
  if (wait.state === 'unfunded') {
    assert.ok(isUnfunded, `${id} is withdrawn, though its escrow took its inputs`);
    return note('escrow showed no deposit');
  }
  if (refund || !['over', 'unseen'].includes(wait.state)) return undefined;
  const by = wait.state === 'unseen' ? 'some' : 'every';
  const isHidden = outputs.some((output) => isUnseen(world, order, output, by));
  assert.equal(wait.state === 'unseen', isHidden, `${id} is wrong about what Fillwatch can see`);
  if (isHidden) return note(wait.unseen.cause === 'unwatched' ? 'chain unwatched' : 'output unreadable');

  const isFilled = logs.some(({ at, shownAt }) => at <= waitEndsAt && !shownAt);
  assert.ok(!isFilled, `${id} is called unfilled, though its settler has the fill`);
  assert.ok(!isUnfunded, `${id} is called unfilled, though its escrow never took its inputs`);
  assert.ok(
    asked.every(({ settlerHash }) => node.asked.has(settlerHash)),
    `${id} was judged without asking its settler`,
  );
  return asked.length > 0 && note('settler confirmed a miss');
}

/** Each standstill that a chain's pulse gains is an answer that its node has just given. */
export function checkStandstills({ node }, { id, before, after }) {
  const isNew = ({ seenAt }) => !before?.standstills.some((known) => known.seenAt === seenAt);
  for (const { headAt, seenAt } of after.standstills.filter(isNew)) {
    const isAnswer = (head) =>
      head.headAt === headAt && seenAt >= head.at - SKEW && seenAt <= head.at + 2 * LONGEST_ATTEMPT;
    assert.ok(id === node?.chain && node.heads.some(isAnswer), `${id} did not stand still`);
  }
}

/** A run that found an old head, and has not failed, has told the chain's pulse. */
export function checkRun({ records }, { id, after: { headAt, ranAt, failing } }) {
  if (failing || !(ranAt - headAt > MINUTE)) return;
  const isKnown = records.pulses.get(id)?.standstills.some((standstill) => standstill.headAt === headAt);
  assert.ok(isKnown, `The standstill of ${id} was overlooked`);
}
