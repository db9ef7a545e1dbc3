import { MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { CHAINS, exclusiveOrder, fillOf, SOLVERS, withQuote } from './market.ts';
import { auction, auctionOf, send } from './venue.ts';

/**
 * A solver's fill on time is reported slowly, and then it leaves orders unfilled. One of them may be filled late. Chance
 * alone seldom holds auctions before, during and after the rest that follows.
 */
export async function slowReports(world, chance, name) {
  const { scheduler } = world;
  const [solver, chain] = [SOLVERS[1], chance.pick(CHAINS)];
  const open = (suffix, by = solver) => withQuote(exclusiveOrder(by, `${name}-${suffix}`, scheduler.now, [chain]), by);
  const slow = open('slow');
  await send(world, [slow]);
  await scheduler.sleep(chance.between(2 * MINUTE, 3 * MINUTE));
  const unfilled = [0, 1, 2].flatMap((i) => [open(`left${i}`), open(`rival${i}`, SOLVERS[0])]);
  await send(world, [fillOf(slow, 0, slow.at + SECOND, solver.address), ...unfilled]);
  for (const minutes of [2, 2, 2]) {
    await scheduler.sleep(minutes * MINUTE);
    if (chance.odds(0.5)) await send(world, [fillOf(unfilled.shift(), 0, scheduler.now, solver.address)]);
    await auction(world, auctionOf(chance, [chain], SOLVERS.slice(0, 2)));
  }
}
