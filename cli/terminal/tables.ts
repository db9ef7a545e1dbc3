import Table from 'cli-table3';
import { timeInWords } from '../../shared/views/words.ts';
import { printable } from './printable.ts';

type Cell = string | number | null | undefined;

/** Headings, each with the way to its cell. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

const grouped = new Intl.NumberFormat('en-US');
export const number = (value: number): string => grouped.format(value);

export const when = (time: string | null | undefined): string | undefined =>
  time ? timeInWords(Date.parse(time)) : undefined;

const EDGES = ['top', 'bottom', 'left', 'right', 'mid'];
const NO_BORDERS = Object.fromEntries(
  EDGES.flatMap((a) => [a, ...EDGES.map((b) => `${a}-${b}`)]).map((part) => [part, '']),
);

function layOut(rows: Cell[][], colAligns: ('left' | 'right')[] = []): string[] {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 };
  const laidOut = new Table({ chars: { ...NO_BORDERS, middle: '  ' }, style, colAligns });
  for (const row of rows) {
    laidOut.push(row.map((cell) => (typeof cell === 'number' ? number(cell) : printable(cell || '-'))));
  }
  return laidOut
    .toString()
    .split('\n')
    .map((line) => line.trimEnd());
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
