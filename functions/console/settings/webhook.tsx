import { pageQuery } from '../../../shared/contract/lists.ts';
import { type AnyDelivery, webhookRequest } from '../../../shared/contract/webhooks.ts';
import { Refusal } from '../../../shared/errors.ts';
import {
  listDeliveries,
  readWebhook,
  removeWebhook,
  saveWebhook,
  setWebhook,
  testWebhook,
} from '../../../shared/usecases/accounts/webhooks.ts';
import { plural } from '../../../shared/views/words.ts';
import { Field, Form } from '../ui/form.tsx';
import { capitalised, Time } from '../ui/format.tsx';
import { Badge, Card } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { type Actions, done, notDone, readForm, readQuery, type SolverVisit } from '../visit/route.ts';
import { secretScreen } from './secret.tsx';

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

export async function webhookSection(visit: SolverVisit) {
  const { context, solverId } = visit;
  const { cursor } = readQuery(visit, pageQuery);
  const [{ url, disabledAt }, deliveries] = await Promise.all([
    readWebhook(context, solverId),
    listDeliveries(context, solverId, { limit: DELIVERIES_SHOWN, cursor }),
  ]);
  return (
    <Card
      id="webhook"
      title="Webhook"
      about="It hears of every pause, trial and suspension, and is warned when the next miss would pause you."
    >
      {disabledAt && (
        <p class="note warn">
          It answered 410 Gone at <Time at={disabledAt} />, and gets no notices now. Save it again, or pass a test, to
          turn it back on.
        </p>
      )}
      <Form action="set-webhook" submit="Save webhook" look="plain" inline>
        <Field name="url" label="URL" type="url" value={url ?? undefined} hint="A new URL gets a new signing secret." />
      </Form>
      {url && (
        <div class="buttons">
          <Form action="test-webhook" submit="Send a test notice" look="plain" />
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
              ['Notice', ({ type }) => <code>{type}</code>],
              ['About', ({ text }) => text],
              ['At', ({ timestamp }) => <Time at={timestamp} />],
              ['State', ({ state }) => <Badge tone={DELIVERY_TONES[state]}>{capitalised(state)}</Badge>],
              ['Attempts', Attempts],
            ]}
          />
          <Pager visit={visit} cursor={deliveries.cursor} />
        </>
      )}
    </Card>
  );
}

function urlOf({ account }: SolverVisit): string {
  if (!account.webhook) throw new Refusal(409, 'There is no webhook.');
  return account.webhook.url;
}

/** The rest of a URL is long, and often holds a token. */
const hostOf = (url: string) => new URL(url).host;

const newSecretScreen = (url: string, secret: string) =>
  secretScreen(
    "Your webhook's signing secret",
    secret,
    <p>
      Notices to <code>{url}</code> are signed with it. Any Standard Webhooks library can check them. Once your receiver
      has it, send a test notice from Settings.
    </p>,
  );

export const webhookActions: Actions<SolverVisit> = {
  async 'set-webhook'(visit) {
    const { url } = readForm(visit, webhookRequest);
    const before = visit.account.webhook?.url;
    if (before && before !== url && !visit.isConfirmed) {
      const body = (
        <p>
          Notices go to <code>{url}</code> instead of <code>{before}</code>, signed with a new secret. The present
          secret is gone for good.
        </p>
      );
      return askFirst(visit, { title: `Move the webhook to ${hostOf(url)}?`, body, submit: 'Move webhook' });
    }
    const { secret } = await saveWebhook(visit.context, visit.solverId, url);
    if (secret) return newSecretScreen(url, secret);
    return done(visit, `The webhook at ${hostOf(url)} is on, with the same URL and secret as before.`);
  },
  async 'test-webhook'(visit) {
    const host = hostOf(urlOf(visit));
    const { delivered, result } = await testWebhook(visit.context, visit.solverId);
    return delivered
      ? done(visit, `The test notice was delivered to ${host}: ${result}.`)
      : notDone(visit, `The test notice was not delivered to ${host}: ${result}.`);
  },
  async 'replace-secret'(visit) {
    const url = urlOf(visit);
    if (!visit.isConfirmed) {
      const title = `Replace the secret of the webhook at ${hostOf(url)}?`;
      const body = (
        <p>The present secret is gone for good, and your receiver refuses notices until it has the new one.</p>
      );
      return askFirst(visit, { title, body, submit: 'Replace secret' });
    }
    return newSecretScreen(url, (await setWebhook(visit.context, visit.solverId, url)).secret);
  },
  async 'remove-webhook'(visit) {
    const url = urlOf(visit);
    if (!visit.isConfirmed) {
      const body = (
        <p>
          No more notices go to <code>{url}</code>, and its secret is gone for good.
        </p>
      );
      return askFirst(visit, { title: `Remove the webhook at ${hostOf(url)}?`, body, submit: 'Remove webhook' });
    }
    await removeWebhook(visit.context, visit.solverId);
    return done(visit, `The webhook at ${hostOf(url)} is removed.`);
  },
};
