import * as z from 'zod';
import { label, line } from '../../../shared/contract/scalars.ts';
import { iso } from '../../../shared/contract/time.ts';
import { listKeys, revokeKey } from '../../../shared/usecases/access/keys.ts';
import { createOwnKey, MOST_OWN_KEYS, readOwnKey } from '../../../shared/usecases/access/settings.ts';
import { Field, Form } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Copyable } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Table } from '../ui/table.tsx';
import { type Actions, done, readForm, type SolverVisit } from '../visit/route.ts';
import { secretScreen } from './secret.tsx';

/** An operator can give a solver more keys than it may make itself. */
const KEYS_SHOWN = 200;

export async function keysSection({ context, solverId }: SolverVisit) {
  const { data } = await listKeys(context, { limit: KEYS_SHOWN }, solverId);
  return (
    <Card
      id="keys"
      title="API keys"
      about={`A key reads this solver's record, and manages its addresses and webhook. You can have ${MOST_OWN_KEYS}.`}
    >
      <Table
        rows={data}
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
}

export const keyActions: Actions<SolverVisit> = {
  async 'create-key'(visit) {
    const { name } = readForm(visit, z.object({ name: line(100).optional() }));
    const key = await createOwnKey(visit.context, visit.solverId, name);
    const example = `curl ${visit.context.site.url}/api/v1/solver/reliability -H "x-api-key: $SOLVER_API_KEY"`;
    const use = (
      <>
        <p>
          Send it in the <code>x-api-key</code> header:
        </p>
        <Copyable>{example}</Copyable>
      </>
    );
    return secretScreen('Your new API key', key, use, 'keys');
  },
  async 'revoke-key'(visit) {
    const { context, solverId } = visit;
    const { id, name, createdAt } = await readOwnKey(context, solverId, readForm(visit, z.object({ id: label })).id);
    const called = name ? `“${name}”` : id;
    if (!visit.isConfirmed) {
      const body = (
        <p>
          Its id is <code>{id}</code>, and it was created at <Time at={iso(createdAt)} />. Whatever uses it stops
          working within 30 seconds. This cannot be undone.
        </p>
      );
      return askFirst(visit, { title: `Revoke the key ${called}?`, body, submit: 'Revoke key', anchor: 'keys' });
    }
    await revokeKey(context, id, { solverId });
    return done(visit, `The key ${called} is revoked. It stops working within 30 seconds.`);
  },
};
