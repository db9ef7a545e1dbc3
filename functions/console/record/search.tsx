import * as z from 'zod';
import { parse } from '../../../shared/contract/parse.ts';
import { id } from '../../../shared/contract/scalars.ts';
import { Refusal } from '../../../shared/errors.ts';
import type { Context } from '../../../shared/usecases/context.ts';
import { readOrder, readSwap } from '../../../shared/usecases/records/records.ts';
import { Field } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { orderPath, swapPath } from '../visit/paths.ts';
import type { RecordVisit, Route, Visit } from '../visit/route.ts';

export const SearchForm = ({ base, id }: { base: string; id?: string }) => (
  <form method="get" action={`${base}/search`} class="inline search">
    <Field name="id" label="Id of an order or a swap" value={id} />
    <button type="submit" class="plain">
      Find
    </button>
  </form>
);

/** What was typed into a search, if anything. */
export const searchedFor = ({ query }: Visit): string | undefined =>
  parse(z.object({ id: id.optional() }), { id: query.id?.trim() || undefined }, 'query').id;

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
    const typed = searchedFor(visit);
    const { order, swap } = typed ? await findRecord(context, typed, solverId) : {};
    if (order) return exchange.redirect(orderPath(base, order.orderId), 303);
    if (swap) return exchange.redirect(swapPath(base, swap.swapId), 303);
    const title = typed ? 'No order or swap of this solver has this id' : 'Find an order or a swap';
    return cardScreen(
      title,
      <>
        <SearchForm base={base} id={typed} />
        <ul class="steps">
          <li>The id must be whole. A transaction's hash or a quote's id finds nothing.</li>
          <li>The venue may not have reported it yet. Records are kept for 30 days after their last fact.</li>
          <li>An order that is exclusive to an address which this solver has not registered may be nobody's.</li>
        </ul>
      </>,
    );
  },
};
