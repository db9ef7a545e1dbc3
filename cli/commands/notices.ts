import type { SolversPauseAnswer } from '../../shared/contract/pause-answers.ts';
import type { AnyDelivery, TestAnswer, WebhookAnswer, WebhookFormat } from '../../shared/contract/webhooks.ts';
import { whereOf } from '../../shared/views/words.ts';
import { admin, listCommand, type Noted, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { fields, when } from '../terminal/tables.ts';

// How the venue hears what happens: its webhook, and the pauses of all solvers.

export async function showWebhook(options: Remote): Promise<void> {
  show(options, await admin<WebhookAnswer>(options, 'GET', '/webhook'), (webhook) =>
    fields({
      URL: webhook.url ?? 'none',
      Format: webhook.format,
      State: webhook.state,
      'Failing since': when(webhook.failingSince),
      'Last attempt': when(webhook.lastAttemptAt),
      'Last result': webhook.lastResult,
    }),
  );
}

/** The secret alone goes to standard output, so that a script can capture it. */
export async function setWebhook(url: string, options: Noted & { format?: WebhookFormat }): Promise<void> {
  const body = { url, format: options.format, note: options.note };
  const made = await admin<{ secret: string }>(options, 'PUT', '/webhook', { body });
  remark('The webhook is set. Its signing secret is shown only this once.');
  show(options, made, ({ secret }) => [secret]);
}

export async function removeWebhook(options: Noted): Promise<void> {
  await admin(options, 'DELETE', '/webhook', { query: { note: options.note } });
  show(options, { url: null }, () => ['The venue has no webhook now.']);
}

export async function testWebhook(options: Remote): Promise<void> {
  const answer = await admin<TestAnswer>(options, 'POST', '/webhook/test');
  if (!answer.delivered) process.exitCode = 1;
  show(options, answer, ({ delivered, result }) => [
    `The test notice was ${delivered ? '' : 'not '}delivered: ${result}.`,
  ]);
}

export const listDeliveries = listCommand<AnyDelivery>('/webhook/deliveries', {
  Time: (row) => when(row.timestamp),
  State: (row) => row.state,
  Result: (row) => row.result,
  Notice: (row) => row.text,
});

export const listAllPauses = listCommand<SolversPauseAnswer>('/pauses', {
  Solver: (row) => row.solverId,
  Id: (row) => row.id,
  On: whereOf,
  State: (row) => row.state + (row.enforced ? '' : ' (not enforced)'),
  Started: (row) => when(row.startedAt),
  Ends: (row) => when(row.endsAt),
  Reason: (row) => row.reason,
});
