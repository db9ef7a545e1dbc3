import type { Child } from 'hono/jsx';
import { writeCursor } from '../../../shared/contract/lists.ts';
import type { Page } from '../../../shared/store/page.ts';
import { instantOf } from '../../../shared/store/queues.ts';
import { plural, timeInWords } from '../../../shared/views/words.ts';
import { withAnchor, withQuery } from '../visit/paths.ts';
import { pathOf, type Visit } from '../visit/route.ts';
import { Empty } from './parts.tsx';

export type Column<Row> = readonly [heading: string, cell: (row: Row) => Child];

interface TableProps<Row> {
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  empty: string;
}

/** On a phone each row becomes a block, and each cell shows its own heading. */
export function Table<Row>({ rows, columns, empty }: TableProps<Row>) {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <table class="stacking">
      <thead>
        <tr>{columns.map(([heading]) => (heading ? <th scope="col">{heading}</th> : <td />))}</tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {columns.map(([heading, cell]) => (
              <td data-label={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What an empty page says. A filter stops searching at some point, so its page may be neither the first nor the last. */
export function nothingFound({ query }: Visit, cursor: string | undefined, atAll: string): string {
  if (cursor !== undefined) return `None as far back as ${timeInWords(instantOf(cursor))}. There may be older ones.`;
  return query.cursor === undefined ? atAll : 'There are no older ones.';
}

interface PagerProps {
  visit: Visit;
  page: Omit<Page<unknown>, 'data'>;
  /** The id of the list's card, if that is not at the top of its page. */
  anchor?: string;
}

export function Pager({ visit, page: { cursor, damaged }, anchor }: PagerProps) {
  const at = (cursor?: string) => withAnchor(withQuery(pathOf(visit), { ...visit.query, cursor }), anchor);
  const isFirst = visit.query.cursor === undefined;
  return (
    <>
      {damaged && <p class="note warn">Left out: {plural(damaged.length, 'record')} that cannot be read.</p>}
      {(cursor !== undefined || !isFirst) && (
        <nav class="pager" aria-label="Pages">
          {!isFirst && <a href={at()}>Newest</a>}
          {cursor !== undefined && (
            <a href={at(writeCursor(cursor))} rel="next">
              Older
            </a>
          )}
        </nav>
      )}
    </>
  );
}
