import type { Command } from 'commander';
import { change, examples, group, listing, override, remote } from './parts.ts';

const policy = () => import('../commands/policy.ts');
const notices = () => import('../commands/notices.ts');

export function addPolicy(program: Command): void {
  const parent = group(program, 'policy', 'see and change the limits, without a deployment').addHelpText(
    'after',
    examples(
      'policy show --layer > policy.json',
      'policy preview policy.json',
      'policy set policy.json --note "Stricter on Base"',
    ),
  );
  remote(parent, 'show', 'show each setting, and the layer that it comes from', true)
    .option('--layer', "print only the operator's layer, as a file to edit")
    .action(async (options) => (await policy()).showPolicy(options));
  change(parent, 'preview <file>', 'show what setting it would change, and change nothing').action(
    async (file, options) => (await policy()).previewPolicy(file, options),
  );
  override(parent, 'set <file>', "replace the operator's layer with a JSON file").action(async (file, options) =>
    (await policy()).setPolicy(file, options),
  );
  listing(parent, 'history', 'list the changes').action(async (options) => (await policy()).listChanges(options));
  override(parent, 'put-back [id]', 'put back the layer that a change replaced; by default the latest').action(
    async (id, options) => (await policy()).putBack(id, options),
  );
}

export function addNotices(program: Command): void {
  const parent = group(program, 'webhook', "the venue's webhook, which hears of pauses, blackouts and more");
  parent.addHelpText('after', examples('webhook set https://chat.example.com/hooks/ops', 'webhook test'));
  remote(parent, 'show', 'show its URL, and whether notices arrive', true).action(async (options) =>
    (await notices()).showWebhook(options),
  );
  change(parent, 'set <url>', 'set it, and print its new signing secret once').action(async (url, options) =>
    (await notices()).setWebhook(url, options),
  );
  remote(parent, 'test', 'send it a test notice now').action(async (options) => (await notices()).testWebhook(options));
  listing(parent, 'deliveries', "list the last week's notices").action(async (options) =>
    (await notices()).listDeliveries(options),
  );
  change(parent, 'remove', 'stop its notices').action(async (options) => (await notices()).removeWebhook(options));
  listing(program, 'all-pauses', "list every solver's pauses and suspensions").action(async (options) =>
    (await notices()).listAllPauses(options),
  );
}
