import { SECOND } from '../../../shared/rules/time.ts';
import { anySegment, CHAINS, exclusiveOrder, SOLVERS, withQuote } from './market.ts';
import { send } from './venue.ts';

/**
 * A solver is paused, fails its trial, and then the orders behind the first pause are withdrawn. Chance alone seldom
 * gets all three in a row. After one relapse the second pause has no cause left, and after three it has its own.
 */
export async function relapse(world, chance, name) {
  const { scheduler, policy } = world;
  const [solver, chain, segment] = [SOLVERS[2], chance.pick(CHAINS), anySegment(chance)];
  async function miss(count, round) {
    const orderIds = [];
    for (let i = 0; i < count; i++) {
      const at = scheduler.now;
      const opening = withQuote(exclusiveOrder(solver, `${name}-${round}${i}`, at, [chain], segment), solver);
      await send(world, [opening]);
      await send(world, [{ type: 'order.refunded', orderId: opening.orderId, at }]);
      orderIds.push(opening.orderId);
    }
    return orderIds;
  }
  const first = await miss(policy.pauses.missesInARow, 'lapse');
  await scheduler.sleep((policy.pauses.baseSeconds + 1) * SECOND);
  await miss(chance.pick([1, 3]), 'relapse');
  for (const orderId of first) await send(world, [{ type: 'order.withdrawn', orderId, at: scheduler.now }]);
}
