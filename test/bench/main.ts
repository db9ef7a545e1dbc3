import { availableParallelism, machine } from 'node:os';
import { startDynamoDbLocal } from '../support/dynamodb-local.ts';
import { backtest } from './backtest.ts';
import { badDays } from './bad-days.ts';
import { bounds } from './bounds.ts';
import { budgets } from './budgets.ts';
import { checks } from './checks.ts';
import { client } from './client.ts';
import { coldImport } from './cold-import.ts';
import { contention } from './contention.ts';
import { incident } from './incident.ts';
import { load } from './load.ts';
import { makers } from './makers.ts';
import { reader } from './reader.ts';
import { scale } from './scale.ts';
import { oneSweep } from './sweep.ts';

// Prints every budget beside its limit, and exits with 1 if one is missed. Arguments name the parts to run.
const PARTS = {
  budgets,
  bounds,
  client,
  import: coldImport,
  contention,
  sweep: oneSweep,
  incident,
  makers,
  reader,
  checks,
  days: badDays,
  load,
  scale,
  backtest,
};

process.env.AWS_EC2_METADATA_DISABLED = 'true';
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores, ${machine()}. All traffic is simulated.`);
const { endpoint, stop } = await startDynamoDbLocal();
let missed = 0;
try {
  for (const name of names) {
    console.log(`\n${name}`);
    for await (const { work, measured, limit, met } of PARTS[name](endpoint)) {
      console.log(
        `  ${met === undefined ? '    ' : met ? 'met ' : 'MISS'}  ${work.padEnd(62)} ${measured.padEnd(44)} ${limit}`.trimEnd(),
      );
      missed += Number(met === false);
    }
  }
} finally {
  await stop();
}
console.log(`\n${missed} missed, in ${Math.round(process.uptime())} s`);
process.exitCode = missed > 0 ? 1 : 0;
