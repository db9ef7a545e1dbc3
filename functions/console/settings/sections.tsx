import type { KeyAnswer } from '../../../shared/contract/admin.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import type { IdentityAnswer } from '../../../shared/contract/registration.ts';
import type { DeliveryAnswer } from '../../../shared/contract/webhooks.ts';
import type { Page } from '../../../shared/store/page.ts';
import { MOST_OWN_KEYS } from '../../../shared/usecases/settings.ts';
import { counted, whereOf } from '../../../shared/views/words.ts';
import { SETTINGS, SWITCH_SOLVER } from '../paths.ts';
import type { SolverVisit } from '../route.ts';
import { Field, Form } from '../ui/form.tsx';
import { capitalised, Time } from '../ui/format.tsx';
import { Badge, Card } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';

export const Profile = (props: { visit: SolverVisit; suppressed: boolean; solvers: number }) => {
  const { account } = props.visit;
  return (
    <Card
      title="Profile"
      about={
        <>
          The venue knows this solver as <code>{account.solverId}</code>.
        </>
      }
      more={props.solvers > 1 ? { href: SWITCH_SOLVER, label: 'Switch solver' } : undefined}
    >
      {props.suppressed && (
        <p class="note warn">
          Mail to this address has stopped, after a bounce or a complaint. Change it, or ask the venue's operator to
          allow it again.
        </p>
      )}
      <Form action="rename" submit="Save name" look="plain" inline>
        <Field name="name" label="Name" value={account.name} maxlength={100} />
      </Form>
      <Form action="change-email" submit="Change email" look="plain" inline>
        <Field
          name="email"
          label="Email"
          type="email"
          value={account.email}
          hint="A new address gets a link to confirm it."
        />
      </Form>
    </Card>
  );
};

export const Keys = ({ keys }: { keys: readonly KeyAnswer[] }) => (
  <Card
    id="keys"
    title="API keys"
    about={`A key reads this solver's record, and manages its addresses and webhook. You can have ${MOST_OWN_KEYS}.`}
  >
    <Table
      rows={keys}
      empty="No keys yet."
      columns={[
        ['Name', (key) => <bdi>{key.name ?? 'Unnamed'}</bdi>],
        ['Id', (key) => <code>{key.id}</code>],
        ['Created', (key) => <Time at={key.createdAt} />],
        [
          '',
          ({ id, name }) => (
            <Form
              action="revoke-key"
              hidden={{ id }}
              submit="Revoke"
              submitLabel={`Revoke ${name ?? id}`}
              look="danger"
            />
          ),
        ],
      ]}
    />
    <Form action="create-key" submit="Create key" inline>
      <Field name="name" label="Key name" optional maxlength={100} />
    </Form>
  </Card>
);

export const Addresses = ({ addresses }: { addresses: readonly IdentityAnswer[] }) => (
  <Card
    id="addresses"
    title="Addresses"
    about="Fills from these addresses are yours, and so are orders exclusive to them."
  >
    <Table
      rows={addresses}
      empty="No addresses yet."
      columns={[
        ['Address', ({ address }) => <code>{address}</code>],
        ['Chain', ({ chain }) => chainName(chain)],
        ['Since', ({ createdAt }) => <Time at={createdAt} />],
        [
          '',
          ({ address: account }) => (
            <Form
              action="unregister"
              hidden={{ account }}
              submit="Unregister"
              submitLabel={`Unregister ${account}`}
              look="danger"
            />
          ),
        ],
      ]}
    />
    <p>
      <a class="button plain" href={`${SETTINGS}/register`}>
        Register an address
      </a>
    </p>
  </Card>
);

const DELIVERY_TONES = { delivered: 'good', pending: 'warn', abandoned: 'bad' } as const;

const Attempts = ({ attempts, result, nextAttemptAt }: DeliveryAnswer) => (
  <>
    {counted(attempts, 'attempt')}
    {result && `, last result: ${result}`}
    {nextAttemptAt && (
      <span class="detail">
        Next at <Time at={nextAttemptAt} />
      </span>
    )}
  </>
);

export function Webhook({ visit, deliveries }: { visit: SolverVisit; deliveries: Page<DeliveryAnswer> }) {
  const url = visit.account.webhook?.url;
  return (
    <Card
      id="webhook"
      title="Webhook"
      about="It hears of every pause, trial and suspension, and is warned when the next miss would pause you."
    >
      <Form action="set-webhook" submit="Save webhook" look="plain" inline>
        <Field name="url" label="URL" type="url" value={url} hint="Every save makes a new signing secret." />
      </Form>
      {url && <Form action="remove-webhook" submit="Remove webhook" look="danger" />}
      {(url || deliveries.data.length > 0) && (
        <>
          <h3>Recent deliveries</h3>
          <Table
            rows={deliveries.data}
            empty="Nothing in the last week."
            columns={[
              ['Notice', ({ type }) => <code>{type}</code>],
              ['About', ({ data }) => capitalised(whereOf(data))],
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
