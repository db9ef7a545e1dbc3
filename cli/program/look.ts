import { type Command, Option } from 'commander';
import * as look from '../commands/look.ts';
import { examples, listing, remote, withUrl } from './parts.ts';

const OWN = "without a name, the key's own solver";

const inSpan = (command: Command, verb: string) =>
  command
    .option('--from <time>', `only those ${verb} from this time, as ISO 8601 or Unix seconds`)
    .option('--to <time>', `only those ${verb} up to this time`);

/** The commands that change nothing. */
export function addLookCommands(program: Command): void {
  program.commandsGroup('Look at a service:');
  listing(program, 'solvers', 'list the solvers, each with its status').action(look.solvers);
  remote(program, 'status [solver]', `show a solver's counts and running pauses; ${OWN}`)
    .addHelpText('after', examples('status flaky', 'status flaky --json'))
    .action(look.status);
  listing(program, 'pauses [solver]', "list a solver's pauses and suspensions").action(look.pauses);
  inSpan(listing(program, 'orders [solver]', "list a solver's orders"), 'opened')
    .option('--outcome <outcome>', 'filled, missed, pending, neutral or excluded')
    .option('--reason <reason>', 'such as excused or not_filled')
    .option('--chain <chain>', 'only those to this chain, such as 42161')
    .option('--segment <segment>', 'only those in this segment, such as large')
    .addHelpText('after', examples('orders flaky --outcome missed --chain 42161'))
    .action(look.orders);
  inSpan(listing(program, 'swaps [solver]', "list a maker's swaps"), 'offered')
    .option('--outcome <outcome>', 'filled, unfilled, pending or excluded')
    .addHelpText('after', examples('swaps maker --outcome unfilled'))
    .action(look.swaps);
  remote(program, 'order <id>', "explain an order's outcome").action(look.order);
  remote(program, 'swap <id>', "explain a swap's outcome").action(look.swap);
}

export function addHistoryCommands(program: Command): void {
  program.commandsGroup('Move a history:');
  remote(program, 'import <file>', 'check JSON Lines or CSV, gzipped or not, then send it; - for standard input')
    .option('--utc', 'read times that have no offset as UTC')
    .option('--live', 'let the events pause solvers now; by default they are only counted')
    .option('--no-infer', "take unregistered addresses for rivals', even those that seem to be a solver's own")
    .option('--events-only', "ignore the file's registeredTo and excused fields")
    .addHelpText('after', '\nIt exits with 2 if some events were ignored as conflicts or as too old.')
    .addHelpText('after', examples('import market.jsonl'))
    .action(async (file, options) => (await import('../commands/import.ts')).importEvents(file, options));
  inSpan(
    withUrl(
      program.command('export').description("write the orders' and swaps' events as JSON Lines, or the orders as CSV"),
    ),
    'opened or offered',
  )
    .option('--solver <solver>', "only this solver's")
    .option('--out <file>', 'write here instead of to standard output')
    .addOption(new Option('--format <format>', 'by default csv if --out ends in .csv').choices(['jsonl', 'csv']))
    .addHelpText(
      'after',
      examples('export --out history.jsonl', 'export --out orders.csv', 'export --solver flaky | fillwatch backtest -'),
    )
    .action(async (options) => (await import('../commands/export.ts')).exportEvents(options));
}
