#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { FillwatchError } from '../shared/client/error.ts';
import { Refusal } from '../shared/errors.ts';
import { addHistoryCommands, addLookCommands } from './program/look.ts';
import { addOfflineCommands } from './program/offline.ts';
import { addOperatorCommands } from './program/operate.ts';
import { examples } from './program/parts.ts';
import { printable } from './terminal/printable.ts';

// The commands that need the server, the AWS SDK or a history's readers load their code only when they are run.

const ENVIRONMENT = `
Environment:
  FILLWATCH_URL      the service's address, unless --url gives it
  FILLWATCH_API_KEY  the key. Without it, each command takes the one that fits
                     of OPERATOR_API_KEY, VENUE_API_KEY and SOLVER_API_KEY`;

/** An option that Fillwatch does not have may be somebody's guess at how to pass a key. */
const withoutValue = (error: string) => error.replace(/(unknown option '[^=']+)=.*'/, "$1'");

const program = new Command('fillwatch')
  .description('Solver reputation and maker circuit breaker')
  .version(createRequire(import.meta.url)('fillwatch/package.json').version)
  .configureOutput({ outputError: (text, write) => write(withoutValue(text).split('\n').map(printable).join('\n')) })
  .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options\] ?/, '')}` })
  .showHelpAfterError('(add --help to see how it is used)')
  .addHelpText('after', ENVIRONMENT)
  .addHelpText('after', examples('serve', 'status flaky', 'simulate | fillwatch backtest - --html report.html'));

program.commandsGroup('Run a service:');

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

program
  .command('first-key')
  .description("make a deployment's first operator key, with your AWS credentials")
  .requiredOption('--table <name>', "the deployment's DynamoDB table")
  .option('--name <text>', 'what the key is for')
  .action(async (options) => (await import('./commands/first-key.ts')).firstKey(options));

addOfflineCommands(program);
addLookCommands(program);
addHistoryCommands(program);
addOperatorCommands(program);
program.commandsGroup('Help:').helpCommand(true);

await program.parseAsync().catch((error) => {
  // Anything else is a fault of Fillwatch's, and its stack trace is wanted.
  const isExpected = error instanceof Refusal || error instanceof FillwatchError;
  console.error(isExpected ? error.messages.map(printable).join('\n') : error);
  process.exit(1);
});
