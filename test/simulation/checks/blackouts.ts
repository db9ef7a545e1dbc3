import assert from 'node:assert/strict';
import { HOUR, MINUTE } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { judge } from './judge.ts';

// A model of each chain's blackouts, which keeps every fill's minute and every witness. An order is judged on evidence
// that is read without a guard. So an excuse must be right by some version that its commit may have read, and a miss is
// wrong only if every such version shows a blackout.

const EVIDENCE_FOR = 48 * HOUR;
const REACH = 15 * MINUTE;
const ANNOUNCED_AFTER = 10 * MINUTE;
/** A chain keeps this many witnesses in full. Of more, it keeps enough to give the same blackouts. */
const KEPT_IN_FULL = 200;

const NO_EVIDENCE = { minutes: [], witnesses: [], standstills: [] };

export const minuteOf = (at) => Math.floor(at / MINUTE);

const nameOf = ({ solverId, startsAt, endsAt }) => [solverId, startsAt, endsAt].join();

/** The witnesses of the last 48 hours that lie in dry minutes, from the opening to the window's end. */
const standing = ({ minutes, witnesses }, now) =>
  witnesses.filter(
    ({ startsAt, endsAt }) =>
      startsAt > now - EVIDENCE_FOR &&
      !minutes.some((minute) => minute >= minuteOf(startsAt) && minute <= minuteOf(endsAt)),
  );

function blackoutsAt({ policy }, evidence = NO_EVIDENCE, now) {
  if (!policy.orders.holdInBlackouts) return [];
  const endOf = ({ startsAt }) =>
    Math.min(...evidence.minutes.filter((minute) => minute > minuteOf(startsAt))) * MINUTE;
  const stoodStill = ({ startsAt }) =>
    evidence.standstills.some(({ headAt, seenAt }) => headAt < startsAt && seenAt >= startsAt + MINUTE);
  const witnesses = standing(evidence, now).map((witness) => ({ ...witness, end: endOf(witness) }));
  return [...new Set(witnesses.map(({ end }) => end))].flatMap((end) => {
    const run = witnesses.filter((witness) => witness.end === end);
    const isAlone = run.every(({ solverId }) => solverId === run[0].solverId);
    if (isAlone && !run.some(stoodStill)) return [];
    const openedAt = Math.min(...run.map(({ startsAt }) => startsAt));
    const lastFill = Math.max(...evidence.minutes.filter((minute) => minute < minuteOf(openedAt))) * MINUTE;
    const to = Math.min(end, Math.max(...run.map(({ endsAt }) => endsAt)) + REACH);
    return { from: Math.max(lastFill, openedAt - REACH), to, openedAt, isAlone };
  });
}

const blackoutOver = (world, { startsAt, endsAt }, evidence, now) =>
  blackoutsAt(world, evidence, now).find(({ from, to }) => endsAt >= from && startsAt < to);

/**
 * A blackout over an order as it was last known, before one of its witnesses grew too old while the order waited. Fills
 * that came since can have undone only what could still be worked out, so it is sure to stand only if it does with them.
 */
function forgottenOver(world, order, chain, { recordedAt, isSure }) {
  const versions = world.records.ever('evidence', chain);
  const { witnesses, minutes } = versions.at(-1) ?? NO_EVIDENCE;
  const knownAt = (instant) => ({
    ...NO_EVIDENCE,
    ...versions.findLast(({ at }) => at <= instant),
    ...(isSure && { minutes }),
  });
  return witnesses
    .map(({ startsAt }) => startsAt + EVIDENCE_FOR - 1)
    .filter((instant) => instant > recordedAt && instant < world.scheduler.now + SKEW)
    .map((instant) => blackoutOver(world, order, knownAt(instant), instant))
    .find(Boolean);
}

/** A witness that is found over 48 hours late lies among forgotten fills. The orders that are waiting then get the doubt. */
function doubtOver(world, order, chain, recordedAt) {
  const versions = world.records.ever('evidence', chain);
  return versions
    .map(({ witnesses, minutes, standstills, at }, i) => {
      const isYoung = ({ startsAt }) => startsAt > at - EVIDENCE_FOR;
      const late = witnesses.slice(versions[i - 1]?.witnesses.length).filter((witness) => !isYoung(witness));
      const kept = minutes.filter((minute) => minute >= minuteOf(at - EVIDENCE_FOR));
      const evidence = { witnesses: [...late, ...witnesses.filter(isYoung)], minutes: kept, standstills };
      return late.length > 0 && at >= recordedAt - SKEW && blackoutOver(world, order, evidence, 0);
    })
    .find(Boolean);
}

/** A chain's evidence as it may have been midway through a commit: with these witnesses, and before a fill undid them. */
export function evidenceWith({ records }, chain, witnesses) {
  const known = records.ever('evidence', chain).at(-1) ?? NO_EVIDENCE;
  return { ...known, witnesses: [...known.witnesses, ...witnesses] };
}

/** Adds to a chain's evidence what a commit has brought: the fills of these `orders`, witnesses and standstills. */
export function followEvidence(world, chain, { orders, witnesses: found, committedAt }) {
  const { records, scheduler, note } = world;
  const before = records.ever('evidence', chain).at(-1) ?? NO_EVIDENCE;
  const filled = orders.flatMap(({ opening, fills }) =>
    fills.filter(({ outputIndex }) => opening?.outputs[outputIndex].chain === chain).map(({ at }) => minuteOf(at)),
  );
  const minutes = [...new Set([...before.minutes, ...filled])];
  const known = new Map([...before.witnesses, ...found].map((witness) => [nameOf(witness), witness]));
  const witnesses = [...known.values()].slice(before.witnesses.length);
  const isNew = ({ seenAt }) => !before.standstills.some((known) => known.seenAt === seenAt);
  const standstills = records.pulses.get(chain)?.standstills.filter(isNew) ?? [];
  if (minutes.length === before.minutes.length && witnesses.length + standstills.length === 0) return false;
  const after = {
    minutes,
    witnesses: [...before.witnesses, ...witnesses],
    standstills: [...before.standstills, ...standstills],
    at: scheduler.now,
  };
  records.keep('evidence', chain, after, committedAt);
  const [was, is] = [before, after].map((evidence) => blackoutsAt(world, evidence, scheduler.now));
  if (is.length < was.length) note('blackout undone by a late fill');
  return true;
}

/** A chain's stored minutes and witnesses equal the model's. */
export function checkPulse({ records, scheduler }, chain) {
  const evidence = records.ever('evidence', chain).at(-1) ?? NO_EVIDENCE;
  const { filled = { marks: '' }, witnesses = [] } = records.pulses.get(chain) ?? {};
  const now = scheduler.now + SKEW;
  const recent = (minutes) => minutes.filter((minute) => minute > minuteOf(now - EVIDENCE_FOR)).sort((a, b) => a - b);
  const marked = [...filled.marks.matchAll(/1/g)].map(({ index }) => filled.first + index);
  assert.deepEqual(recent(marked), recent(evidence.minutes), `The dry minutes of ${chain} are wrong`);

  const all = standing(evidence, now).map(nameOf);
  const kept = witnesses
    .filter(({ from }) => from > now - EVIDENCE_FOR)
    .map((one) => [one.solverId, one.from, one.to].join());
  const isRight =
    evidence.witnesses.length > KEPT_IN_FULL
      ? kept.every((witness) => all.includes(witness))
      : kept.sort().join() === all.sort().join();
  assert.ok(isRight, `The witnesses of ${chain} are wrong: [${kept.join('; ')}], not [${all.join('; ')}]`);
}

/**
 * A blackout is announced no sooner than ten minutes after its earliest witness, and never past its end. One that is not announced
 * in full has a sweep coming, and a commit that `isReview` leaves none so.
 */
export function checkAnnouncement(world, chain, isReview) {
  const { records, scheduler } = world;
  const now = scheduler.now + SKEW;
  const blackouts = blackoutsAt(world, records.ever('evidence', chain).at(-1), now).filter(({ to }) => to > now);
  const { until = 0 } = records.announcements.get(chain) ?? {};
  const isInside = blackouts.some(({ openedAt, to }) => openedAt + ANNOUNCED_AFTER <= now && until <= to);
  assert.ok(until <= now || isInside, `${chain} is announced in no blackout`);
  for (const { openedAt, to } of blackouts) {
    const dueAt = openedAt + ANNOUNCED_AFTER;
    if (until === to || to <= dueAt) continue;
    const isOverlooked = isReview && dueAt <= scheduler.now - LONGEST_ATTEMPT;
    const isComing = records.pulses.get(chain).dueAt <= Math.max(dueAt, now + SKEW);
    assert.ok(isComing && !isOverlooked, `The blackout of ${chain} is not announced`);
  }
}

/** A would-be miss is excused exactly if it touches a blackout of a destination, and an excuse stands. */
export function checkExcuse(world, { id, before, after }, midway) {
  const { records, policy, scheduler, note } = world;
  assert.ok(!before?.excusedBy || after.excusedBy, `The excuse of ${id} was taken back`);
  const order = judge(after, policy);
  if (!order?.solverId) return;
  const { recordedAt } = after.opening;
  const overIt = (chain, now, isSure) =>
    records
      .lately('evidence', chain, scheduler.now)
      .map(
        (evidence) =>
          blackoutOver(world, order, evidence, now) ?? forgottenOver(world, order, chain, { recordedAt, isSure }),
      );
  const isDenied = order.solverId === world.deniedExcuses;

  if (after.excusedBy?.type === 'blackout' && before?.excusedBy?.type !== 'blackout') {
    const { chain } = after.excusedFor;
    const now = scheduler.now - LONGEST_ATTEMPT;
    const blackout =
      overIt(chain, now).find(Boolean) ??
      blackoutOver(world, order, midway.get(chain), now) ??
      doubtOver(world, order, chain, recordedAt);
    assert.ok(blackout && order.destinations.includes(chain) && !isDenied, `${id} is excused by no blackout`);
    note(before?.verdict?.outcome === 'missed' ? 'blackout excused an earlier miss' : 'blackout excused an order');
    if (order.endsAt < blackout.openedAt) note('blackout reached back to the last fill');
    if (blackout.openedAt < scheduler.now - EVIDENCE_FOR) note('blackout stood after its evidence');
    if (after.refund) note('blackout excused a refund');
    if (blackout.isAlone) note('standstill excused a lone solver');
  }
  if (order.outcome !== 'missed' || before?.verdict?.outcome === 'missed') return;
  records.missedAt.set(id, scheduler.now);
  for (const chain of order.destinations.filter((one) => overIt(one, scheduler.now + SKEW, true).every(Boolean))) {
    assert.ok(isDenied, `${id} was judged a miss in a blackout of ${chain}`);
    note('solver denied an excuse');
  }
}

/** No miss is left in a blackout that was ever known while it could be applied, and that no fill has undone since. */
export function checkNoMissInBlackout(world) {
  const { records, policy } = world;
  for (const [id, missedAt] of records.missedAt) {
    const order = judge(records.orders.get(id), policy);
    if (order.outcome !== 'missed' || order.solverId === world.deniedExcuses) continue;
    for (const chain of order.destinations) {
      const versions = records.ever('evidence', chain);
      const { minutes } = versions.at(-1) ?? {};
      const covers = (evidence) =>
        blackoutOver(world, order, { ...evidence, minutes }, Math.max(evidence.at, missedAt) + HOUR);
      assert.ok(!versions.some(covers), `${id} is a miss that a blackout of ${chain} covers`);
    }
  }
}
