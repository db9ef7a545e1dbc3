import { Refusal } from '../../../shared/errors.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { readOrder, readSwap } from '../../../shared/usecases/records/records.ts';
import { Field } from '../ui/form.tsx';
import { Heading } from '../ui/parts.tsx';
import { orderPath, swapPath } from '../visit/paths.ts';
import type { RecordVisit, Route } from '../visit/route.ts';
import { subjectOf } from './order.tsx';

export const SearchForm = ({ base, id }: { base: string; id?: string }) => (
  <form method="get" action={`${base}/search`} class="inline search">
    <Field name="id" label="Id of an order or a swap" value={id} maxlength={140} />
    <button type="submit" class="plain">
      Find
    </button>
  </form>
);

export function unlessUnknown(error: unknown): undefined {
  if (!(error instanceof Refusal) || error.status !== 404) throw error;
}

/** Many loggers print a hash without its `0x`. */
const spellingsOf = (id: string) => (/^[0-9a-f]{64}$/i.test(id) ? [id, `0x${id.toLowerCase()}`] : [id]);

/** The order or else the swap that has this id. With `solverId`, only one of that solver's. */
export async function findRecord(context: Context, typed: string, solverId?: string) {
  for (const id of spellingsOf(typed)) {
    const [order, swap] = await Promise.all([
      readOrder(context, id, solverId).catch(unlessUnknown),
      readSwap(context, id, solverId).catch(unlessUnknown),
    ]);
    if (order || swap) return { order, swap };
  }
  return {};
}

export const searchRoute: Route<RecordVisit> = {
  path: '/search',
  async page(visit) {
    const { context, exchange, solverId, base } = visit;
    const typed = subjectOf({ ...visit, query: { id: visit.query.id?.trim() } });
    const { order, swap } = await findRecord(context, typed, solverId);
    if (order) return exchange.redirect(orderPath(base, order.orderId), 303);
    if (swap) return exchange.redirect(swapPath(base, swap.swapId), 303);
    const title = 'No order or swap of this solver has this id';
    const body = (
      <>
        <Heading title={title} />
        <div class="card">
          <SearchForm base={base} id={typed} />
          <ul class="steps">
            <li>The id must be whole. A transaction's hash or a quote's id finds nothing.</li>
            <li>The venue may not have reported it yet. Records are kept for 30 days after their last fact.</li>
            <li>An order that is exclusive to an address which this solver has not registered may be nobody's.</li>
          </ul>
        </div>
      </>
    );
    return { title, body };
  },
};
