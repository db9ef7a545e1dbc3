import { fork } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { addCounts, neverSeen } from './coverage.ts';
import { renewSeeds } from './sabotage/search.ts';
import { simulate } from './simulate.ts';

const USAGE = 'Usage: npm run simulation -- [--seeds COUNT] [--from SEED] | --seed SEED [--trace] | --sabotage';
const MOST_FAILURES_SHOWN = 10;
/** Fewer seeds than this may miss a rare behaviour by chance. */
const ENOUGH_FOR_COVERAGE = 300;

function readOptions() {
  const number = { type: 'string' };
  try {
    const { values } = parseArgs({
      options: { seeds: number, from: number, seed: number, trace: { type: 'boolean' }, sabotage: { type: 'boolean' } },
    });
    const { trace, sabotage, ...numbers } = values;
    for (const [name, text] of Object.entries(numbers)) {
      if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`--${name} must be a whole number from 1 to 999999999`);
    }
    if (trace && !values.seed) throw new Error('--trace needs --seed');
    return {
      first: Number(values.seed ?? values.from ?? 1),
      count: values.seed ? 1 : Number(values.seeds ?? 10_000),
      trace,
      sabotage,
    };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    return process.exit(2);
  }
}

/** A worker runs each seed that it is sent, and answers with its counts or its failure. */
function work() {
  process.on('message', (seed) =>
    simulate(seed).then(
      (counts) => process.send({ counts }),
      (error) => process.send({ failure: error.message }),
    ),
  );
  process.send({});
}

async function runMany(first, count) {
  const totals = {};
  let [begun, failures] = [0, 0];
  const lane = () =>
    new Promise((done, fail) => {
      const worker = fork(new URL(import.meta.url));
      worker.on('exit', (code) => (code === 0 ? done() : fail(new Error('A worker died'))));
      worker.on('message', ({ counts = {}, failure }) => {
        addCounts(totals, counts);
        if (failure && ++failures <= MOST_FAILURES_SHOWN) console.error(`${failure}\n`);
        if (begun === count) return worker.disconnect();
        if (begun % 1000 === 0) console.log(`Seed ${first + begun} …`);
        return worker.send(first + begun++);
      });
    });
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), count) }, lane));

  for (const name of Object.keys(totals).sort()) console.log(`${String(totals[name]).padStart(9)}  ${name}`);
  const unseen = count >= ENOUGH_FOR_COVERAGE ? neverSeen(totals) : [];
  if (unseen.length > 0) console.error(`Never occurred: ${unseen.join('; ')}`);
  console.log(`${count - failures} of ${count} seeds passed.`);
  process.exitCode = failures > 0 || unseen.length > 0 ? 1 : 0;
}

if (process.send) work();
else {
  const { first, count, trace, sabotage } = readOptions();
  if (sabotage) process.exitCode = (await renewSeeds()) ? 0 : 1;
  else if (count > 1) await runMany(first, count);
  else {
    await simulate(first, { trace: trace && console.log });
    console.log(`Seed ${first} passed.`);
  }
}
