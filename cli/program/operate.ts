import type { Command } from 'commander';
import * as accounts from '../commands/accounts.ts';
import { audit } from '../commands/audit.ts';
import { listBlackouts } from '../commands/blackouts.ts';
import * as chains from '../commands/chains.ts';
import * as incidents from '../commands/incidents.ts';
import { mend } from '../commands/mend.ts';
import * as overrides from '../commands/overrides.ts';
import * as readers from '../commands/readers.ts';
import { change, examples, group, listing, override, remote } from './parts.ts';
import { addNotices, addPolicy } from './policy.ts';

/** The commands that take an operator's key. */
export function addOperatorCommands(program: Command): void {
  program.commandsGroup('Override the rules:');
  addOverrides(program);
  addShadow(group(program, 'shadow', 'record pauses without enforcing them'));
  addIncidents(group(program, 'incidents', 'excuse the misses of an outage'));
  const blackouts = group(program, 'blackouts', 'see where nobody fills');
  listing(blackouts, 'list', "show each chain's last hours and latest blackouts", true).action(listBlackouts);

  program.commandsGroup('Administer a service:');
  remote(program, 'check', 'say whether the service is doing its job; exits with 1 if it is not')
    .option('--email <address>', 'also have the sweep send a real email and set a real timer, and wait for both')
    .addHelpText('after', examples('check', 'check --email you@example.com'))
    .action(async (options) => (await import('../commands/check.ts')).check(options));
  addPolicy(program);
  addNotices(program);
  addKeys(group(program, 'keys', 'list, create and revoke API keys'));
  addAccounts(group(program, 'accounts', "solvers' names, emails and own limits"));
  addAddresses(group(program, 'addresses', "solvers' addresses"));
  addChains(group(program, 'chains', 'how far each chain has been read'));
  addReaders(group(program, 'readers', "read deposits, fills and refunds from a chain's Open Intents settlers"));
  listing(program, 'audit', 'list what operators have done').action(audit);
  override(program, 'mend <pk> <sk>', 'rebuild or remove a damaged item, which the log names')
    .addHelpText('after', examples('mend gates solver#steady --note "DamagedItems alarm"'))
    .action(mend);
}

function addOverrides(program: Command): void {
  override(program, 'pause <solver>', 'pause a solver, which can read the note')
    .requiredOption('--for <length>', 'such as 45m, 2h or 1d')
    .option('--chain <chain>', 'only on this destination chain')
    .option('--segment <segment>', 'only in this segment')
    .option('--maker', 'suspend its streaming quotes instead')
    .addHelpText(
      'after',
      examples('pause steady --chain 8453 --for 2h --note "Your fills on Base pay the wrong token"'),
    )
    .action(overrides.pause);
  const ids = '\n"fillwatch status" and "fillwatch pauses" show the ids of pauses.';
  override(program, 'end-pause <solver> <pause>', 'end a pause now; its trial begins')
    .addHelpText('after', ids)
    .action((solver, pause, options) => overrides.stopPause('end', solver, pause, options));
  override(program, 'void-pause <solver> <pause>', 'undo a pause: no trial, and no doubling')
    .addHelpText('after', ids)
    .action((solver, pause, options) => overrides.stopPause('void', solver, pause, options));
  override(program, 'pass-trial <solver>', 'pass a trial now')
    .option('--chain <chain>', "this chain's trial, and not the solver's own")
    .option('--segment <segment>', "this segment's trial")
    .addHelpText('after', examples('pass-trial recovering --chain 10 --note "Cause found and fixed"'))
    .action(overrides.passTrial);
  override(program, 'excuse-order <id>', 'excuse a missed or pending order').action(overrides.excuseOrder);
  override(program, 'excuse-swap <id>', 'excuse an unfilled or pending swap').action(overrides.excuseSwap);
}

function addShadow(shadow: Command): void {
  shadow.addHelpText('after', examples('shadow on --note "First week"', 'shadow off flaky --note "Onboarded"'));
  remote(shadow, 'show', 'show where shadow mode is on', true).action(overrides.showShadow);
  for (const state of ['on', 'off']) {
    override(shadow, `${state} [solver]`, `turn it ${state} for one solver, or else for the deployment`).action(
      (solver, options) => overrides.setShadow(state === 'on', solver, options),
    );
  }
}

function addIncidents(parent: Command): void {
  const span = '--chain 42161 --from 2027-01-04T12:00Z';
  const example = examples(`incidents preview ${span}`, `incidents declare ${span} --note "Sequencer down"`);
  const withSpan = (command: Command) =>
    command
      .requiredOption('--from <time>', 'its start, as ISO 8601 with an offset or Unix seconds')
      .option('--to <time>', 'its end (default: open until it is ended)')
      .option('--chain <chain>', 'only orders from or to this chain')
      .option('--solver <solver>', "only this solver's")
      .addHelpText('after', example);
  parent.addHelpText('after', example);
  listing(parent, 'list', 'list the incidents, with their progress', true).action(incidents.listIncidents);
  withSpan(change(parent, 'preview', 'show what declaring it would excuse and void, and change nothing')).action(
    incidents.previewIncident,
  );
  withSpan(override(parent, 'declare', 'excuse the misses in a span of time, past and to come')).action(
    incidents.declareIncident,
  );
  listing(parent, 'pauses <id>', 'list the pauses that an incident has voided').action(incidents.listVoidedPauses);
  change(parent, 'end <id>', 'end an incident')
    .option('--to <time>', 'when it ended (default: now)')
    .action(incidents.endIncident);
  change(parent, 'remove <id>', 'remove an incident; what it has excused stays excused').action(
    incidents.removeIncident,
  );
}

function addKeys(keys: Command): void {
  keys.addHelpText('after', examples('keys create venue --name "order server"', 'keys create solver --solver acme'));
  listing(keys, 'list', 'list the keys, without their secrets', true).action(accounts.listKeys);
  change(keys, 'create <role>', 'make an operator, venue or solver key, and print it once')
    .option('--solver <solver>', 'whose solver key it is')
    .option('--name <text>', 'what it is for')
    .action(accounts.createKey);
  change(keys, 'revoke <id>', 'revoke a key by its id').action(accounts.revokeKey);
}

function addAccounts(parent: Command): void {
  parent.addHelpText('after', examples('accounts set acme --name "Acme" --email ops@example.com --email-confirmed'));
  listing(parent, 'list', 'list the accounts', true).action(accounts.listAccounts);
  remote(parent, 'show <solver>', 'show an account').action(accounts.showAccount);
  change(parent, 'set <solver>', 'make or change an account; what is left out stays')
    .option('--name <text>', 'its name')
    .option('--email <address>', 'where its pause emails go; "" removes it')
    .option('--email-confirmed', 'vouch for the address, so that it gets mail')
    .option('--no-email-confirmed', 'stop mail to the address')
    .option('--policy <file>', 'a JSON file of its own limits, which replaces the last')
    .option('--no-policy', 'remove its own limits')
    .action(accounts.setAccount);
}

function addAddresses(addresses: Command): void {
  addresses.addHelpText('after', examples('addresses list steady', 'addresses unowned'));
  remote(addresses, 'list <solver>', "list a solver's addresses").action(accounts.listAddresses);
  change(addresses, 'add <solver> <address>', 'register an address without a signature')
    .requiredOption('--chain <chain>', 'a chain that it is used on; it counts on all')
    .action(accounts.addAddress);
  change(addresses, 'remove <solver> <address>', 'take an address from a solver').action(accounts.removeAddress);
  listing(addresses, 'unowned', 'list addresses that orders or fills named and that belong to nobody').action(
    accounts.listUnowned,
  );
}

function addChains(parent: Command): void {
  remote(parent, 'list', "show each chain's progress, its state and the cause", true).action(chains.listChains);
  change(parent, 'forget <chain>', "stop waiting for a chain's indexer until it reports again").action(
    chains.forgetChain,
  );
}

function addReaders(parent: Command): void {
  const endpoint = "\nThe chain's RPC endpoint is taken from FILLWATCH_RPC_URL. Without it, the stored one stays.";
  const example = examples('readers set 42161 0x0000000000eC36B683C2E6AC89e9A75989C22a2e --confirmations 20');
  parent.addHelpText('after', `${endpoint}\n${example}`);
  remote(parent, 'list', "list each reader's block, lag and last error", true).action(readers.listReaders);
  change(parent, 'set <chain> <settlers...>', 'give a chain a reader, or change the one that it has')
    .requiredOption('--confirmations <blocks>', 'how many blocks to wait for before one is read')
    .addHelpText('after', `${endpoint}\n${example}`)
    .action(readers.setReader);
  change(parent, 'stop <chain>', "stop a chain's reader").action(readers.stopReader);
}
