#!/usr/bin/env node
import { Command } from 'commander';
import { Refusal } from '../shared/errors.ts';

const program = new Command('fillwatch').description('Solver reputation and maker circuit breaker');

program
  .command('serve')
  .description('run the whole service on this machine, on 127.0.0.1')
  .option('--port <n>', 'the port; 0 picks a free one', '8080')
  .option('--data <dir>', 'where the embedded table and the sample keys are kept', '.fillwatch')
  .option('--empty', 'leave out the simulated sample market')
  .option('--manual-clock <time>', 'start at this time, and stand still until POST /local/clock')
  .option('--policy <file>', 'a JSON file of settings that differ from the defaults')
  .option('--support-url <url>', 'where pause emails send solvers for help')
  .option('--dynamodb <url>', 'use this DynamoDB Local endpoint instead of the embedded table')
  .option('--table <name>', 'the table to use, and create, on that endpoint', 'fillwatch')
  .action(async (options) => (await import('./commands/serve.ts')).serve(options));

await program.parseAsync().catch((error) => {
  console.error(error instanceof Refusal ? error.message : error);
  process.exit(1);
});
