import { createReadStream } from 'node:fs';
import * as z from 'zod';
import { event as eventSchema } from '../../shared/contract/events.ts';
import { optional, parse } from '../../shared/contract/parse.ts';
import { solverId } from '../../shared/contract/scalars.ts';
import { Refusal } from '../../shared/errors.ts';
import { isNotUtf8, NOT_UTF_8, utf8 } from '../../shared/json-file.ts';
import type { Event } from '../../shared/rules/facts.ts';
import { fileFailure } from '../terminal/output.ts';
import type { ProgressLine } from '../terminal/progress.ts';

/** What a service knew beside an event. The API ignores these fields, so every line of a history is still an event. */
const annotations = z.object({
  /** The solver that the event's exclusive address, or its filler, belonged to. */
  registeredTo: optional(solverId),
  /** On an opening or an offer: an operator or an incident excused it. */
  excused: optional(z.boolean()),
  /** On a fill: it was answered `conflict`, so it must come after the facts that stood, whatever its date. */
  refused: optional(z.boolean()),
});
export type Annotations = z.output<typeof annotations>;

export interface Line extends Annotations {
  number: number;
  event: Event;
}

/** The same schema with the same messages, at about twice the speed. */
const compiledEvent = z.compile(eventSchema);

/** No request could carry a longer one. */
const LONGEST_LINE = 1_000_000;
const MOST_BAD_LINES = 20;
const FORMAT = 'A history is JSON Lines in UTF-8: one whole event on each line.';

/** Hands each event of a file, or of standard input for `-`, to `take`. A file with any bad line is refused. */
export async function readHistory(
  path: string,
  progress: ProgressLine,
  take: (line: Line, text: string) => void,
): Promise<void> {
  const name = path === '-' ? 'standard input' : path;
  const complaints: string[] = [];
  let [number, events, badLines] = [0, 0, 0];
  try {
    for await (const texts of linesOf(path === '-' ? process.stdin : createReadStream(path))) {
      for (const untrimmed of texts) {
        number++;
        // This also drops the byte order marks of files that were joined together.
        const text = untrimmed.trim();
        if (text === '' || badLines === MOST_BAD_LINES) continue;
        try {
          take(readLine(text, number), text);
          events++;
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          complaints.push(...error.messages.map((message) => `${name}, line ${number}: ${message}`));
          badLines++;
        }
      }
      if (badLines === MOST_BAD_LINES) break;
      progress.at('Reading events', events);
    }
  } catch (error) {
    if (isNotUtf8(error)) throw new Refusal(400, `${name} ${NOT_UTF_8}`);
    fileFailure(name, 'read')(error);
  }
  if (badLines === MOST_BAD_LINES) complaints.push(`Stopped after ${MOST_BAD_LINES} bad lines.`);
  if (events === 0) complaints.push(`${name} holds no events. ${FORMAT}`);
  if (complaints.length > 0) throw new Refusal(400, complaints);
}

/** Not `readline`, which has no limit on a line, and from Node 22 on also breaks at separators that JSON may hold. */
async function* linesOf(input: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = utf8();
  let rest = '';
  for await (const chunk of input) {
    // A carriage return that ends a chunk may be the first half of a CRLF.
    const lines = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() ?? '';
    yield lines;
    if (rest.trim().length > LONGEST_LINE) break;
  }
  yield [rest];
}

function readLine(text: string, number: number): Line {
  if (text.length > LONGEST_LINE) throw new Refusal(400, 'is longer than 1 MB');
  const json = jsonOf(text);
  const event = parse(compiledEvent, json, 'event');
  return 'registeredTo' in json || 'excused' in json || 'refused' in json
    ? { number, event, ...parse(annotations, json) }
    : { number, event };
}

function jsonOf(text: string): object {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Refusal(400, `is not JSON: ${(error as Error).message}`);
  }
  if (typeof json !== 'object' || json === null || Array.isArray(json)) throw new Refusal(400, 'must be a JSON object');
  return json;
}
