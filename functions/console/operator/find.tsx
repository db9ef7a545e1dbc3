import { address } from '../../../shared/contract/address.ts';
import { readAccount } from '../../../shared/usecases/accounts/accounts.ts';
import { lookUpAddress } from '../../../shared/usecases/accounts/addresses.ts';
import { searchSolvers } from '../../../shared/usecases/records/directory.ts';
import { orderScreen } from '../record/order.tsx';
import { findRecord, searchedFor, unlessUnknown } from '../record/search.tsx';
import { Field } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { Table } from '../ui/table.tsx';
import { inspectionPath, orderPath, swapPath } from '../visit/paths.ts';
import type { OperatorVisit, Route } from '../visit/route.ts';
import { AddressLink } from './address-parts.tsx';
import { SolverLink } from './parts.tsx';
import { addressPath, FIND } from './paths.ts';

const MOST_MATCHES = 50;

export const FindForm = ({ id }: { id?: string }) => (
  <form method="get" action={FIND} class="inline find">
    <Field name="id" label="Solver, address, order or swap" value={id} />
    <button type="submit" class="plain">
      Find
    </button>
  </form>
);

export const findRoute: Route<OperatorVisit> = {
  path: '/find',
  async page(visit) {
    const { context, exchange } = visit;
    const id = searchedFor(visit);
    if (id === undefined) return cardScreen('Find', <FindForm />);
    const typed = visit.query.id?.trim() ?? id;
    const asAddress = address.safeParse(typed).data;
    const [{ order, swap }, account, known] = await Promise.all([
      findRecord(context, id),
      readAccount(context, id).catch(unlessUnknown),
      asAddress && lookUpAddress(context, asAddress),
    ]);
    if (order?.solverId) return exchange.redirect(orderPath(inspectionPath(order.solverId), order.orderId), 303);
    if (order) return orderScreen(order, visit.now);
    if (swap) return exchange.redirect(swapPath(inspectionPath(swap.solverId), swap.swapId), 303);
    if (account) return exchange.redirect(inspectionPath(id), 303);
    if (known?.registered || known?.unowned) return exchange.redirect(addressPath(typed), 303);

    const { data, cursor } = await searchSolvers(context, typed, MOST_MATCHES);
    const found = (
      <>
        <FindForm id={typed} />
        <Table
          rows={data}
          empty="No solver's id, name or email has this in it. If it is an order's or a swap's id, it is not whole, or the record has expired: that happens 30 days after the last fact."
          columns={[
            ['Solver', SolverLink],
            ['Id', ({ solverId }) => <code>{solverId}</code>],
            ['Email', ({ email }) => email],
          ]}
        />
        {cursor !== undefined && <p class="muted">More solvers may match. Type more, or the whole id.</p>}
        {asAddress && (
          <p>
            If <AddressLink address={typed} /> is an address, nobody has registered it.
          </p>
        )}
      </>
    );
    return cardScreen(data.length > 0 ? 'Solvers that match' : 'Nothing found', found);
  },
};
