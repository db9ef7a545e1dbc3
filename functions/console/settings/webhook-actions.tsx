import { httpUrl, webhookRequest } from '../../../shared/contract/webhooks.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Webhook } from '../../../shared/outbound/ports.ts';
import {
  hostOf,
  readRecipient,
  removeWebhook,
  setWebhook,
  testWebhook,
} from '../../../shared/usecases/accounts/webhooks.ts';
import { hashOf } from '../../../shared/usecases/secrets.ts';
import { askFirst } from '../ui/question.tsx';
import { type Actions, done, notDone, pathOf, readForm } from '../visit/route.ts';
import { secretScreen } from './secret.tsx';
import { recipientOf, type WebhookVisit } from './webhook.tsx';

const operatorOf = (visit: WebhookVisit) => ('key' in visit ? { key: visit.key } : undefined);

/** Tells one webhook from any that is set later, even at the same URL. */
const markOf = (webhook: Webhook | undefined) => webhook && hashOf(webhook.secret).slice(0, 16);

/** The present webhook. A yes to a question about an earlier one is refused. */
async function presentWebhook(visit: WebhookVisit): Promise<Webhook | undefined> {
  const { webhook } = await readRecipient(visit.context, recipientOf(visit));
  if (visit.form.about !== undefined && visit.form.about !== markOf(webhook)) {
    throw new Refusal(409, 'The webhook has changed since you were asked, so nothing was done.');
  }
  return webhook;
}

async function requireWebhook(visit: WebhookVisit): Promise<Webhook> {
  const webhook = await presentWebhook(visit);
  if (!webhook) throw new Refusal(409, 'There is no webhook.');
  return webhook;
}

const askAbout = (visit: WebhookVisit, webhook: Webhook, question: Parameters<typeof askFirst>[1]) =>
  askFirst({ ...visit, form: { ...visit.form, about: markOf(webhook) } }, { ...question, anchor: 'webhook' });

const newSecretScreen = (visit: WebhookVisit, { url, secret }: Webhook) =>
  secretScreen(
    "Your webhook's signing secret",
    secret,
    <p>
      Notices to <code>{url}</code> are signed with it. Any Standard Webhooks library can check them, and a chat tool
      needs no secret. Once your receiver is ready, go back and send a test notice.
    </p>,
    'webhook',
    pathOf(visit),
  );

export const webhookActions: Actions<WebhookVisit> = {
  async 'set-webhook'(visit) {
    const { url, format } = readForm(visit, webhookRequest);
    const before = await presentWebhook(visit);
    if (before && before.url !== url && !visit.isConfirmed) {
      const body = (
        <p>
          Notices go to <code>{url}</code> instead of <code>{before.url}</code>, signed with a new secret. The present
          secret is gone for good.
        </p>
      );
      return askAbout(visit, before, { title: `Move the webhook to ${hostOf(url)}?`, body, submit: 'Move webhook' });
    }
    // A form is easily sent again, and that must not replace the secret.
    const how = { format, operator: operatorOf(visit), keepsSecret: true };
    const webhook = await setWebhook(visit.context, recipientOf(visit), url, how);
    if (webhook.secret !== before?.secret) return newSecretScreen(visit, webhook);
    const sent = format === 'text' ? 'text alone' : 'whole notices';
    return done(
      visit,
      `The webhook at ${hostOf(url)} is on, with the same URL and secret as before. It is sent ${sent}.`,
    );
  },
  async 'test-webhook'(visit) {
    const { url, format = 'full' } = await requireWebhook(visit);
    const unsaved = (field: string) =>
      new Refusal(409, `${field}: is not the saved one, so no test was sent. Save it first`);
    if (httpUrl.safeParse(visit.form.url ?? url).data !== url) throw unsaved('url');
    if ((visit.form.format ?? format) !== format) throw unsaved('format');
    const { delivered, result } = await testWebhook(visit.context, recipientOf(visit));
    return delivered
      ? done(visit, `The test notice was delivered to ${hostOf(url)}: ${result}.`)
      : notDone(visit, `The test notice was not delivered to ${hostOf(url)}: ${result}.`);
  },
  async 'replace-secret'(visit) {
    const webhook = await requireWebhook(visit);
    if (!visit.isConfirmed) {
      const title = `Replace the secret of the webhook at ${hostOf(webhook.url)}?`;
      const body = (
        <p>The present secret is gone for good, and your receiver refuses notices until it has the new one.</p>
      );
      return askAbout(visit, webhook, { title, body, submit: 'Replace secret' });
    }
    const how = { format: webhook.format, operator: operatorOf(visit) };
    return newSecretScreen(visit, await setWebhook(visit.context, recipientOf(visit), webhook.url, how));
  },
  async 'remove-webhook'(visit) {
    const webhook = await requireWebhook(visit);
    const host = hostOf(webhook.url);
    if (!visit.isConfirmed) {
      const body = (
        <p>
          No more notices go to <code>{webhook.url}</code>, and its secret is gone for good.
        </p>
      );
      return askAbout(visit, webhook, { title: `Remove the webhook at ${host}?`, body, submit: 'Remove webhook' });
    }
    await removeWebhook(visit.context, recipientOf(visit), operatorOf(visit));
    return done(visit, `The webhook at ${host} is removed.`);
  },
};
