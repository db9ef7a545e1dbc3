import type { SolversPauseAnswer } from '../../shared/contract/pause-answers.ts';
import type { AnyDelivery, TestAnswer, WebhookAnswer } from '../../shared/contract/webhooks.ts';
import { whereOf } from '../../shared/views/words.ts';
import { admin, adminList, type Listing, type Noted, type Remote } from '../remote/service.ts';
import { remark, show } from '../terminal/output.ts';
import { fields, table, when } from '../terminal/tables.ts';

// How the venue hears what happens: its webhook, and the pauses of all solvers.

export async function showWebhook(options: Remote): Promise<void> {
  show(options, await admin<WebhookAnswer>(options, 'GET', '/webhook'), (webhook) =>
    fields({
      URL: webhook.url ?? 'none',
      State: webhook.state,
      'Failing since': when(webhook.failingSince),
      'Last attempt': when(webhook.lastAttemptAt),
      'Last result': webhook.lastResult,
    }),
  );
}

/** The secret alone goes to standard output, so that a script can capture it. */
export async function setWebhook(url: string, options: Noted): Promise<void> {
  const made = await admin<{ secret: string }>(options, 'PUT', '/webhook', { body: { url, note: options.note } });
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

export async function listDeliveries(options: Listing): Promise<void> {
  show(options, await adminList<AnyDelivery>(options, '/webhook/deliveries'), (rows) =>
    table(rows, {
      Time: (row) => when(row.timestamp),
      State: (row) => row.state,
      Result: (row) => row.result,
      Notice: (row) => row.text,
    }),
  );
}

export async function listAllPauses(options: Listing): Promise<void> {
  show(options, await adminList<SolversPauseAnswer>(options, '/pauses'), (rows) =>
    table(rows, {
      Solver: (row) => row.solverId,
      Id: (row) => row.id,
      On: whereOf,
      State: (row) => row.state + (row.enforced ? '' : ' (not enforced)'),
      Started: (row) => when(row.startedAt),
      Ends: (row) => when(row.endsAt),
      Reason: (row) => row.reason,
    }),
  );
}
