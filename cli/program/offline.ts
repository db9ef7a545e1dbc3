import type { Command } from 'commander';
import { examples } from './parts.ts';

/** The commands that need no service. */
export function addOfflineCommands(program: Command): void {
  program.commandsGroup('Try a policy, with no service:');

  program
    .command('simulate')
    .summary('write a simulated market as JSON Lines')
    .description(
      'Write a simulated market as JSON Lines: reliable, flaky, suddenly dead and always late solvers, and reliable ' +
        'and flaky makers. The same options, with --end, give the same file.',
    )
    .option('--events <n>', 'how many events', '20000')
    .option('--solvers <n>', 'how many solvers; the six kinds take turns', '6')
    .option('--days <n>', 'how long the market runs; a service imports the last 28', '7')
    .option('--seed <n>', 'picks the market', '1')
    .option('--end <time>', 'when it ends, as ISO 8601 or Unix seconds (default: now)')
    .option('--out <file>', 'write here instead of to standard output')
    .addHelpText(
      'after',
      examples('simulate --out market.jsonl', 'simulate --events 1000000 --days 27 --out big.jsonl'),
    )
    .action(async (options) => (await import('../commands/simulate.ts')).simulate(options));

  program
    .command('backtest')
    .summary('replay a history, to see what policies would have done')
    .description(
      'Replay a history through the rules. For each policy and solver it gives the pauses, the time paused, the ' +
        'misses that would have been prevented and the good fills that would have been lost.',
    )
    .argument('<file>', 'events as JSON Lines or orders as CSV, gzipped or not; - for standard input')
    .option('--utc', 'read times that have no offset as UTC')
    .option(
      '--policy <file>',
      'a JSON file of settings, or the word "default"; repeat it to compare',
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .option('--html <file>', 'also write a self-contained page with a timeline')
    .option('--addresses <file>', 'whose each address is, as {"solver": ["0x…"]}')
    .option('--no-infer', 'infer no address from the history')
    .option('--until <time>', 'when the history ends (default: at its last event)')
    .option('--json', 'print JSON instead of tables')
    .addHelpText(
      'after',
      examples(
        'backtest orders.csv --utc',
        'backtest market.jsonl --policy default --policy strict.json --html report.html',
      ),
    )
    .action(async (file, options) => (await import('../commands/backtest.ts')).backtest(file, options));
}
