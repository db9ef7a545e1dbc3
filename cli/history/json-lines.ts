import { Refusal } from '../../shared/errors.ts';
import { utf8 } from '../../shared/json-file.ts';
import { inUtc } from './cells.ts';
import type { Reading } from './read.ts';

/** No request could carry a longer one. */
const LONGEST_LINE = 1_000_000;
/** An event is four levels deep. Whatever walks or sends a far deeper one would run out of stack. */
const DEEPEST = 100;
const TIME_FIELDS = new Set(['at', 'fillDeadline', 'exclusiveUntil', 'issuedAt', 'expiresAt']);

export async function readJsonLines(bytes: AsyncIterable<Uint8Array>, reading: Reading): Promise<void> {
  let number = 0;
  for await (const lines of linesOf(bytes)) {
    for (const line of lines) {
      number++;
      if (line.length > LONGEST_LINE || /\S/.test(line)) reading.line(number, () => [jsonOf(line, reading.utc)]);
    }
  }
}

/** Not `readline`, which has no limit on a line, and from Node 22 on also breaks at separators that JSON may hold. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  // A decoder that streams is far slower, so each chunk is cut after its last line break.
  const decoder = utf8();
  let rest = Buffer.alloc(0);
  for await (const chunk of bytes) {
    rest = Buffer.concat([rest, chunk]);
    // A carriage return that ends a chunk may be the first half of a CRLF.
    const end = Math.max(rest.lastIndexOf('\n'), rest.subarray(0, -1).lastIndexOf('\r')) + 1;
    const text = decoder.decode(rest.subarray(0, end));
    yield text.split(text.includes('\r') ? /\r\n?|\n/ : '\n').slice(0, -1);
    rest = rest.subarray(end);
    // A character is at most four bytes, and this may have cut one in two.
    if (rest.length > 4 * LONGEST_LINE) break;
  }
  yield [decoder.decode(rest, { stream: true })];
}

const withTimesInUtc = (field: string, value: unknown) =>
  TIME_FIELDS.has(field) && typeof value === 'string' ? inUtc(value) : value;

function jsonOf(text: string, utc: boolean): object {
  if (text.length > LONGEST_LINE) throw new Refusal(400, 'is longer than 1 MB');
  // Trimming also drops the byte order marks of files that were joined together.
  const trimmed = text.trim();
  let json: unknown;
  try {
    json = JSON.parse(trimmed);
  } catch (error) {
    throw new Refusal(400, `is not JSON: ${(error as Error).message}`);
  }
  if (typeof json !== 'object' || json === null || Array.isArray(json)) throw new Refusal(400, 'must be a JSON object');
  if (isDeeperThan(DEEPEST, json)) throw new Refusal(400, `is nested more than ${DEEPEST} levels deep`);
  return utc ? JSON.parse(trimmed, withTimesInUtc) : json;
}

const isDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)));
