import assert from 'node:assert/strict';
import { DAY, SECOND } from '../../../shared/rules/time.ts';
import { ESCROW, refusalOf } from '../world/node.ts';
import { SKEW } from '../world/world.ts';
import { isOwn, stagesOf } from './facts.ts';
import { isSilence, judge, unfilledOutputs } from './judge.ts';

// The checks before a miss, held against what the simulated chain really has. Progress and evidence are read without a
// guard, so each check lists every answer that it may have given: PASSES, WAITS, or the reason for an exclusion.

export const PASSES = 'passes';
const WAITS = 'waits';

const progressOf = ({ records, scheduler }, chain) => records.lately('chains', chain, scheduler.now);

/** A reader has a day to answer, from no sooner than this instant. */
const whileUnanswered = ({ scheduler }, since) =>
  scheduler.now + SKEW >= since + DAY ? [WAITS, 'unsupported'] : [WAITS];

/** A fill after this instant no longer keeps an order from being a miss. */
const lastChanceOf = ({ refund }, { endsAt, waitEndsAt }) => (refund ? endsAt : waitEndsAt);

export const isEscrowRead = ({ node }, { opening: { inputSettler, originChain, otherOrigins = [] }, backfilled }) =>
  !backfilled && inputSettler === ESCROW && [originChain, ...otherOrigins].includes(node?.chain);

export function wasFunded(world, order, { endsAt }) {
  if (!isEscrowRead(world, order)) return [PASSES];
  const { opening, deposits } = order;
  const deposit = deposits?.find(({ escrow }) => escrow === ESCROW);
  if (deposit?.at > opening.quote?.expiresAt) return ['quote_expired'];
  if (deposit)
    return [endsAt - deposit.at < 2 * world.policy.orders.minWindowSeconds * SECOND ? 'window_too_short' : PASSES];
  return progressOf(world, world.node.chain).flatMap(({ readFrom, indexedTo }) => {
    if (opening.at < readFrom) return 'unsupported';
    return indexedTo >= endsAt ? 'withdrawn' : whileUnanswered(world, endsAt);
  });
}

/** The answers of a check that applies if it does to any of some things, each of which may have been read in several versions. */
const ifAny = (things, answer) => [
  ...(things.some((versions) => versions.includes(true)) ? [answer] : []),
  ...(things.every((versions) => versions.includes(false)) ? [PASSES] : []),
];

function wasReadFarEnough(world, order, terms) {
  const isShort = (progress) => progress?.indexedTo < lastChanceOf(order, terms);
  return ifAny(
    terms.destinations.map((chain) => progressOf(world, chain).map(isShort)),
    WAITS,
  );
}

function couldBeSeen(world, order) {
  const { records, scheduler, node } = world;
  function isHidden({ chain, hash }) {
    if (!node) return [false];
    if (chain === node.chain) {
      const oldest = Math.max(records.chains.get(chain).readFrom, scheduler.now - 28 * DAY);
      return [!hash || order.opening.at < oldest];
    }
    const fills = records.lately('evidence', chain, scheduler.now).map((evidence) => evidence?.minutes.length > 0);
    return progressOf(world, chain).flatMap((progress) =>
      fills.map((any) => !any && progress?.indexedTo === undefined),
    );
  }
  return ifAny(unfilledOutputs(order).map(isHidden), 'unsupported');
}

const onReadChain = ({ node }, { backfilled }, outputs) =>
  outputs.filter(({ chain }) => !backfilled && chain === node?.chain);

const recordsAsked = (world, order) =>
  onReadChain(world, order, unfilledOutputs(order)).flatMap(({ settlerHash }) => settlerHash ?? []);

function wasUnfilled(world, order, terms) {
  const { node } = world;
  const hashes = recordsAsked(world, order);
  if (hashes.length === 0) return [PASSES];
  const isOnRecord = (hash) =>
    node.logsOf(order.orderId, hash).some(({ at, shownAt }) => at <= lastChanceOf(order, terms) && !shownAt);
  const isConfirmed = hashes.every((hash) => node.asked.has(hash) && !isOnRecord(hash));
  return [...whileUnanswered(world, lastChanceOf(order, terms)), ...(isConfirmed ? [PASSES] : [])];
}

function couldBePaid(world, order, { startsAt }) {
  const left = unfilledOutputs({ ...order, fills: order.fills.filter((fill) => isOwn(order, fill)) });
  const outputs = onReadChain(world, order, left).filter(({ recipient }) => recipient);
  if (outputs.length === 0) return [PASSES];
  const refusals = outputs.flatMap((output) => refusalOf(output) ?? []);
  return [...whileUnanswered(world, startsAt), ...(refusals.length > 0 ? refusals : [PASSES])];
}

/** Checks 2 to 6, in their order. `judge` has the first, and the last is left to `checkExcuse` and `checkSubject`. */
const checksOf = (order, { row }) => ({
  deposit: wasFunded,
  ...(isSilence(order, row) && { progress: wasReadFarEnough, visibility: couldBeSeen, settler: wasUnfilled }),
  recipient: couldBePaid,
});

/** Each way in which a would-be miss may come out of the checks, such as `deposit: withdrawn`. */
function endsOf(world, order) {
  const terms = judge(order, world.policy);
  if (terms.row.outcome !== 'missed') return [];
  const ends = [];
  for (const [name, check] of Object.entries(checksOf(order, terms))) {
    const answers = check(world, order, terms);
    ends.push(...answers.filter((answer) => answer !== PASSES).map((answer) => `${name}: ${answer}`));
    if (!answers.includes(PASSES)) return ends;
  }
  return [...ends, PASSES];
}

const HOLDERS = { escrow: 'deposit', indexer: 'progress', refunded: 'progress', reader: 'progress', log: 'settler' };

const inWords = (finding) => finding && `${finding.check}: ${finding.reason}`;

/** What a commit newly says of an order's way through the checks. */
function claimOf(before, { finding, passedChecksAt, waiting }, { row }) {
  if (passedChecksAt && !before?.passedChecksAt) return PASSES;
  if (finding && inWords(finding) !== inWords(before?.finding)) return inWords(finding);
  if (!waiting || row.outcome !== 'missed') return undefined;
  return waiting.state === 'sweep' ? PASSES : `${HOLDERS[waiting.state] ?? waiting.state}: ${WAITS}`;
}

/** A would-be miss waits, is excluded or passes only as the first check that applies has it, and the answers stand. */
export function checkMiss(world, { id, before, after }) {
  const { node, policy, note } = world;
  const subject = judge(after, policy);
  if (!subject?.row) return;
  assert.ok(!before?.passedChecksAt || (after.passedChecksAt && !after.finding), `${id} was checked again`);
  if (['deposit', 'recipient'].includes(before?.finding?.check))
    assert.deepEqual(after.finding, before.finding, `The answer about ${id} did not stand`);

  const claim = claimOf(before, after, subject);
  if (!claim) return;
  const ends = new Set(stagesOf(before, after).flatMap((order) => endsOf(world, order)));
  assert.ok(ends.has(claim), `The checks of ${id} end in "${claim}", not "${[...ends].join('" or "')}"`);
  note(`check ${claim}`);

  if (claim === PASSES && isSilence(after, subject.row) && recordsAsked(world, after).length > 0)
    note('settler confirmed a miss');
  if (claim === 'progress: waits') note(after.refund ? 'refund waits for its indexer' : 'order waits for its indexer');
  if (after.finding?.cause) note(`unsupported: ${after.finding.cause}`);
  if (after.waiting?.state !== 'log' || before.waiting.state === 'log') return;
  const { settlerHash } = after.opening.outputs[after.waiting.outputIndex];
  assert.ok(node.logsOf(id, settlerHash).length > 0, `${id} waits for the log of a fill that was never made`);
  note('settler showed a fill with no log');
}
