import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import * as z from 'zod';
import { event as eventSchema } from '../../shared/contract/events.ts';
import { optional, parse } from '../../shared/contract/parse.ts';
import { solverId } from '../../shared/contract/scalars.ts';
import { NO_OFFSET } from '../../shared/contract/time.ts';
import { Refusal } from '../../shared/errors.ts';
import { isNotUtf8, NOT_UTF_8 } from '../../shared/json-file.ts';
import type { Event } from '../../shared/rules/facts.ts';
import { fileFailure } from '../terminal/output.ts';
import type { ProgressLine } from '../terminal/progress.ts';
import { readJsonLines } from './json-lines.ts';
import { readTable } from './table.ts';

/** What a service knew beside an event. The API ignores these fields, so every line of a history is still an event. */
const annotations = z.object({
  /** The solver that the event's exclusive address, or its filler, belonged to. */
  registeredTo: optional(solverId),
  /** On a fill: the filler was not the solver's own, whatever the history may suggest. */
  rival: optional(z.boolean()),
  /** On an opening or an offer: it is no miss. A blackout's excuse holds only under a policy that has blackouts. */
  excused: optional(z.union([z.boolean(), z.literal('blackout')], 'must be true, false or "blackout"')),
  /** On a fill: it was answered `conflict`, so it must come after the facts that stood, whatever its date. */
  refused: optional(z.boolean()),
});
export type Annotations = z.output<typeof annotations>;

const ANNOTATIONS = Object.keys(annotations.shape);

export interface Line {
  number: number;
  event: Event;
  annotations?: Annotations;
}

export interface HistoryFile {
  /** `-` is standard input. */
  path: string;
  /** Its times that have no offset are in UTC. */
  utc?: boolean;
}

/** What the reader of a format reports to. */
export interface Reading {
  utc: boolean;
  /** The fields or columns that play no part. */
  ignored: Set<string>;
  /** Takes one line's events, as the API would be sent them. A `Refusal` from `eventsOf` makes it a bad line. */
  line(number: number, eventsOf: () => object[]): void;
}

/** The same schema with the same messages, at about twice the speed. */
const compiledEvent = z.compile(eventSchema);

const CHUNK = 100_000;
const MOST_BAD_LINES = 20;
const MOST_IGNORED = 200;
const FORMATS = 'A history is JSON Lines in UTF-8 with one whole event on each line, or CSV with a row for each order.';

/** Hands each event of a file to `take`, and returns the names that it ignored. A file with any bad line is refused. */
export async function readHistory(
  { path, utc = false }: HistoryFile,
  progress: ProgressLine,
  take: (line: Line, json: object) => void,
): Promise<string[]> {
  const name = path === '-' ? 'standard input' : path;
  const complaints: string[] = [];
  const ignored = new Set<string>();
  let [events, badLines] = [0, 0];
  const line: Reading['line'] = (number, eventsOf) => {
    try {
      for (const json of eventsOf()) {
        take(lineOf(json, number, ignored), json);
        if (++events % 1000 === 0) progress.at('Reading events', events);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      complaints.push(...error.messages.map((message) => `${name}, line ${number}: ${message}`));
      // Every other line would say the same.
      if (!utc && error.message.includes(NO_OFFSET))
        throw new Refusal(400, [...complaints, 'If the times with no offset are in UTC, give --utc.']);
      if (++badLines < MOST_BAD_LINES) return;
      throw new Refusal(400, [...complaints, `Stopped after ${MOST_BAD_LINES} bad lines. ${FORMATS}`]);
    }
  };
  try {
    const bytes = await unzipped(path === '-' ? process.stdin : createReadStream(path, { highWaterMark: CHUNK }));
    const head = (await peek(bytes)).toString();
    if (head.startsWith('PK\x03\x04')) throw new Refusal(400, `${name} is a workbook or a zip file. Save it as CSV.`);
    // Only spaces or a byte order mark can stand before the first brace.
    const isJson = /^[^!-~]*[{[]/.test(head) || (/\.(jsonl?|ndjson)$/i.test(path) && head.includes('{'));
    if (head) await (isJson ? readJsonLines : readTable)(bytes, { utc, ignored, line }, head);
  } catch (error) {
    if (isNotUtf8(error)) throw new Refusal(400, `${name} ${NOT_UTF_8}`);
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith('Z_')) throw new Refusal(400, `${name} cannot be unzipped: ${message}`);
    fileFailure(name, 'read')(error);
  }
  if (events === 0) complaints.push(badLines > 0 ? FORMATS : `${name} holds no events. ${FORMATS}`);
  if (complaints.length > 0) throw new Refusal(400, complaints);
  return [...ignored];
}

export const ignoredInWords = (names: readonly string[]): string =>
  `These fields or columns were ignored: ${names.join(', ')}.`;

/** The first bytes of a stream, which stay in it. */
async function peek(stream: Readable): Promise<Buffer> {
  if (!stream.readableEnded) await Promise.race([once(stream, 'readable'), once(stream, 'end')]);
  const head: Buffer = stream.read() ?? Buffer.alloc(0);
  stream.unshift(head);
  return head;
}

async function unzipped(stream: Readable): Promise<Readable> {
  // No text begins with gzip's first byte. A failure reaches whoever reads the pipeline's last stream.
  return (await peek(stream))[0] === 0x1f ? pipeline(stream, createGunzip({ chunkSize: CHUNK }), () => {}) : stream;
}

function lineOf(json: object, number: number, ignored: Set<string>): Line {
  const event = parse(compiledEvent, json, 'event');
  noteIgnored(json, event, '', ignored);
  return {
    number,
    event,
    annotations: ANNOTATIONS.some((field) => field in json) ? parse(annotations, json) : undefined,
  };
}

/** A transaction is read, though only its hash is kept. */
const READ_BESIDE = new Set([...ANNOTATIONS, 'transaction']);

/** A misspelt field changes what an event means without making it wrong, so whatever parsing dropped is named. */
function noteIgnored(json: object, parsed: object, prefix: string, ignored: Set<string>): void {
  for (const field in json) {
    const given = json[field as never];
    if (given == null) continue;
    const kept = typeof given === 'object' && parsed[field as never];
    if (kept) noteIgnored(given, kept, Array.isArray(json) ? prefix : `${prefix}${field}.`, ignored);
    else if (!(field in parsed) && !READ_BESIDE.has(prefix + field) && ignored.size < MOST_IGNORED)
      ignored.add(prefix + field.slice(0, 64));
  }
}
