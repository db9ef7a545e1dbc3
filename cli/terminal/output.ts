import { createWriteStream } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Refusal } from '../../shared/errors.ts';
import { printable } from './printable.ts';

// Everything that a command prints goes through here, and so through `printable`.

const CHUNK_LENGTH = 64 * 1024;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`The output cannot be written: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? undefined : 1);
});

export interface Format {
  json?: boolean;
}

/** Prints an answer as JSON for a script, or as lines for a person. */
export function show<Answer>({ json }: Format, answer: Answer, lines: (answer: Answer) => string[]): void {
  const shown = json ? JSON.stringify(answer, null, 2).split('\n') : lines(answer);
  process.stdout.write([...chunksOf(shown)].join(''));
}

/** A remark that is not part of the answer. */
export const remark = (text: string): void => console.error('%s', printable(text));

/** Writes to a file, gzipped if its name says so, or else to standard output, no faster than it is taken. */
export async function writeLines(lines: Iterable<string>, path: string | undefined): Promise<void> {
  if (path === undefined || path === '-') return pipeline(chunksOf(lines), process.stdout, { end: false });
  const packer = /\.gz$/i.test(path) ? createGzip() : new PassThrough();
  await pipeline(chunksOf(lines), packer, createWriteStream(path)).catch(fileFailure(path, 'written'));
}

function* chunksOf(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${printable(line)}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** A file that the system refuses is the user's to mend, and needs no stack trace. */
export const fileFailure =
  (path: string, verb: 'read' | 'written') =>
  (error: unknown): never => {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new Refusal(400, `${path} cannot be ${verb}: ${error.message.replace(/^\w+: |, \w+( '.*)?$/gs, '')}`);
  };
