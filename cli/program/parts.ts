import type { Command } from 'commander';

export const examples = (...commands: string[]): string =>
  `\n${commands.length === 1 ? 'Example' : 'Examples'}:\n${commands.map((command) => `  fillwatch ${command}`).join('\n')}`;

export const withUrl = (command: Command): Command =>
  command.option('--url <url>', "the service's address (default: FILLWATCH_URL)");

/** Commands under one name. A misspelt one would otherwise be taken for an argument of the group's default. */
export const group = (program: Command, name: string, description: string): Command =>
  program
    .command(name)
    .description(description)
    .hook('preSubcommand', (parent, chosen) => {
      const [given = '-'] = parent.args;
      if (!given.startsWith('-') && given !== chosen.name()) parent.error(`error: unknown command '${given}'`);
    });

/** A command that talks to a service. */
export const remote = (parent: Command, usage: string, description: string, isDefault = false): Command =>
  withUrl(parent.command(usage, { isDefault }).description(description)).option('--json', 'print JSON instead of text');

export const listing = (...command: Parameters<typeof remote>): Command =>
  remote(...command).option('--limit <n>', 'how many, newest first, or "all"', '50');

/** A change, for which a reason may be given. */
export const change = (...command: Parameters<typeof remote>): Command =>
  remote(...command).option('--note <text>', 'why, for the audit log');

/** A change to what the rules decided, which must say why. */
export const override = (...command: Parameters<typeof remote>): Command =>
  remote(...command).requiredOption('--note <text>', 'why, for the audit log');
