import { type Command, Option } from 'commander';
import { WEBHOOK_FORMATS } from '../../shared/contract/webhooks.ts';
import * as notices from '../commands/notices.ts';
import * as policy from '../commands/policy.ts';
import { change, examples, group, listing, override, remote } from './parts.ts';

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
    .action(policy.showPolicy);
  change(parent, 'preview <file>', 'show what setting it would change, and change nothing').action(
    policy.previewPolicy,
  );
  override(parent, 'set <file>', "replace the operator's layer with a JSON file").action(policy.setPolicy);
  listing(parent, 'history', 'list the changes').action(policy.listChanges);
  override(parent, 'put-back [id]', 'put back the layer that a change replaced; by default the latest').action(
    policy.putBack,
  );
}

export function addNotices(program: Command): void {
  const parent = group(program, 'webhook', "the venue's webhook, which hears of pauses, blackouts and more");
  parent.addHelpText('after', examples('webhook set https://chat.example.com/hooks/ops --format text', 'webhook test'));
  remote(parent, 'show', 'show its URL, and whether notices arrive', true).action(notices.showWebhook);
  change(parent, 'set <url>', 'set it, and print its new signing secret once')
    .addOption(
      new Option('--format <format>', 'the whole notice, or its text alone for a chat tool')
        .choices(WEBHOOK_FORMATS)
        .default('full'),
    )
    .action(notices.setWebhook);
  remote(parent, 'test', 'send it a test notice now').action(notices.testWebhook);
  listing(parent, 'deliveries', "list the last week's notices").action(notices.listDeliveries);
  change(parent, 'remove', 'stop its notices').action(notices.removeWebhook);
  listing(program, 'all-pauses', "list every solver's pauses and suspensions").action(notices.listAllPauses);
}
