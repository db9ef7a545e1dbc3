import type { Child } from 'hono/jsx';
import { writeCursor } from '../../../shared/contract/lists.ts';
import { withQuery } from '../paths.ts';
import { pathOf, type Visit } from '../route.ts';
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

/** `cursor` is that of the page shown: where the next one starts. */
export function Pager({ visit, cursor }: { visit: Visit; cursor: string | undefined }) {
  const at = (cursor?: string) => withQuery(pathOf(visit), { ...visit.query, cursor });
  if (cursor === undefined && visit.query.cursor === undefined) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {visit.query.cursor !== undefined && <a href={at()}>Newest</a>}
      {cursor !== undefined && (
        <a href={at(writeCursor(cursor))} rel="next">
          Older
        </a>
      )}
    </nav>
  );
}
