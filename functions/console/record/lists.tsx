import type { PropsWithChildren } from 'hono/jsx';
import { chainName } from '../../../shared/contract/chain-names.ts';
import { ordersQuery, pageQuery, swapsQuery } from '../../../shared/contract/lists.ts';
import { ORDER_OUTCOMES } from '../../../shared/rules/outcome.ts';
import { SWAP_OUTCOMES } from '../../../shared/rules/swap.ts';
import { listOrders, listPauses, listSwaps } from '../../../shared/usecases/history.ts';
import { readReliability } from '../../../shared/usecases/reliability.ts';
import { type RecordVisit, type Route, readQuery, type Screen } from '../route.ts';
import { Field } from '../ui/form.tsx';
import { capitalised } from '../ui/format.tsx';
import { Heading } from '../ui/parts.tsx';
import { Pager } from '../ui/table.tsx';
import { OrdersTable, PausesTable, SwapsTable } from './tables.tsx';

const ANY = ['', 'Any'] as const;

const Filters = (props: PropsWithChildren<{ outcomes: readonly string[]; outcome?: string }>) => (
  <form method="get" class="inline filters">
    <Field
      name="outcome"
      label="Outcome"
      value={props.outcome}
      options={[ANY, ...props.outcomes.map((outcome) => [outcome, capitalised(outcome)] as const)]}
    />
    {props.children}
    <button type="submit" class="plain">
      Filter
    </button>
  </form>
);

/** A filter that matches little can give an empty page that is not the last. */
export const nothingFound = (cursor: string | undefined, otherwise: string) =>
  cursor === undefined ? otherwise : 'None in this stretch of time. There may be older ones.';

async function ordersPage(visit: RecordVisit): Promise<Screen> {
  const { context, solverId, base } = visit;
  const query = readQuery(visit, ordersQuery);
  const [page, { chains }] = await Promise.all([
    listOrders(context, solverId, query),
    readReliability(context, solverId),
  ]);
  const known = new Set([...chains.map(({ chain }) => chain), ...(query.chain ? [query.chain] : [])]);
  const empty = query.outcome || query.chain ? 'No orders match.' : 'No orders in the last 30 days.';
  const body = (
    <>
      <Heading title="Orders">Newest first. An order is kept for 30 days after its last fact.</Heading>
      <div class="card">
        <Filters outcomes={ORDER_OUTCOMES} outcome={query.outcome}>
          <Field
            name="chain"
            label="Destination"
            value={query.chain}
            options={[ANY, ...[...known].map((chain) => [chain, chainName(chain)] as const)]}
          />
        </Filters>
        <OrdersTable base={base} rows={page.data} empty={nothingFound(page.cursor, empty)} />
        <Pager visit={visit} cursor={page.cursor} />
      </div>
    </>
  );
  return { title: 'Orders', body };
}

async function swapsPage(visit: RecordVisit): Promise<Screen> {
  const query = readQuery(visit, swapsQuery);
  const page = await listSwaps(visit.context, visit.solverId, query);
  const empty = query.outcome
    ? 'No swaps match.'
    : 'No swaps in the last 30 days. Only streaming makers are offered them.';
  const body = (
    <>
      <Heading title="Swaps">Newest first. A swap is kept for 30 days after its last fact.</Heading>
      <div class="card">
        <Filters outcomes={SWAP_OUTCOMES} outcome={query.outcome} />
        <SwapsTable base={visit.base} rows={page.data} empty={nothingFound(page.cursor, empty)} />
        <Pager visit={visit} cursor={page.cursor} />
      </div>
    </>
  );
  return { title: 'Swaps', body };
}

async function pausesPage(visit: RecordVisit): Promise<Screen> {
  const page = await listPauses(visit.context, visit.solverId, readQuery(visit, pageQuery));
  const body = (
    <>
      <Heading title="Pauses">Every pause and suspension, newest first.</Heading>
      <div class="card">
        <PausesTable base={visit.base} rows={page.data} empty="Never paused." />
        <Pager visit={visit} cursor={page.cursor} />
      </div>
    </>
  );
  return { title: 'Pauses', body };
}

export const listRoutes: readonly Route<RecordVisit>[] = [
  { path: '/orders', page: ordersPage },
  { path: '/swaps', page: swapsPage },
  { path: '/pauses', page: pausesPage },
];
