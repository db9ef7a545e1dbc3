import { chainName } from '../../../shared/contract/chain-names.ts';
import { ordersQuery, pageQuery, swapsQuery } from '../../../shared/contract/lists.ts';
import { parse } from '../../../shared/contract/parse.ts';
import { SWAP_OUTCOMES } from '../../../shared/rules/makers/swap.ts';
import { ORDER_OUTCOMES, ORDER_REASONS } from '../../../shared/rules/orders/outcome.ts';
import { listOrders, listPauses, listSwaps } from '../../../shared/usecases/records/records.ts';
import { readReliability } from '../../../shared/usecases/records/reliability.ts';
import { Field } from '../ui/form.tsx';
import { cardScreen } from '../ui/parts.tsx';
import { nothingFound, Pager } from '../ui/table.tsx';
import { type RecordVisit, type Route, readQuery, type Screen } from '../visit/route.ts';
import { ANY, choicesOf, Filters, isFiltered, withInstants } from './filters.tsx';
import { SearchForm, searchRoute } from './search.tsx';
import { OrdersTable, PausesTable, SwapsTable } from './tables.tsx';

async function ordersPage(visit: RecordVisit): Promise<Screen> {
  const { context, solverId, base } = visit;
  const query = parse(ordersQuery, withInstants(visit.query), 'query');
  const [page, { chains, segments }] = await Promise.all([
    listOrders(context, solverId, query),
    readReliability(context, solverId),
  ]);
  const known = new Set([...chains.map(({ chain }) => chain), ...(query.chain ? [query.chain] : [])]);
  const destinations = [...known].map((chain) => [chain, chainName(chain)] as const);
  const labels = new Set([...segments.map(({ segment }) => segment), ...(query.segment ? [query.segment] : [])]);
  const empty = isFiltered(visit.query) ? 'No orders match.' : 'No orders in the last 30 days.';
  return cardScreen(
    'Orders',
    <>
      <SearchForm base={base} />
      <Filters visit={visit} outcomes={ORDER_OUTCOMES}>
        <Field name="reason" label="Reason" value={query.reason} options={choicesOf(ORDER_REASONS.toSorted())} />
        <Field
          name="chain"
          label="Destination"
          value={query.chain}
          options={[ANY, ...destinations.toSorted(([, a], [, b]) => a.localeCompare(b))]}
        />
        {labels.size > 0 && (
          <Field
            name="segment"
            label="Segment"
            value={query.segment}
            options={[ANY, ...[...labels].map((name) => [name, name] as const)]}
          />
        )}
      </Filters>
      <OrdersTable base={base} rows={page.data} empty={nothingFound(visit, page.cursor, empty)} />
      <Pager visit={visit} page={page} />
    </>,
    'Newest first. An order is kept for 30 days after its last fact.',
  );
}

async function swapsPage(visit: RecordVisit): Promise<Screen> {
  const query = parse(swapsQuery, withInstants(visit.query), 'query');
  const page = await listSwaps(visit.context, visit.solverId, query);
  const empty = isFiltered(visit.query)
    ? 'No swaps match.'
    : 'No swaps in the last 30 days. Only streaming makers are offered them.';
  return cardScreen(
    'Swaps',
    <>
      <SearchForm base={visit.base} />
      <Filters visit={visit} outcomes={SWAP_OUTCOMES} />
      <SwapsTable base={visit.base} rows={page.data} empty={nothingFound(visit, page.cursor, empty)} />
      <Pager visit={visit} page={page} />
    </>,
    'Newest first. A swap is kept for 30 days after its last fact.',
  );
}

async function pausesPage(visit: RecordVisit): Promise<Screen> {
  const page = await listPauses(visit.context, visit.solverId, readQuery(visit, pageQuery));
  return cardScreen(
    'Pauses',
    <>
      <PausesTable base={visit.base} rows={page.data} empty="Never paused." />
      <Pager visit={visit} page={page} />
    </>,
    'Every pause and suspension, newest first.',
  );
}

export const listRoutes: readonly Route<RecordVisit>[] = [
  { path: '/orders', page: ordersPage },
  { path: '/swaps', page: swapsPage },
  { path: '/pauses', page: pausesPage },
  searchRoute,
];
