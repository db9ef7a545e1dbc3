import { Refusal } from '../../shared/errors.ts';
import { utf8 } from '../../shared/json-file.ts';
import { inUtc } from './cells.ts';
import type { Reading } from './read.ts';

/** No request could carry a longer one. */
const LONGEST_LINE = 1_000_000;
const TIME_FIELDS = new Set(['at', 'fillDeadline', 'exclusiveUntil', 'issuedAt', 'expiresAt']);

export async function readJsonLines(bytes: AsyncIterable<Uint8Array>, reading: Reading): Promise<void> {
  let number = 0;
  for await (const lines of linesOf(bytes)) {
    for (const untrimmed of lines) {
      number++;
      // This also drops the byte order marks of files that were joined together.
      const text = untrimmed.trim();
      if (text !== '') reading.line(number, () => [jsonOf(text, reading.utc)]);
    }
  }
}

/** Not `readline`, which has no limit on a line, and from Node 22 on also breaks at separators that JSON may hold. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = utf8();
  let rest = '';
  for await (const chunk of bytes) {
    // A carriage return that ends a chunk may be the first half of a CRLF.
    const text = rest + decoder.decode(chunk, { stream: true });
    const lines = text.split(text.includes('\r') ? /\r?\n|\r(?!$)/ : '\n');
    rest = lines.pop() ?? '';
    yield lines;
    if (rest.trim().length > LONGEST_LINE) break;
  }
  yield [rest];
}

const withTimesInUtc = (field: string, value: unknown) =>
  TIME_FIELDS.has(field) && typeof value === 'string' ? inUtc(value) : value;

function jsonOf(text: string, utc: boolean): object {
  if (text.length > LONGEST_LINE) throw new Refusal(400, 'is longer than 1 MB');
  let json: unknown;
  try {
    json = JSON.parse(text, utc ? withTimesInUtc : undefined);
  } catch (error) {
    throw new Refusal(400, `is not JSON: ${(error as Error).message}`);
  }
  if (typeof json !== 'object' || json === null || Array.isArray(json)) throw new Refusal(400, 'must be a JSON object');
  return json;
}
