import { useContext } from 'hono/jsx';
import { pageQuery } from '../../../shared/contract/lists.ts';
import type { AnyDelivery, WebhookAnswer } from '../../../shared/contract/webhooks.ts';
import { VENUE } from '../../../shared/store/kinds/notices.ts';
import { listDeliveries, readWebhook } from '../../../shared/usecases/accounts/webhooks.ts';
import { plural } from '../../../shared/views/words.ts';
import { Field, Form, PostForm, RejectionContext } from '../ui/form.tsx';
import { capitalised, Time } from '../ui/format.tsx';
import { Badge, Card } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { SETTINGS } from '../visit/paths.ts';
import { type OperatorVisit, readQuery, type SolverVisit } from '../visit/route.ts';

/** A solver manages its own webhook, and an operator the venue's. */
export type WebhookVisit = SolverVisit | OperatorVisit;

export const recipientOf = (visit: WebhookVisit) => ('key' in visit ? VENUE : visit.solverId);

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
const troubleOf = ({ disabledAt, failingSince, lastResult }: WebhookAnswer) =>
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
