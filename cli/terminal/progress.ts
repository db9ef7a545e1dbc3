import { SECOND } from '../../shared/rules/time.ts';
import { grouped } from '../../shared/views/words.ts';
import { printable } from './printable.ts';

export interface ProgressLine {
  /** Cheap enough to call for every event. */
  at(task: string, done: number, total?: number): void;
}

const CLEAR_LINE = '\r\x1b[K';

/** Shows how long work is going on standard error: one line in a terminal, and a line now and then in a log. */
export async function withProgress<Result>(work: (progress: ProgressLine) => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  const interval = stderr.isTTY ? SECOND / 4 : 5 * SECOND;
  let nextAt = performance.now() + interval;
  try {
    return await work({
      at(task, done, total) {
        if (performance.now() < nextAt) return;
        nextAt = performance.now() + interval;
        const line = printable(`${task}: ${grouped(done)}${total === undefined ? '' : ` of ${grouped(total)}`}`);
        if (stderr.isTTY) stderr.write(CLEAR_LINE + line.slice(0, stderr.columns - 1 || undefined));
        else console.error('%s', line);
      },
    });
  } finally {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
