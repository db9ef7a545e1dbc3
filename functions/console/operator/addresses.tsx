import { chainName } from '../../../shared/contract/chain-names.ts';
import { pageQuery } from '../../../shared/contract/lists.ts';
import { listLatestAddresses, listUnowned } from '../../../shared/usecases/accounts/addresses.ts';
import { readNames } from '../../../shared/usecases/records/directory.ts';
import { Time } from '../ui/format.tsx';
import { Card, Heading } from '../ui/parts.tsx';
import { nothingFound, Pager, Table } from '../ui/table.tsx';
import { type OperatorVisit, type Route, readQuery } from '../visit/route.ts';
import { AssignCard, assign } from './address.tsx';
import { AddressLink, Clue, OrderSeenIn } from './address-parts.tsx';
import { SolverLink } from './parts.tsx';

const LATEST_SHOWN = 10;

export const addressesRoute: Route<OperatorVisit> = {
  path: '/addresses',
  async page(visit) {
    const { context } = visit;
    const [unowned, latest] = await Promise.all([
      listUnowned(context, readQuery(visit, pageQuery)),
      listLatestAddresses(context, LATEST_SHOWN),
    ]);
    const names = await readNames(context, latest);
    const body = (
      <>
        <Heading title="Addresses">Open an address to give it to a solver, or to take it from one.</Heading>
        <Card
          title="Not registered"
          about="In the last 30 days, while nobody had registered them, these were named as exclusive or filled a solver's order. A solver's fill from one may count as someone else's."
        >
          <Table
            rows={unowned.data}
            empty={nothingFound(
              visit,
              unowned.cursor,
              'None. An address that is given up is listed when it is next seen.',
            )}
            columns={[
              ['Address', AddressLink],
              ['Seen with', Clue],
              ['Chain', ({ chain }) => chainName(chain)],
              ['Last seen', ({ seenAt }) => <Time at={seenAt} />],
              ['In order', OrderSeenIn],
            ]}
          />
          <Pager visit={visit} page={unowned} />
        </Card>
        <Card title="Registered lately" about="For any other, use Find on the Overview.">
          <Table
            rows={latest}
            empty="None."
            columns={[
              ['Address', AddressLink],
              ['Solver', ({ solverId }) => <SolverLink solverId={solverId} name={names.get(solverId)} />],
              ['Since', ({ createdAt }) => <Time at={createdAt} />],
            ]}
          />
        </Card>
        <AssignCard />
      </>
    );
    return { title: 'Addresses', body };
  },
  actions: { assign },
};
