import { DAY, MINUTE } from '../../../shared/rules/time.ts';
import { LONGEST_ATTEMPT, SKEW } from '../world/world.ts';
import { minuteOf } from './blackouts.ts';
import { stagesOf } from './facts.ts';
import { judge, unfilledOutputs } from './judge.ts';
import { PASSES, wasFunded } from './misses.ts';

// An order that joined no streak becomes a witness when it gets its outcome. `followStreak` has those that did join one.

/** One that only waits for a sweep to make it a miss has its outcome. */
const isWaiting = ({ waiting }) => waiting !== undefined && waiting.state !== 'sweep';

/** Whether the order is a witness if it had its outcome with these facts: each answer that is possible. */
function answersFor(world, chain, order) {
  const { scheduler, policy } = world;
  const terms = judge(order, policy);
  const { opening, fills, withdrawal } = order;
  const timely = fills.filter(({ at }) => at <= terms.endsAt + MINUTE);
  const isUnfilled = unfilledOutputs({ opening, fills: timely }).some((output) => output.chain === chain);
  if (!isUnfilled || withdrawal?.at <= terms.endsAt || order.finding?.check === 'deposit') return [false];
  // An imported order had its outcome when it was refunded. One that an operator excused may never have been funded.
  if (order.backfilled && (order.refund?.at <= terms.endsAt || order.excusedBy?.type === 'operator')) return [false];
  const instants = [scheduler.now - LONGEST_ATTEMPT, scheduler.now + SKEW];
  return wasFunded(world, order, terms).flatMap((answer) =>
    instants.map((now) => answer === PASSES && now > terms.endsAt),
  );
}

/** A solver that has been failing for a day is no evidence, by its streak or by its witnesses since the last fill. */
function mayHaveLongFailed({ records, scheduler }, chain, { solverId, startsAt }) {
  const isOld = (order) => order.solverId === solverId && order.startsAt <= startsAt - DAY;
  const isInRun = ({ minutes }, witness) =>
    !minutes.some((minute) => minute >= minuteOf(witness.startsAt) && minute <= minuteOf(startsAt));
  return (
    records.streaks.get(`${solverId}/${chain}`)?.some(({ orders }) => orders.some(isOld)) ||
    records
      .lately('evidence', chain, scheduler.now)
      .some((evidence) => evidence?.witnesses.some((witness) => isOld(witness) && isInRun(evidence, witness)))
  );
}

/** The witnesses that a commit's `changes` may give a chain. One that could have gone either way `isKept` if it is stored. */
export function witnessesByOutcome(world, chain, changes) {
  const { records, policy, note } = world;
  return changes.flatMap(({ before, after }) => {
    const { solverId, startsAt, endsAt, destinations } = judge(after, policy) ?? {};
    const hadOutcome = before?.opening && !before.waiting;
    if (!destinations?.includes(chain) || hadOutcome || before?.overdueAt) return [];
    const stages = stagesOf(before, after);
    if (isWaiting(after) && stages.length === 1) return [];
    const witness = { solverId, startsAt, endsAt };
    const answers = stages.flatMap((order) => answersFor(world, chain, order));
    if (isWaiting(after) || after.overdueAt || mayHaveLongFailed(world, chain, witness)) answers.push(false);
    const isStored = records.pulses
      .get(chain)
      ?.witnesses.some((one) => one.solverId === solverId && one.from === startsAt && one.to === endsAt);
    if (!answers.includes(true)) return [];
    if (isStored) note(after.backfilled ? 'imported order was a witness' : 'order was a witness by its outcome');
    return { ...witness, isKept: isStored || !answers.includes(false) };
  });
}
