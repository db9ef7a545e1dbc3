import { MemoryLevel } from 'memory-level';
import { select } from '../../shared/rules/selection/selection.ts';
import { LevelTable } from '../../shared/store/level-table.ts';
import { putAccount } from '../../shared/usecases/accounts/accounts.ts';
import { addAddress } from '../../shared/usecases/accounts/addresses.ts';
import { listPauses } from '../../shared/usecases/records/records.ts';
import { readStandings } from '../../shared/usecases/restrictions.ts';
import { chanceOf } from '../simulation/world/chance.ts';
import { contextOn } from '../support/context.ts';
import { ARBITRUM, DAY, eventsOf, MINUTE, randomHex, repeat } from '../support/events.ts';

const OPERATOR = { key: { id: 'bench' } };

/**
 * A simulated market that obeys selection, on the embedded table. Times are seconds from its start.
 *
 * - `ranked`: the first solver always has the best price, and so on. Otherwise prices are drawn.
 * - `fate({ solver, chain, at, chance, isLarge })`: `{ after, filler }` for an order's fill, `{ after, isRefund }` for its refund, null
 *   for neither, and undefined for a usual fill.
 * - `largeShare`: the share of orders that are large. With `segment`, the venue names that segment for them.
 * - `bids(solver, now)`: whether that solver quotes.
 * - `reportedAt(at, chain)`: when a fill of that date is reported.
 * - `indexed(now)`: the chains whose progress is reported each minute.
 * - `isDown(now)`: Fillwatch neither answers nor sweeps. The venue keeps its events, and selects on what it last knew.
 * - `stopsQuoting`: the venue takes no order to a chain with an announced blackout.
 * - `prelude(solvers, report, wait)`: anything that happens first.
 */
export async function playMarket(day, policy, seed) {
  const { solvers: count, perDay, lasts, chains = [ARBITRUM], goodRecord = 40 } = day;
  const { fate = () => undefined, reportedAt = (at) => at, indexed = () => [] } = day;
  const { bids = () => true, isDown = () => false } = day;
  const fw = contextOn(new LevelTable(new MemoryLevel()), { policy });
  const { context } = fw;
  const [chance, start] = [chanceOf(seed), fw.now()];
  const elapsed = () => fw.now() - start;

  const solvers = repeat(count, (i) => ({ solverId: `solver-${i}`, address: randomHex(20) })).map((solver) => ({
    ...solver,
    ...eventsOf(solver.solverId, solver.address, fw.now),
  }));
  for (const { solverId, address, filled } of solvers) {
    await putAccount(context, solverId, { email: `${solverId}@example.com`, emailConfirmed: true }, OPERATOR);
    await addAddress(context, solverId, { account: address, chain: ARBITRUM }, OPERATOR);
    await fw.report(chains.map((chain) => filled(goodRecord, chain)));
  }
  await day.prelude?.(solvers, fw.report, fw.wait);

  /** `failed` orders were not filled on time. `refusedAt` has the auctions that a blackout kept from being held. */
  const harm = { auctions: 0, unserved: 0, diverted: 0, failed: 0, large: 0, refusedAt: [] };
  let [unreported, standings] = [[], undefined];
  async function auction() {
    const chain = chance.pick(chains);
    const isLarge = day.largeShare !== undefined && chance.odds(day.largeShare);
    const segment = isLarge ? day.segment : undefined;
    const quotes = solvers
      .map(({ solverId }, i) => ({
        quoteId: solverId,
        solverId,
        amount: BigInt(day.ranked ? count - i : chance.between(1, 1e9)),
      }))
      .filter((_, i) => bids(i, elapsed()));
    if (!isDown(elapsed())) standings = await readStandings(context);
    const request = { destinationChains: [chain], segment, swapType: 'exact-input', quotes };
    const { winner, blackouts } = select(request, { ...standings, now: context.clock.now() });
    if (day.stopsQuoting && blackouts.length > 0) return harm.refusedAt.push(elapsed());
    const won = quotes.find(({ quoteId }) => quoteId === winner);
    harm.auctions++;
    if (isLarge) harm.large++;
    if (!won) return harm.unserved++;
    if (quotes.some(({ amount }) => amount > won.amount)) harm.diverted++;

    const solver = solvers.findIndex(({ solverId }) => solverId === winner);
    const { open, fill, refund, address } = solvers[solver];
    const outcome = fate({ solver, chain, at: elapsed(), chance, isLarge });
    const { after = chance.between(4, 20), filler = address, isRefund } = outcome ?? {};
    const at = fw.now() + after;
    const order = open(chain, { segment, ...(isRefund && { fillDeadline: at - 1 }) });
    unreported.push({ event: order, due: elapsed() });
    if (outcome !== undefined) harm.failed++;
    if (outcome === null) return undefined;
    const event = isRefund ? { ...refund(order), at } : fill(order, { at, filler });
    return unreported.push({ event, due: reportedAt(elapsed() + after, chain) });
  }

  let [auctionAt, progressAt] = [elapsed(), elapsed()];
  async function reportDue() {
    const due = unreported.filter((one) => one.due <= elapsed());
    unreported = unreported.filter((one) => one.due > elapsed());
    const events = due.map(({ event }) => event).sort((a, b) => a.at - b.at);
    if (elapsed() >= progressAt) {
      events.push(...indexed(elapsed()).map((chain) => ({ type: 'chain.indexed', chain, at: fw.now() })));
      progressAt = elapsed() + MINUTE;
    }
    await fw.report(events);
  }
  while (elapsed() < lasts) {
    if (!isDown(elapsed())) await reportDue();
    if (elapsed() >= auctionAt) {
      await auction();
      auctionAt += Math.ceil((DAY / perDay) * 2 * chance.fraction());
    }
    if (isDown(elapsed())) context.clock.at += (auctionAt - elapsed()) * 1000;
    else await fw.wait(Math.max(0, Math.min(auctionAt, progressAt, ...unreported.map((one) => one.due)) - elapsed()));
  }

  const pauses = await Promise.all(
    solvers.map(async ({ solverId }) => (await listPauses(context, solverId, { limit: 200 })).data),
  );
  return {
    ...harm,
    paused: pauses.filter((own) => own.length > 0).length,
    standing: pauses.filter((own) => own.some(({ state }) => state !== 'voided')).length,
  };
}
