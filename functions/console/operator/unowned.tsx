import * as z from 'zod';
import { address } from '../../../shared/contract/address.ts';
import { chain } from '../../../shared/contract/chain.ts';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { solverId } from '../../../shared/contract/scalars.ts';
import { readAccount } from '../../../shared/usecases/accounts.ts';
import { addAddress, listUnowned } from '../../../shared/usecases/addresses.ts';
import { done, type OperatorVisit, type Route, readForm, readQuery } from '../route.ts';
import { Field, Form, NoteField } from '../ui/form.tsx';
import { Time } from '../ui/format.tsx';
import { Card, Heading, ShortId } from '../ui/parts.tsx';
import { Pager, Table } from '../ui/table.tsx';
import { findPath } from './find.tsx';
import { reasonOf } from './reason.ts';

const assignment = z.object({ account: address, chain, solverId });

export const unownedRoute: Route<OperatorVisit> = {
  path: '/addresses',
  async page(visit) {
    const { data, cursor } = await listUnowned(visit.context, readQuery(visit, pageQuery));
    const body = (
      <>
        <Heading title="Unowned addresses">
          Orders were exclusive to these addresses, and no solver has registered them.
        </Heading>
        <div class="card">
          <Table
            rows={data}
            empty="Every exclusive address of the last 30 days belongs to a solver."
            columns={[
              ['Address', ({ address }) => <code>{address}</code>],
              [
                'Chain',
                ({ chain }) => (
                  <>
                    {chainName(chain)} <code class="detail">{chain}</code>
                  </>
                ),
              ],
              ['Last seen', ({ seenAt }) => <Time at={seenAt} />],
              [
                'In order',
                ({ orderId }) => (
                  <a href={findPath(orderId)}>
                    <ShortId id={orderId} />
                  </a>
                ),
              ],
            ]}
          />
          <Pager visit={visit} cursor={cursor} />
        </div>
        <Card
          title="Give an address to a solver"
          about="For a solver that cannot sign. Orders already opened keep their owner."
        >
          <Form action="assign" submit="Register address">
            <Field name="account" label="Address" />
            <div class="row">
              <Field name="chain" label="Chain" hint="An id such as 42161." />
              <Field name="solverId" label="Solver" hint="Its id." />
            </div>
            <NoteField />
          </Form>
        </Card>
      </>
    );
    return { title: 'Unowned addresses', body };
  },
  actions: {
    async assign(visit) {
      const { solverId, ...claim } = readForm(visit, assignment);
      // A misspelt id would make a new solver, and give the address to that.
      await readAccount(visit.context, solverId);
      await addAddress(visit.context, solverId, claim, reasonOf(visit));
      return done(visit, 'address-added');
    },
  },
};
