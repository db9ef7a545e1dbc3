import { Refusal } from '../../../shared/errors.ts';
import { readAccount } from '../../../shared/usecases/accounts.ts';
import { readOrder, readSwap } from '../../../shared/usecases/history.ts';
import { inspectionPath, OPERATOR, orderPath, swapPath, withQuery } from '../paths.ts';
import { orderScreen, subjectOf } from '../record/order.tsx';
import type { OperatorVisit, Route } from '../route.ts';
import { Field } from '../ui/form.tsx';
import { Heading } from '../ui/parts.tsx';

const FIND = `${OPERATOR}/find`;

export const findPath = (id: string) => withQuery(FIND, { id });

export const FindForm = ({ id }: { id?: string }) => (
  <form method="get" action={FIND} class="inline">
    <Field name="id" label="Id of an order, a swap or a solver" value={id} />
    <button type="submit" class="plain">
      Find
    </button>
  </form>
);

function unlessUnknown(error: unknown): undefined {
  if (!(error instanceof Refusal) || error.status !== 404) throw error;
}

export const findRoute: Route<OperatorVisit> = {
  path: '/find',
  async page(visit) {
    const { context, exchange, query } = visit;
    const id = subjectOf({ ...visit, query: { id: query.id?.trim() } });
    const [order, swap, account] = await Promise.all([
      readOrder(context, id).catch(unlessUnknown),
      readSwap(context, id).catch(unlessUnknown),
      readAccount(context, id).catch(unlessUnknown),
    ]);
    if (order?.solverId) return exchange.redirect(orderPath(inspectionPath(order.solverId), id), 303);
    if (order) return orderScreen(order, visit.now);
    if (swap) return exchange.redirect(swapPath(inspectionPath(swap.solverId), id), 303);
    if (account) return exchange.redirect(inspectionPath(id), 303);
    const body = (
      <>
        <Heading title="Nothing has this id">Orders and swaps are kept for 30 days after their last fact.</Heading>
        <div class="card">
          <FindForm id={query.id} />
        </div>
      </>
    );
    return { title: 'Nothing has this id', body };
  },
};
