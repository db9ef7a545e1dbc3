import * as z from 'zod';
import { address } from '../../../shared/contract/address.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { checkRemoval, listAddresses, removeAddress } from '../../../shared/usecases/accounts/addresses.ts';
import { plural } from '../../../shared/views/words.ts';
import { Form } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card } from '../ui/parts.tsx';
import { askFirst } from '../ui/question.tsx';
import { Table } from '../ui/table.tsx';
import { REGISTER } from '../visit/paths.ts';
import { type Actions, done, readForm, type SolverVisit } from '../visit/route.ts';

const ADDRESSES_SHOWN = 200;

export async function addressesSection({ context, solverId }: SolverVisit) {
  const addresses = await listAddresses(context, solverId);
  const leftOut = addresses.length - ADDRESSES_SHOWN;
  return (
    <Card
      id="addresses"
      title="Addresses"
      about="Fills that name these addresses as the solver are yours, and so are orders exclusive to them. None can be unregistered during a pause, or while an order of yours is overdue."
    >
      <Table
        rows={addresses.slice(0, ADDRESSES_SHOWN)}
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
      {leftOut > 0 && <p class="muted">The API also lists {plural(leftOut, 'older address', 'older addresses')}.</p>}
      <p>
        <a class="button plain" href={REGISTER}>
          Register an address
        </a>
      </p>
    </Card>
  );
}

export const addressActions: Actions<SolverVisit> = {
  async unregister(visit) {
    const { account } = readForm(visit, z.object({ account: address }));
    const { address: spelled } = await checkRemoval(visit.context, visit.solverId, account);
    if (!visit.isConfirmed) {
      const body = (
        <p>
          Its later fills count as someone else's, unless the order is exclusive to it. Registering it again takes a new
          signature, and does not change the fills reported meanwhile.
        </p>
      );
      return askFirst(visit, {
        title: `Unregister ${spelled}?`,
        body,
        submit: 'Unregister address',
        anchor: 'addresses',
      });
    }
    await removeAddress(visit.context, visit.solverId, account);
    return done(visit, `The address ${spelled} is unregistered.`);
  },
};
