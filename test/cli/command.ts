import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { command } from '../support/build.ts';

/** Starts the real command, with none of this shell's keys or addresses. */
export const start = (args, env = {}) =>
  spawn(process.execPath, [command, ...args], { env: { PATH: process.env.PATH, ...env } });

export async function fillwatch(args, { env = {}, input = '' } = {}) {
  const child = start(args, env);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** The command as someone with these variables runs it. */
export function shell(env = {}) {
  const run = (...args) => fillwatch(args, { env });
  const ok = async (...args) => {
    const { code, stdout, stderr } = await run(...args);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  return {
    run,
    ok,
    json: async (...args) => JSON.parse(await ok(...args, '--json')),
    /** What it says of a user's mistake, which is never a stack trace. */
    async refused(...args) {
      const { code, stdout, stderr } = await run(...args);
      expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
      expect(stderr).not.toMatch(/^\s+at /m);
      return stderr;
    },
  };
}

export const operatorOf = ({ url, keys }) => shell({ FILLWATCH_URL: url, OPERATOR_API_KEY: keys.operator });

/** A path in a folder that lasts as long as the test, with `content` in it if there is any. */
export function scratch(name, content?) {
  const folder = mkdtempSync(join(tmpdir(), 'fillwatch-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export const jsonLines = (...events) =>
  events
    .flat(9)
    .map((event) => `${JSON.stringify(event)}\n`)
    .join('');

export const historyFile = (...events) => scratch('history.jsonl', jsonLines(events));
