import type { Command } from 'commander';
import { change, examples, group, listing, override, remote } from './parts.ts';
import { addNotices, addPolicy } from './policy.ts';
import { addReaders } from './readers.ts';

const accounts = () => import('../commands/accounts.ts');
const overrides = () => import('../commands/overrides.ts');
const incidents = () => import('../commands/incidents.ts');
const blackouts = () => import('../commands/blackouts.ts');
const chains = () => import('../commands/chains.ts');

/** The commands that take an operator's key. */
export function addOperatorCommands(program: Command): void {
  program.commandsGroup('Override the rules:');
  addOverrides(program);
  addShadow(group(program, 'shadow', 'record pauses without enforcing them'));
  addIncidents(group(program, 'incidents', 'excuse the misses of an outage'));
  listing(
    group(program, 'blackouts', 'see where nobody fills'),
    'list',
    "show each chain's last hours and latest blackouts",
    true,
  ).action(async (options) => (await blackouts()).listBlackouts(options));

  program.commandsGroup('Administer a service:');
  addPolicy(program);
  addNotices(program);
  addKeys(group(program, 'keys', 'list, create and revoke API keys'));
  addAccounts(group(program, 'accounts', "solvers' names, emails and own limits"));
  addAddresses(group(program, 'addresses', "solvers' addresses"));
  addChains(group(program, 'chains', 'how far each chain has been read'));
  addReaders(program);
  listing(program, 'audit', 'list what operators have done').action(async (options) =>
    (await import('../commands/audit.ts')).audit(options),
  );
  override(program, 'mend <pk> <sk>', 'rebuild or remove a damaged item, which the log names')
    .addHelpText('after', examples('mend gates solver#steady --note "DamagedItems alarm"'))
    .action(async (pk, sk, options) => (await import('../commands/mend.ts')).mend(pk, sk, options));
}

function addOverrides(program: Command): void {
  override(program, 'pause <solver>', 'pause a solver, which can read the note')
    .requiredOption('--for <length>', 'such as 45m, 2h or 1d')
    .option('--chain <chain>', 'only on this destination chain')
    .option('--maker', 'suspend its streaming quotes instead')
    .addHelpText('after', examples('pause steady --chain 8453 --for 2h --note "Asked for a maintenance window"'))
    .action(async (solver, options) => (await overrides()).pause(solver, options));
  const ids = '\n"fillwatch status" and "fillwatch pauses" show the ids of pauses.';
  override(program, 'end-pause <solver> <pause>', 'end a pause now; its trial begins')
    .addHelpText('after', ids)
    .action(async (solver, pause, options) => (await overrides()).stopPause('end', solver, pause, options));
  override(program, 'void-pause <solver> <pause>', 'undo a pause: no trial, and no doubling')
    .addHelpText('after', ids)
    .action(async (solver, pause, options) => (await overrides()).stopPause('void', solver, pause, options));
  override(program, 'pass-trial <solver>', 'pass a trial now')
    .option('--chain <chain>', "this chain's trial, and not the solver's own")
    .addHelpText('after', examples('pass-trial recovering --chain 10 --note "Cause found and fixed"'))
    .action(async (solver, options) => (await overrides()).passTrial(solver, options));
  override(program, 'excuse-order <id>', 'excuse a missed or pending order').action(async (id, options) =>
    (await overrides()).excuseOrder(id, options),
  );
  override(program, 'excuse-swap <id>', 'excuse an unfilled or pending swap').action(async (id, options) =>
    (await overrides()).excuseSwap(id, options),
  );
}

function addShadow(shadow: Command): void {
  shadow.addHelpText('after', examples('shadow on --note "First week"', 'shadow off flaky --note "Onboarded"'));
  remote(shadow, 'show', 'show where shadow mode is on', true).action(async (options) =>
    (await overrides()).showShadow(options),
  );
  for (const state of ['on', 'off']) {
    override(shadow, `${state} [solver]`, `turn it ${state} for one solver, or else for the deployment`).action(
      async (solver, options) => (await overrides()).setShadow(state === 'on', solver, options),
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
  listing(parent, 'list', 'list the incidents, with their progress', true).action(async (options) =>
    (await incidents()).listIncidents(options),
  );
  withSpan(change(parent, 'preview', 'show what declaring it would excuse and void, and change nothing')).action(
    async (options) => (await incidents()).previewIncident(options),
  );
  withSpan(override(parent, 'declare', 'excuse the misses in a span of time, past and to come')).action(
    async (options) => (await incidents()).declareIncident(options),
  );
  listing(parent, 'pauses <id>', 'list the pauses that an incident has voided').action(async (id, options) =>
    (await incidents()).listVoidedPauses(id, options),
  );
  change(parent, 'end <id>', 'end an incident')
    .option('--to <time>', 'when it ended (default: now)')
    .action(async (id, options) => (await incidents()).endIncident(id, options));
  change(parent, 'remove <id>', 'remove an incident; what it has excused stays excused').action(async (id, options) =>
    (await incidents()).removeIncident(id, options),
  );
}

function addKeys(keys: Command): void {
  keys.addHelpText('after', examples('keys create venue --name "order server"', 'keys create solver --solver acme'));
  listing(keys, 'list', 'list the keys, without their secrets', true).action(async (options) =>
    (await accounts()).listKeys(options),
  );
  change(keys, 'create <role>', 'make an operator, venue or solver key, and print it once')
    .option('--solver <solver>', 'whose solver key it is')
    .option('--name <text>', 'what it is for')
    .action(async (role, options) => (await accounts()).createKey(role, options));
  change(keys, 'revoke <id>', 'revoke a key by its id').action(async (id, options) =>
    (await accounts()).revokeKey(id, options),
  );
}

function addAccounts(parent: Command): void {
  parent.addHelpText('after', examples('accounts set acme --name "Acme" --email ops@example.com --email-confirmed'));
  listing(parent, 'list', 'list the accounts', true).action(async (options) =>
    (await accounts()).listAccounts(options),
  );
  remote(parent, 'show <solver>', 'show an account').action(async (solver, options) =>
    (await accounts()).showAccount(solver, options),
  );
  change(parent, 'set <solver>', 'make or change an account; what is left out stays')
    .option('--name <text>', 'its name')
    .option('--email <address>', 'where its pause emails go; "" removes it')
    .option('--email-confirmed', 'vouch for the address, so that it gets mail')
    .option('--no-email-confirmed', 'stop mail to the address')
    .option('--policy <file>', 'a JSON file of its own limits, which replaces the last')
    .option('--no-policy', 'remove its own limits')
    .action(async (solver, options) => (await accounts()).setAccount(solver, options));
}

function addAddresses(addresses: Command): void {
  addresses.addHelpText('after', examples('addresses list steady', 'addresses unowned'));
  remote(addresses, 'list <solver>', "list a solver's addresses").action(async (solver, options) =>
    (await accounts()).listAddresses(solver, options),
  );
  change(addresses, 'add <solver> <address>', 'register an address without a signature')
    .requiredOption('--chain <chain>', 'a chain that it is used on; it counts on all')
    .action(async (solver, address, options) => (await accounts()).addAddress(solver, address, options));
  change(addresses, 'remove <solver> <address>', 'take an address from a solver').action(
    async (solver, address, options) => (await accounts()).removeAddress(solver, address, options),
  );
  listing(addresses, 'unowned', 'list addresses that orders or fills named and that belong to nobody').action(
    async (options) => (await accounts()).listUnowned(options),
  );
}

function addChains(parent: Command): void {
  remote(parent, 'list', "show each chain's progress, its state and the cause", true).action(async (options) =>
    (await chains()).listChains(options),
  );
  change(parent, 'forget <chain>', "stop waiting for a chain's indexer until it reports again").action(
    async (chain, options) => (await chains()).forgetChain(chain, options),
  );
}
