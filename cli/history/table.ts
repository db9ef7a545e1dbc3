import { pipeline, type Readable } from 'node:stream';
import { CsvError, parse as csvParser, type Info } from 'csv-parse';
import { Refusal } from '../../shared/errors.ts';
import { plural, someOf } from '../../shared/views/words.ts';
import type { Reading } from './read.ts';
import { COLUMNS, type Column, eventsOfRow, missingColumns } from './rows.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const LONGEST_ROW = 1_000_000;
/** More than a spreadsheet has. */
const MOST_COLUMNS = 20_000;
/** A title and an export's details may stand above the header. */
const MOST_TITLE_LINES = 20;

const plain = (header: string) => header.toLowerCase().replace(/[\s_]/g, '');
const columnNamed = (header: string) => COLUMNS.find((column) => plain(column) === plain(header));

/** Reads CSV with a row for each order. `head` is how it begins. */
export async function readTable(bytes: Readable, reading: Reading, head: string): Promise<void> {
  let first: string[] | undefined;
  let columns: (Column | undefined)[] | undefined;
  try {
    for await (const { record, info } of rowsOf(bytes, head)) {
      if (record.length === MOST_COLUMNS) throw new Refusal(400, `The row on line ${info.lines} has too many cells.`);
      first ??= record;
      if (columns) readRow(record, columns, info.lines, reading);
      else if (record.filter(columnNamed).length > 1) columns = readHeader(record, reading);
      else if (info.lines > MOST_TITLE_LINES) break;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE')
      throw new Refusal(400, `The row on line ${error.lines} is longer than 1 MB.`);
    throw new Refusal(400, `The table is not well-formed CSV. ${error.message.slice(0, 200)}`);
  }
  if (first && !columns) readHeader(first, reading);
}

function rowsOf(bytes: Readable, head: string): AsyncIterable<{ record: string[]; info: Info }> {
  const header = (/^.*order[ _]*id.*/im.exec(head) ?? /^.*[,;\t|].*/m.exec(head))?.[0] ?? '';
  const count = (separator: string) => header.split(separator).length;
  const parser = csvParser({
    bom: true,
    delimiter: SEPARATORS.toSorted((a, b) => count(b) - count(a))[0],
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    max_record_size: LONGEST_ROW,
    // Separators do not count towards that size, so any further ones are taken as the last cell's text.
    ignore_last_delimiters: MOST_COLUMNS,
    info: true,
  });
  // A failure reaches whoever reads the pipeline's last stream.
  return pipeline(bytes, parser, () => {});
}

function readHeader(headers: string[], { ignored }: Reading): (Column | undefined)[] {
  const columns = headers.map(columnNamed);
  const names = headers.map((header) => header.slice(0, 64));
  const twice = columns.filter((column, index) => column && columns.indexOf(column) < index);
  const faults = [
    ...missingColumns(columns).map((column) => `The table has no column ${column}.`),
    ...[...new Set(twice)].map((column) => `The table has the column ${column} more than once.`),
  ];
  if (faults.length > 0) throw new Refusal(400, [...faults, `Its headers are: ${someOf(names, 100)}`]);
  for (const name of names) if (name && !columnNamed(name)) ignored.add(name);
  return columns;
}

function readRow(cells: string[], columns: (Column | undefined)[], number: number, reading: Reading): void {
  reading.line(number, () => {
    // A row that was cut short would lose its fill, and be a miss.
    if (cells.length < columns.length || cells.slice(columns.length).some(Boolean))
      throw new Refusal(400, `has ${plural(cells.length, 'cell')}, where the header has ${columns.length}`);
    return eventsOfRow((column) => cells[columns.indexOf(column)] ?? '', reading.utc);
  });
}
