import stringWidth from 'string-width';
import { grouped, timeInWords } from '../../shared/views/words.ts';
import { printable } from './printable.ts';

type Cell = string | number | null | undefined;

/** Each column's heading, and the function that gives its cell in a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

export const when = (time: string | null | undefined): string | undefined =>
  time ? timeInWords(Date.parse(time)) : undefined;

function layOut(rows: Cell[][], aligns: ('left' | 'right')[] = []): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) =>
    row.map((cell, i) => {
      const text = typeof cell === 'number' ? grouped(cell) : printable(cell || '-');
      const width = stringWidth(text);
      widths[i] = Math.max(widths[i] ?? 0, width);
      return { text, width };
    }),
  );
  return measured.map((row) =>
    row
      .map(({ text, width }, i) => {
        const padding = ' '.repeat((widths[i] ?? 0) - width);
        return aligns[i] === 'right' ? padding + text : text + padding;
      })
      .join('  ')
      .trimEnd(),
  );
}

/** Columns of numbers are aligned to the right. */
export function table<Row>(rows: readonly Row[], columns: Columns<Row>, ifEmpty = 'None.'): string[] {
  if (rows.length === 0) return [ifEmpty];
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const cells = rows.map((row) => Object.values(columns).map((cellOf) => cellOf(row)));
  const aligns = headings.map((_, i) => (cells.some((row) => typeof row[i] === 'number') ? 'right' : 'left'));
  return layOut([headings, ...cells], aligns);
}

/** One thing's fields, a line each, without those that it lacks. */
export const fields = (values: Record<string, Cell>): string[] =>
  layOut(Object.entries(values).filter(([, value]) => value != null));
