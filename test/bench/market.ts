import { MemoryLevel } from 'memory-level';
import { LevelTable } from '../../shared/store/level-table.ts';
import { putAccount } from '../../shared/usecases/accounts/accounts.ts';
import { addAddress } from '../../shared/usecases/accounts/addresses.ts';
import { listPauses } from '../../shared/usecases/records/records.ts';
import { selectQuote } from '../../shared/usecases/restrictions.ts';
import { chanceOf } from '../simulation/world/chance.ts';
import { contextOn } from '../support/context.ts';
import { ARBITRUM, DAY, eventsOf, MINUTE, randomHex, repeat } from '../support/events.ts';

const OPERATOR = { key: { id: 'bench' } };

/**
 * A simulated market that obeys selection, on the embedded table. Times are seconds from its start.
 *
 * - `ranked`: the first solver always has the best price, and so on. Otherwise prices are drawn.
 * - `fate({ solver, chain, at, chance })`: `{ after, filler }` for an order's fill, null for none, undefined for a usual one.
 * - `reportedAt(at, chain)`: when a fill of that date is reported.
 * - `indexed(now)`: the chains whose progress is reported each minute.
 * - `prelude(solvers, report, wait)`: anything that happens first.
 */
export async function playMarket(day, policy, seed) {
  const { solvers: count, perDay, lasts, chains = [ARBITRUM], goodRecord = 40 } = day;
  const { fate = () => undefined, reportedAt = (at) => at, indexed = () => [] } = day;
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

  const harm = { auctions: 0, unserved: 0, diverted: 0, stranded: 0 };
  let unreported = [];
  async function auction() {
    const chain = chance.pick(chains);
    const quotes = solvers.map(({ solverId }, i) => ({
      quoteId: solverId,
      solverId,
      amount: BigInt(day.ranked ? count - i : chance.between(1, 1e9)),
    }));
    const { winner } = await selectQuote(context, { destinationChains: [chain], swapType: 'exact-input', quotes });
    const solver = solvers.findIndex(({ solverId }) => solverId === winner);
    harm.auctions++;
    if (solver < 0) return harm.unserved++;
    if (quotes.some(({ amount }) => amount > quotes[solver].amount)) harm.diverted++;

    const order = solvers[solver].open(chain);
    await fw.report([order]);
    const outcome = fate({ solver, chain, at: elapsed(), chance });
    if (outcome === null) return harm.stranded++;
    const { after = chance.between(4, 20), filler = solvers[solver].address } = outcome ?? {};
    const fill = solvers[solver].fill(order, { at: order.at + after, filler });
    return unreported.push({ fill, due: reportedAt(elapsed() + after, chain) });
  }

  let [auctionAt, progressAt] = [elapsed(), elapsed()];
  while (elapsed() < lasts) {
    const due = unreported.filter((one) => one.due <= elapsed());
    unreported = unreported.filter((one) => !due.includes(one));
    const events = due.map(({ fill }) => fill).sort((a, b) => a.at - b.at);
    if (elapsed() >= progressAt) {
      events.push(...indexed(elapsed()).map((chain) => ({ type: 'chain.indexed', chain, at: fw.now() })));
      progressAt += MINUTE;
    }
    await fw.report(events);
    if (elapsed() >= auctionAt) {
      await auction();
      auctionAt += Math.ceil((DAY / perDay) * 2 * chance.fraction());
    }
    await fw.wait(Math.max(0, Math.min(auctionAt, progressAt, ...unreported.map((one) => one.due)) - elapsed()));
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
