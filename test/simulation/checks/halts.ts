import assert from 'node:assert/strict';
import { DAY, MINUTE } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { fillsOn, isUnfilledOn, overdueTo } from './blackouts.ts';
import { isOnTime, judge } from './judge.ts';

const solversOf = (subjects) => new Set(subjects.map(({ solverId }) => solverId));

/** The table of halts, but for its last row. `isFilled` says whether an order counts as filled before the gap. */
function conditionsOf(world, { chain, from, to, asClosed = { from, to } }, overdue, isFilled) {
  const { records, policy } = world;
  const silentIn = (gap) =>
    overdue
      .map((order) => judge(order, policy))
      .filter(({ startsAt, endsAt }) => startsAt > gap.from && endsAt < gap.to);
  const silent = silentIn({ from, to });
  const fills = [...records.orders.values()].filter(isFilled).map((order) => judge(order, policy));
  const wasFilling = ({ solverId, places }) => {
    const { number } = places.get(chain);
    return (
      number === 1 || fills.some((fill) => fill.solverId === solverId && fill.places.get(chain)?.number >= number - 3)
    );
  };
  const solvers = solversOf(silent);
  const filling = solversOf(silentIn(asClosed).filter((order) => solvers.has(order.solverId) && wasFilling(order)));
  const isThirds = ({ order, fill }) => isOnTime(order, fill) && !solvers.has(order.terms.solverId);
  const closers = fillsOn(world, chain).filter(({ at }) => at === to);
  return {
    isSuspect: silent.some(({ waitEndsAt }) => waitEndsAt <= to) && filling.size >= 2,
    disprovedBy: closers.map((closer) => solvers.size === 2 && isThirds(closer)),
  };
}

const haltsOn = ({ records }, chain) =>
  [...records.declared.values()].filter((incident) => incident.declaredBy === 'fillwatch' && incident.chain === chain);

/** An incident of Fillwatch's own covers a gap in one chain's fills, and the table of halts allows it. */
export function checkHalt(world, incident) {
  const { chain, to, createdAt } = incident;
  const fills = fillsOn(world, chain);
  // The gap before a chain's first fill is taken to begin with its first silent order.
  const from = fills.some(({ at }) => at === incident.from) ? incident.from : incident.from - 1;
  assert.ok(!fills.some(({ at }) => at >= from + MINUTE && at < to), `A halt of ${chain} was declared over a fill`);

  const isFilled = (order) =>
    order.verdict?.outcome === 'filled' && fills.some((fill) => fill.order === order && fill.at < to);
  // A late fill may have shortened the gap. Who was filling before it was settled when it was closed.
  const latest = world.records.ever('pulses', chain).map((pulse) => pulse?.latestFill?.at ?? 0);
  const asClosed = {
    from: Math.min(from, Math.max(0, ...latest.filter((at) => at < to))),
    to: Math.min(...latest.filter((at) => at >= to)),
  };
  const { isSuspect, disprovedBy } = conditionsOf(
    world,
    { chain, from, to, asClosed },
    overdueTo(world, chain),
    isFilled,
  );
  assert.ok(
    world.policy.orders.holdInBlackouts && !incident.solverId && isSuspect && disprovedBy.includes(false),
    `A halt of ${chain} was declared against the rules`,
  );
  const today = haltsOn(world, chain).filter((other) => other.createdAt > createdAt - DAY);
  assert.ok(today.length <= 3, `A fourth halt of ${chain} was declared in a day`);
  world.note('halt declared');
}

/** Remembers the gap that a new latest fill closes, if it is a halt by every version that its commit may have read. */
export function noteGap(world, { id: chain, before, after }) {
  const { records, scheduler, policy } = world;
  const gap = { chain, from: before?.latestFill?.at ?? 0, to: after.latestFill?.at };
  if (!(gap.to > gap.from) || !policy.orders.holdInBlackouts) return;
  const always = (test) => (order) => records.lately('orders', order.orderId, scheduler.now).every(test);
  const isSilent = (order) =>
    order?.overdueAt && isUnfilledOn(order, chain) && ['waiting', 'not_filled'].includes(order.verdict.reason);
  const overdue = overdueTo(world, chain).filter(always(isSilent));
  if (overdue.length < 2) return;
  const isFilled = always((order) => order?.verdict?.outcome === 'filled');
  const { isSuspect, disprovedBy } = conditionsOf(world, gap, overdue, isFilled);
  if (isSuspect && !disprovedBy.includes(true)) records.halts.push({ ...gap, closedAt: scheduler.now });
  else if (isSuspect) world.note('halt disproved by a third solver');
}

/** Every halt has its incident, unless late reports filled its gap or the day's three were used up. */
export function checkHaltsDeclared(world) {
  for (const { chain, from, to, closedAt } of world.records.halts) {
    // A fill recorded well before the gap was closed lies in it only because the kept date was behind.
    const isNews = ({ at, order, fill }) =>
      at > from && at < to && Math.max(fill.recordedAt, order.opening.recordedAt) > closedAt - LONGEST_ATTEMPT;
    if (fillsOn(world, chain).some(isNews)) continue;
    const declared = haltsOn(world, chain);
    if (declared.some((incident) => incident.to === to)) continue;
    const isNear = ({ createdAt }) => createdAt > closedAt - LONGEST_ATTEMPT - DAY && createdAt < closedAt + DAY + SKEW;
    assert.ok(declared.filter(isNear).length >= 3, `The halt of ${chain} until ${to} was never declared`);
    world.note('halt left to the operator');
  }
}
