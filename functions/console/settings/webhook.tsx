import { useContext } from 'hono/jsx';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { type AnyDelivery, httpUrl, type WebhookAnswer, webhookRequest } from '../../../shared/contract/webhooks.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Webhook } from '../../../shared/outbound/ports.ts';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import {
  hostOf,
  listDeliveries,
  readRecipient,
  readWebhook,
  removeWebhook,
  setWebhook,
  testWebhook,
} from '../../../shared/usecases/accounts/webhooks.ts';
import { hashOf } from '../../../shared/usecases/secrets.ts';
import { plural } from '../../../shared/views/words.ts';
import { Field, Form, PostForm, RejectionContext } from '../ui/form.tsx';
import { capitalised, Time } from '../ui/format.tsx';
import { Badge, Card } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { SETTINGS } from '../visit/paths.ts';
import {
  type Actions,
  done,
  notDone,
  type OperatorVisit,
  pathOf,
  readForm,
  readQuery,
  type SolverVisit,
} from '../visit/route.ts';
import { secretScreen } from './secret.tsx';

/** A solver manages its own webhook, and an operator the venue's. */
type WebhookVisit = SolverVisit | OperatorVisit;

const recipientOf = (visit: WebhookVisit) => ('key' in visit ? VENUE : visit.solverId);
const operatorOf = (visit: WebhookVisit) => ('key' in visit ? { key: visit.key } : undefined);

const DELIVERIES_SHOWN = 10;
const DELIVERY_TONES = { delivered: 'good', pending: 'warn', abandoned: 'bad' } as const;

const Attempts = ({ attempts, result, nextAttemptAt }: AnyDelivery) => (
  <>
    {plural(attempts, 'attempt')}
    {result && `, last result: ${result}`}
    {nextAttemptAt && (
      <span class="detail">
        Next at <Time at={nextAttemptAt} />
      </span>
    )}
  </>
);

/** Why notices do not arrive, if they do not. */
export const troubleOf = ({ disabledAt, failingSince, lastResult }: WebhookAnswer) =>
  disabledAt ? (
    <>
      The webhook answered 410 Gone at <Time at={disabledAt} />, so it is disabled and gets no notices now. Save it
      again, or pass a test, to turn it back on.
    </>
  ) : (
    failingSince && (
      <>
        The webhook has been failing since <Time at={failingSince} />: {lastResult}.
      </>
    )
  );

/** For a solver's first page. */
export async function webhookWarning({ context, solverId }: SolverVisit) {
  const trouble = troubleOf(await readWebhook(context, solverId));
  return (
    trouble && (
      <p class="note warn">
        {trouble} <a href={`${SETTINGS}#webhook`}>Check the webhook</a>
      </p>
    )
  );
}

function State({ webhook }: { webhook: WebhookAnswer }) {
  const [trouble, { lastAttemptAt }] = [troubleOf(webhook), webhook];
  if (trouble) return <p class="note warn">{trouble}</p>;
  if (!lastAttemptAt)
    return <p class="note calm">No attempt with this URL, format and secret is on record. Send a test notice.</p>;
  return (
    <p class="note good">
      This URL took its latest notice at <Time at={lastAttemptAt} />.
    </p>
  );
}

const FORMATS = [
  ['full', 'Full: the whole notice, for a program'],
  ['text', 'Text: one sentence, for a chat tool'],
] as const;

/** Both buttons send the fields as they are typed, so that a test can tell whether they are the saved ones. Enter saves. */
function WebhookForm({ webhook: { url, format } }: { webhook: WebhookAnswer }) {
  const rejection = useContext(RejectionContext);
  const wasSent = rejection?.action === 'set-webhook' || rejection?.action === 'test-webhook';
  return (
    <PostForm action="set-webhook" hidden={{}}>
      <RejectionContext.Provider value={wasSent ? rejection : undefined}>
        <Field name="url" label="URL" type="url" value={url ?? undefined} hint="A new URL gets a new signing secret." />
        <Field
          name="format"
          label="Format"
          options={FORMATS}
          value={format}
          hint="Google Chat, Mattermost and Discord need Text. Discord also needs /slack at the end of its address."
        />
      </RejectionContext.Provider>
      <div class="buttons">
        <button type="submit" class="plain">
          Save webhook
        </button>
        {url && (
          <button type="submit" class="plain" name="do" value="test-webhook">
            Send a test notice
          </button>
        )}
      </div>
    </PostForm>
  );
}

export async function webhookSection(visit: WebhookVisit) {
  const [{ context }, recipient] = [visit, recipientOf(visit)];
  const { cursor } = readQuery(visit, pageQuery);
  const [webhook, deliveries] = await Promise.all([
    readWebhook(context, recipient),
    listDeliveries(context, recipient, { limit: DELIVERIES_SHOWN, cursor }),
  ]);
  const { url } = webhook;
  const hears =
    recipient === VENUE
      ? 'It hears of pauses, blackouts, chains that fall behind, sign-ups and changes of the policy, in shadow mode too.'
      : 'It hears of every pause, trial and suspension, and is warned when you give way or the next miss would pause you.';
  return (
    <Card id="webhook" title="Webhook" about={hears}>
      {url && <State webhook={webhook} />}
      <WebhookForm webhook={webhook} />
      {url && (
        <div class="buttons">
          <Form action="replace-secret" submit="Replace secret" look="danger" />
          <Form action="remove-webhook" submit="Remove webhook" look="danger" />
        </div>
      )}
      {(url || deliveries.data.length > 0) && (
        <>
          <h3>Recent deliveries</h3>
          <Table
            rows={deliveries.data}
            empty="Nothing in the last week."
            columns={[
              ['Notice', ({ type }) => <code class="whole">{type}</code>],
              ['Text', ({ text }) => <span class="prose">{text}</span>],
              ['At', ({ timestamp }) => <Time at={timestamp} />],
              ['State', ({ state }) => <Badge tone={DELIVERY_TONES[state]}>{capitalised(state)}</Badge>],
              ['Attempts', Attempts],
            ]}
          />
          <Pager visit={visit} page={deliveries} anchor="webhook" />
        </>
      )}
    </Card>
  );
}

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
