import type { Child } from 'hono/jsx';
import { pageQuery } from '../../../shared/contract/lists.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { listMissesBehind } from '../../../shared/usecases/records/pause-misses.ts';
import { listSwaps } from '../../../shared/usecases/records/records.ts';
import { Card } from '../ui/parts.tsx';
import { nothingFound, Pager } from '../ui/table.tsx';
import { withQuery } from '../visit/paths.ts';
import { type RecordVisit, readQuery } from '../visit/route.ts';
import { OrdersTable, SwapsTable } from './tables.tsx';

const GONE = 'None are left: they were corrected or excused, or their records have expired.';

async function swapsBehind(visit: RecordVisit, { evidence }: PauseAnswer): Promise<Child> {
  const span = { ...readQuery(visit, pageQuery), from: Date.parse(evidence.from), to: Date.parse(evidence.to) };
  const { data, cursor, damaged } = await listSwaps(visit.context, visit.solverId, { ...span, outcome: 'unfilled' });
  return (
    <Card title="The swaps behind it" about="Unfilled swaps offered in the span that was counted, as they stand now.">
      <SwapsTable base={visit.base} rows={data} empty={nothingFound(visit, cursor, GONE)} />
      <Pager visit={visit} cursor={cursor} damaged={damaged} />
    </Card>
  );
}

async function ordersBehind(visit: RecordVisit, { id, chain }: PauseAnswer): Promise<Child> {
  const { context, solverId, base } = visit;
  const { causes, later } = await listMissesBehind(context, { solverId, id }, readQuery(visit, pageQuery));
  const allMisses = withQuery(`${base}/orders`, { outcome: 'missed', chain: chain ?? undefined });
  return (
    <>
      <Card title="The misses that caused it" about="Any that have since been corrected or excused are left out.">
        <OrdersTable base={base} rows={causes.data} empty={nothingFound(visit, causes.cursor, GONE)} />
        <Pager visit={visit} cursor={causes.cursor} damaged={causes.damaged} />
      </Card>
      {later.data.length > 0 && (
        <Card
          title="Missed afterwards"
          about="These were still pending when it started. They did not cause it, and do not make it longer."
          more={later.cursor === undefined ? undefined : { href: allMisses, label: 'All misses' }}
        >
          <OrdersTable base={base} rows={later.data} empty="None." />
        </Card>
      )}
    </>
  );
}

export async function causesOf(visit: RecordVisit, pause: PauseAnswer): Promise<Child> {
  switch (pause.reason) {
    case 'operator':
      return null;
    case 'fill_rate':
      return swapsBehind(visit, pause);
    case 'recent_misses':
    case 'misses_in_a_row':
    case 'trial_failed':
      return ordersBehind(visit, pause);
  }
}
