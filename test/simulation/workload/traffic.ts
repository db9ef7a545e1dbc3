import { MAX_EVENTS } from '../../../shared/contract/events.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/rules/time.ts';
import { ALWAYS_FAILS, FAILS_UNTIL_MENDED } from '../world/table.ts';
import { honestFacts, honestOutageOf, honestOutageStories } from './honest.ts';
import {
  anySegment,
  byHash,
  CHAINS,
  chainsOf,
  exclusiveOrder,
  orderFacts,
  SOLVERS,
  streamFacts,
  swapFacts,
  withQuote,
} from './market.ts';
import { learntAt, outageOf, outageStories } from './outages.ts';
import { relapse } from './relapse.ts';
import { slowReports } from './slow-reports.ts';
import { spoiltOrder } from './users.ts';
import { auction, auctionOf, send } from './venue.ts';

export const BURST = 4 * MINUTE;

export const indexedByVenue = (node) => CHAINS.filter((chain) => chain !== node?.chain);

/** Some orders fail through their users. */
function mixedFacts(chance, solver, name, at, habit) {
  if (!chance.odds(habit.node ? 0.25 : 0.05)) return orderFacts(chance, solver, name, at, habit);
  return spoiltOrder(
    chance,
    withQuote(exclusiveOrder(solver, name, at, chainsOf(chance), anySegment(chance)), solver),
    habit.node,
  );
}

const MIXED = { orderFacts: mixedFacts, outageOf, outageStories };
const HONEST = { orderFacts: honestFacts, outageOf: honestOutageOf, outageStories: honestOutageStories };

/** Plans a few minutes of simulated traffic from `start`, and returns what the venue reports. It repeats some `earlier` facts. */
export function planBurst(world, name, start, earlier) {
  const { plot: chance, node, isHonest } = world;
  const market = isHonest ? HONEST : MIXED;
  const { between, odds, pick } = chance;
  const sometime = () => start + between(0, BURST);
  const quoteRate = pick([0, 0.8, 0.95]) || Number(earlier.some((fact) => fact.exclusiveFor && fact.quote));
  const habits = new Map(SOLVERS.map((solver) => [solver, { failRate: pick([0.1, 0.4, 0.7]), quoteRate, node }]));
  const stories = (count, kind, tell, when = sometime) =>
    Array.from({ length: count }, (_, i) => {
      const solver = odds(0.65) ? SOLVERS[0] : pick([SOLVERS[1], SOLVERS[1], SOLVERS[2]]);
      return tell(chance, solver, `${name}-${kind}${i}`, when(), habits.get(solver));
    });

  const streams = stories(between(0, 2), 's', streamFacts, () => start + between(0, BURST / 2)).flat();
  for (const [{ solverId }, habit] of habits) {
    habit.streamIds = streams.filter((fact) => fact.solverId === solverId).map(({ streamId }) => streamId);
  }
  const outage = odds(node ? 0.6 : 0.4) ? market.outageOf(chance, start, node) : undefined;
  if (outage?.standsStill) node.standstills.push({ from: outage.from, to: Math.min(outage.to, start + 15 * MINUTE) });
  const orders = outage
    ? [...stories(between(3, 8), 'o', market.orderFacts), ...market.outageStories(chance, outage, name)]
    : stories(between(8, 15), 'o', market.orderFacts);

  /** Each fact that the venue reports, with the instant from which it can. */
  const known = new Map([...streams, ...stories(between(0, 6), 'w', swapFacts).flat()].map((fact) => [fact, fact.at]));
  for (const story of orders) for (const fact of story) learn(world, known, fact, story[0], outage);
  for (const story of outage?.isToldAfterwards ? orders : []) {
    if (story[0].at < outage.from || story[0].at >= outage.to) continue;
    const toldAt = Math.max(outage.to, ...story.map(({ at }) => at));
    for (const fact of story.filter((one) => known.has(one))) known.set(fact, Math.max(known.get(fact), toldAt));
  }
  // Progress comes in fits, so that orders wait for it and are let go.
  for (let left = odds(0.4) && !world.hasNoIndexer ? 3 : 0; left > 0; left--) {
    const at = sometime();
    known.set({ type: 'chain.indexed', chain: pick(indexedByVenue(node)), at }, at);
  }

  const again = [...[...known].filter(() => odds(0.2)), ...earlier.filter(() => odds(0.08)).map((old) => [old, start])];
  planRequests(world, [...known, ...again]);
  if (outage) planAuctions(world, outage);

  if (!isHonest) planAsides(world, name, start, stories);
  return [...known.keys()];
}

/** What chance alone seldom brings about. */
function planAsides(world, name, start, stories) {
  const { plot: chance, scheduler } = world;
  const { between, odds, pick } = chance;
  const sometime = () => start + between(0, BURST);
  const [aside, forAside] = [odds(0.2) && pick([relapse, slowReports]), chance.fork()];
  if (aside) scheduler.at(start, () => aside(world, forAside, name));
  if (odds(0.3)) {
    const longAgo = () => start - pick([3 * MINUTE, DAY, 20 * DAY]) - between(0, MINUTE);
    const history = [...stories(3, 'old-o', orderFacts, longAgo), ...stories(2, 'old-w', swapFacts, longAgo)];
    scheduler.at(sometime(), () =>
      send(
        world,
        history.flat().filter(({ escrow }) => !escrow),
        true,
      ),
    );
  }
  // A full request of openings does not fit one transaction, and neither does the sweep that judges them.
  if (odds(0.025)) {
    const at = sometime();
    const flood = Array.from({ length: MAX_EVENTS }, (_, i) =>
      withQuote(exclusiveOrder(SOLVERS[0], `${name}-flood${i}`, at, CHAINS), SOLVERS[0]),
    );
    scheduler.at(at, () => send(world, flood));
  }
}

/** A fill or a deposit on a chain with a reader becomes a log there. The venue reports every other fact itself, unless it has no indexer. */
function learn({ plot: chance, node, hasNoIndexer, isHonest }, known, fact, opening, outage) {
  if (fact.type === 'order.deposited') {
    return [opening.originChain, ...(opening.otherOrigins ?? [])].includes(node?.chain) && node.emit(fact);
  }
  const { chain, hash } = opening.outputs.find(
    (output, index) => index === fact.outputIndex || (output.hash && output.hash === fact.outputHash),
  ) ?? { chain: opening.outputs[0].chain, hash: fact.outputHash };
  if (fact.type !== 'output.filled') return known.set(fact, fact.at);
  if (fact.at === 0) return known.set(fact, opening.at + chance.between(-MINUTE, 3 * MINUTE));

  const at = chain === outage?.chain ? learntAt(outage, fact, chance) : fact.at;
  if (at === undefined || (hasNoIndexer && chain !== node.chain)) return undefined;
  if (chain !== node?.chain)
    return known.set(!isHonest && chance.odds(0.015) ? { ...fact, txHash: ALWAYS_FAILS } : fact, at);
  const txHash = chance.odds(0.03) ? FAILS_UNTIL_MENDED : 'a transaction';
  return hash && node.emit({ ...(fact.outputHash ? fact : byHash(fact, opening)), txHash });
}

/** Requests leave on a beat that the sweeps share, so that they meet. Any fact may be late. */
function planRequests(world, facts) {
  const { between, odds, pick } = world.plot;
  const beat = pick([5, 15, 30]) * SECOND;
  const requests = new Map();
  for (const [fact, knownAt] of facts) {
    const ready = Math.max(knownAt, fact.at, world.scheduler.now) + (odds(0.2) ? between(0, 2 * MINUTE) : 0);
    const slot = Math.ceil(ready / beat) * beat + between(0, 1);
    requests.set(slot, [...(requests.get(slot) ?? []), fact]);
  }
  for (const [slot, events] of requests) {
    const withProgress = odds(0.5);
    const request = odds(0.5) && auctionOf(world.plot, pick([[CHAINS[0]], [CHAINS[1]], CHAINS]));
    world.scheduler.at(slot + between(0, pick([30, 1500])), async () => {
      await send(world, [...events, ...(withProgress ? progressPast(world, events) : [])]);
      if (request) await auction(world, request);
    });
  }
}

/** An indexer may report progress along with the fill that cannot be stored, on its chain or on another. */
function progressPast({ node, scheduler }, events) {
  if (!events.some(({ txHash }) => txHash === ALWAYS_FAILS)) return [];
  return indexedByVenue(node).map((chain) => ({ type: 'chain.indexed', chain, at: scheduler.now }));
}

/** While solvers give way, once a blackout is announced, as late reports come in, and after the longest rest. */
function planAuctions(world, { chain, from, to, lateBy }) {
  const reportedAt = Math.min(to + lateBy + MINUTE, from + 20 * MINUTE);
  for (const at of [from + 3 * MINUTE, from + 13 * MINUTE, reportedAt, from + HOUR]) {
    const request = auctionOf(world.plot, [chain]);
    world.scheduler.at(at, () => auction(world, request));
  }
}
