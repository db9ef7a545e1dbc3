import assert from 'node:assert/strict';
import { scopeKeyFrom } from '../../shared/rules/ids.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';
import { checkCommit } from './checks/commit.ts';
import { checkEmails, checkNotices } from './checks/messages.ts';
import { checkNobodyBlamed } from './checks/promise.ts';
import { checkAllRead } from './checks/reader.ts';
import { Records } from './checks/records.ts';
import { checkAtRest, checkReports } from './checks/rest.ts';
import { CHAINS, exclusiveOrder, fillOf, policyOf, SEGMENTS, SOLVERS, withQuote } from './workload/market.ts';
import { enrolSolvers, planOperator } from './workload/operator.ts';
import { enrolReader, letReaderCatchUp, planReader } from './workload/reader.ts';
import { BURST, indexedByVenue, planBurst } from './workload/traffic.ts';
import { auction, auctionOf, send } from './workload/venue.ts';
import { withNames } from './world/names.ts';
import { Node } from './world/node.ts';
import { startSweeps } from './world/sweeps.ts';
import { worldOf } from './world/world.ts';

/** Between bursts: none, an hour, a day (the email cap's, and a witness's), the age of the oldest fact, and past the life of a record. */
const GAPS = [0, 0, 0, HOUR, DAY - BURST, 28 * DAY - BURST, 31 * DAY];
/** An honest market's outages do not overlap, and lie within the day that a blackout can excuse. */
const HONEST_GAPS = [15 * MINUTE, HOUR];
/** Faults go on for this long after the last burst, or through the next day's mail. */
const AFTERMATHS = [3 * MINUTE, 10 * MINUTE, DAY + 10 * MINUTE];

/** The seeds of `npm test`. `npm run simulation` runs more, and requires that between them they meet every fault and behaviour. */
export const TESTED_SEEDS = Array.from({ length: 9 }, (_, i) => i + 1);

/** Runs one seed, and returns how often each fault and each behaviour occurred. It rejects if a promise is broken. */
export async function simulate(seed, options = {}) {
  const world = worldOf(seed, options);
  const { plot, scheduler } = world;
  world.isHonest = plot.odds(0.2);
  world.policy = policyOf(plot, world.isHonest);
  world.records = new Records();
  if (!world.isHonest && plot.odds(0.15)) world.deniedExcuses = SOLVERS[1].solverId;
  if (plot.odds(world.isHonest ? 0.7 : 0.3)) world.node = new Node(world, plot.pick(CHAINS));
  world.hasNoIndexer = world.node && !world.isHonest && plot.odds(0.3);
  world.storage.onCommit = (changes, committedAt) =>
    options.sabotage?.skipsModel
      ? world.records.file(changes, scheduler.now, committedAt)
      : world.require(() => checkCommit(world, changes, committedAt));
  try {
    await play(world, () => enrolSolvers(world));
    if (world.node) await play(world, () => enrolReader(world));
    await play(world, () => storm(world));
    if (world.isHonest) checkNobodyBlamed(world);
    checkAtRest(world);
    checkAllRead(world);
    await play(world, () => recover(world));
    checkAtRest(world);
    checkEmails(world);
    checkNotices(world);
  } catch (cause) {
    const when = new Date(scheduler.now).toISOString();
    throw new Error(
      `Seed ${seed} failed at ${when}: ${withNames(cause.message)}\nReplay it: npm run simulation -- --seed ${seed}`,
      { cause },
    );
  }
  return world.counts;
}

/** Runs a script, with sweeps, until the whole world is idle. */
async function play(world, script) {
  let isOver = false;
  world.scheduler.after(0, async () => {
    await script();
    isOver = true;
  });
  startSweeps(world);
  await world.scheduler.run();
  assert.ok(isOver, 'A request was never answered');
}

/** Bursts of traffic under faults. Then the faults stop, and the indexers catch up. */
async function storm(world) {
  const { plot, scheduler, faults } = world;
  faults.active = true;
  let facts = [];
  for (const name of ['first', 'second']) {
    if (facts.length > 0) await scheduler.sleep(plot.pick(world.isHonest ? HONEST_GAPS : GAPS));
    planOperator(world, scheduler.now);
    if (world.node) planReader(world, scheduler.now);
    facts = planBurst(world, name, scheduler.now, facts);
    await scheduler.sleep(BURST);
  }
  await scheduler.sleep(plot.pick(AFTERMATHS));
  faults.active = false;
  // Until the last wait of the longest outage has ended.
  await scheduler.sleep(15 * MINUTE);
  await send(
    world,
    indexedByVenue(world.node).map((chain) => ({ type: 'chain.indexed', chain, at: scheduler.now })),
  );
  if (world.node) await letReaderCatchUp(world);
}

/** Nobody is stuck: a solver that connects and fills its orders is active again, and wins. */
async function recover(world) {
  const { scheduler, policy, records } = world;
  await scheduler.sleep(SECOND);
  const at = scheduler.now;
  const events = SOLVERS.flatMap((solver) => {
    const { solverId, address } = solver;
    const onTrial = SEGMENTS.filter((segment) => records.scopes.get(`${solverId}/${scopeKeyFrom({ segment })}`)?.trial);
    const orders = (onTrial.length > 0 ? onTrial : [undefined]).flatMap((segment, round) =>
      Array.from({ length: policy.trials.fillsToPass }, (_, i) =>
        withQuote(exclusiveOrder(solver, `last-${solverId}${round}${i}`, at, CHAINS, segment), solver),
      ),
    );
    return [
      { type: 'stream.connected', solverId, streamId: `last-${solverId}`, at },
      ...orders.flatMap((order) => [order, ...CHAINS.map((_, output) => fillOf(order, output, at, address))]),
    ];
  });
  await send(world, events);
  const { skipped, blackouts } = await auction(world, auctionOf(world.plot, CHAINS, SOLVERS));
  assert.deepEqual([skipped, blackouts], [[], []], 'A solver or a chain is stuck');
  // With nothing skipped, they might still all be giving way.
  assert.ok(
    [...records.restrictions.values()].every(({ givesWay }) => !givesWay),
    'A solver still gives way',
  );
  await checkReports(world);
}
