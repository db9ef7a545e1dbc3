import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

/** `LAMBDA_NODE` is the path of the node binary that runs the bundles, so that they can be tried on Lambda's version. */
export const LAMBDA_NODE = resolve(process.env.LAMBDA_NODE ?? process.execPath);

const RUNTIME = fileURLToPath(new URL('runtime.mjs', import.meta.url));

/** Runs a bundle in a process of its own, with `env` alone. `record` gets each line that it logs. */
export function startInstance({ directory, handler, arn = 'arn', env, record }) {
  // Warnings and errors are on stderr, and CloudWatch takes both streams as one.
  const child = spawn('sh', ['-c', 'exec "$@" 2>&1', 'sh', LAMBDA_NODE, '--no-warnings', RUNTIME, handler, arn], {
    cwd: directory,
    env: { ...env, AWS_EC2_METADATA_DISABLED: 'true' },
  });
  onTestFinished(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** One event at a time. It resolves to `{ result }` or `{ error }`. */
  return async (event, now) => {
    child.stdin.write(`${JSON.stringify({ event, now })}\n`);
    const stray = [];
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const entry = line.value.startsWith('{') ? JSON.parse(line.value) : undefined;
      if (entry?.outcome) return entry.outcome;
      if (entry) record(entry);
      else stray.push(line.value);
    }
    throw new Error(`${directory} crashed:\n${stray.join('\n')}`);
  };
}
