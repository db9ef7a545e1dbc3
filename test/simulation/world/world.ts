import { Refusal } from '../../../shared/errors.ts';
import { chanceOf } from './chance.ts';
import { faultsOf } from './faults.ts';
import { withNames } from './names.ts';
import { endpointOf } from './node.ts';
import { Scheduler } from './scheduler.ts';
import { mailerOf, timersOf, webhooksOf } from './services.ts';
import { Storage } from './storage.ts';
import { tableOf, Unstorable } from './table.ts';

/** How far an instance's clock may be from the true time, either way. */
export const SKEW = 250;

/** No commit lands longer than this after the reads that it was decided on. */
export const LONGEST_ATTEMPT = 25_000;

const START = Date.UTC(2027, 0, 4, 23, 50);

/**
 * Everything outside the use cases. `sabotage` breaks a part on purpose; `trace` hears of every step. The workload is drawn
 * from `plot`, and each call's delay and faults from `chance`. So a seed keeps its story when the product's calls change.
 */
export function worldOf(seed, { sabotage = {}, trace }) {
  const plot = chanceOf(seed);
  const chance = plot.fork();
  const scheduler = new Scheduler(START);
  const log = trace && ((line) => trace(`${new Date(scheduler.now).toISOString()} ${withNames(line)}`));
  const counts = {};
  const note = (name) => {
    counts[name] = (counts[name] ?? 0) + 1;
    log?.(`(${name})`);
  };
  let invocations = 0;
  const world = {
    plot,
    chance,
    scheduler,
    counts,
    note,
    faults: faultsOf(chance, note),
    emails: [],
    posts: [],
    mailAlarms: [],
    schedules: new Set(),

    /** Runs a check from inside the product's call stack, where the product would catch what it throws. */
    require(check) {
      try {
        check();
      } catch (error) {
        scheduler.after(0, () => Promise.reject(error));
      }
    },

    /** Runs a use case on an instance of its own. It resolves to `{ value }`, `{ refusal }`, or `{}` after a crash. */
    invoke: (name, useCase) =>
      new Promise((answer, fail) => {
        const label = `${name}#${++invocations}`;
        const context = contextOf(world, log && ((line) => log(`${label} ${line}`)), () => answer({}));
        useCase(sabotage.context?.(context, name) ?? context).then(
          (value) => answer({ value }),
          (error) => (error instanceof Refusal ? answer({ refusal: error }) : fail(unexpected(label, error))),
        );
      }),
  };
  world.storage = new Storage(world, sabotage.isGuarded);
  return world;
}

const unexpected = (what, cause) => new Error(`Unexpected error (${what}): ${cause}`, { cause });

function contextOf(world, trace, onCrash) {
  const { scheduler, chance, faults } = world;
  const skew = chance.between(-SKEW, SKEW);
  const startedAt = scheduler.now;
  let crashed = false;
  let alarmed = false;

  /** Every port waits through this. After a crash no wait of the instance ends, so none of its code runs again. */
  const wait = (delay) =>
    new Promise((wake) =>
      scheduler.after(delay, () => {
        crashed ||= faults.strikes('instance crashes');
        if (crashed) onCrash();
        else wake();
      }),
    );
  const instance = { wait, trace };

  return {
    policy: world.policy,
    site: { url: 'https://fillwatch.example' },
    keyCache: new Map(),
    random: chance.fraction,
    clock: { now: () => scheduler.now + skew, elapsed: () => scheduler.now - startedAt, sleep: wait },
    table: tableOf(world, instance),
    mailer: mailerOf(world, instance),
    timers: timersOf(world, instance),
    webhooks: webhooksOf(world, instance),
    connect: () => endpointOf(world, instance),
    metrics: {
      add(name) {
        alarmed ||= name === 'MailUncertain';
        if (name === 'DeepReorganisations') world.node.alarms++;
      },
    },
    log: {
      warn: (message) => trace?.(message),
      error(message, { solverId, error }) {
        trace?.(`${message}: ${error}`);
        // The metric raises the alarm, and the line that follows it says whose email it is about.
        if (alarmed) world.mailAlarms.push({ solverId, at: scheduler.now });
        alarmed = false;
        // Only mail and timers name a solver. Anything else that fails must be the table being busy, or an event that it
        // will not take, which is a 500 to the reader.
        if (solverId !== undefined || error instanceof Unstorable || error?.status === 503) return;
        if (error?.details?.results) return;
        scheduler.after(0, () => Promise.reject(unexpected(message, error)));
      },
    },
  };
}
