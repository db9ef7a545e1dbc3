import type { Child } from 'hono/jsx';
import { pageQuery } from '../../../shared/contract/lists.ts';
import type { PauseAnswer } from '../../../shared/contract/pause-answers.ts';
import { type Behind, listMissesBehind, listSwapsBehind } from '../../../shared/usecases/records/pause-misses.ts';
import { Card } from '../ui/parts.tsx';
import { nothingFound, Pager } from '../ui/table.tsx';
import { withQuery } from '../visit/paths.ts';
import { type RecordVisit, readQuery } from '../visit/route.ts';
import { SigningAdvice } from './maker.tsx';
import { OrdersTable, SwapsTable } from './tables.tsx';

interface Props<Miss> extends Behind<Miss> {
  visit: RecordVisit;
  pause: PauseAnswer;
  /** Such as `misses`. */
  what: string;
  /** The list of all of them. */
  href: string;
  table(props: { base: string; rows: readonly Miss[]; empty: string }): Child;
}

function Causes<Miss>({ visit, pause, what, href, table, causes, later }: Props<Miss>) {
  const { base } = visit;
  const laterMatter = pause.state !== 'voided' && later.data.length > 0;
  const gone = laterMatter
    ? `They have all been corrected or excused. It still stands because of the later ${what}, which are listed below.`
    : 'None are left: they were corrected or excused, or their records have expired.';
  const effect = laterMatter
    ? 'They do not make it longer, but they count: corrections void it only once too few are left in both lists together.'
    : '';
  return (
    <>
      <Card title={`The ${what} that caused it`} about="Any that have since been corrected or excused are left out.">
        {table({ base, rows: causes.data, empty: nothingFound(visit, causes.cursor, gone) })}
        <Pager visit={visit} page={causes} />
      </Card>
      {later.data.length > 0 && (
        <Card
          title={`Later ${what}`}
          about={`These were found after it had started. ${effect}`}
          more={later.cursor === undefined ? undefined : { href, label: `All ${what}` }}
        >
          {table({ base, rows: later.data, empty: 'None.' })}
        </Card>
      )}
    </>
  );
}

export async function causesOf(visit: RecordVisit, pause: PauseAnswer): Promise<Child> {
  if (pause.reason === 'operator') return null;
  const { context, solverId, base } = visit;
  const [name, request] = [{ solverId, id: pause.id }, readQuery(visit, pageQuery)];
  if (pause.scope !== 'maker') {
    const place = { chain: pause.chain ?? undefined, segment: pause.segment ?? undefined };
    const href = withQuery(`${base}/orders`, { outcome: 'missed', ...place });
    const behind = await listMissesBehind(context, name, request);
    return <Causes {...{ visit, pause, href, ...behind }} what="misses" table={OrdersTable} />;
  }
  const [href, behind] = [`${base}/swaps?outcome=unfilled`, await listSwapsBehind(context, name, request)];
  return (
    <>
      <SigningAdvice swaps={behind.causes.data} />
      <Causes {...{ visit, pause, href, ...behind }} what="unfilled swaps" table={SwapsTable} />
    </>
  );
}
