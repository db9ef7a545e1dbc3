import type { Command } from 'commander';
import { change, examples, group, remote } from './parts.ts';

const commands = () => import('../commands/readers.ts');

export function addReaders(program: Command): void {
  const readers = group(program, 'readers', "read fills and refunds from a chain's Open Intents settlers");
  const endpoint = "\nThe chain's RPC endpoint is taken from FILLWATCH_RPC_URL. Without it, the stored one stays.";
  const example = examples('readers set 42161 0x0000000000eC36B683C2E6AC89e9A75989C22a2e --confirmations 20');
  readers.addHelpText('after', `${endpoint}\n${example}`);
  remote(readers, 'list', "list each reader's block, lag and last error", true).action(async (options) =>
    (await commands()).listReaders(options),
  );
  change(readers, 'set <chain> <settlers...>', 'give a chain a reader, or change the one that it has')
    .requiredOption('--confirmations <blocks>', 'how many blocks to wait for before one is read')
    .addHelpText('after', `${endpoint}\n${example}`)
    .action(async (chain, settlers, options) => (await commands()).setReader(chain, settlers, options));
  change(readers, 'stop <chain>', "stop a chain's reader").action(async (chain, options) =>
    (await commands()).stopReader(chain, options),
  );
}
