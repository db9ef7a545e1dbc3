import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../command.ts';

const KEY = 'the-operator-key-of-this-test';

/** A folder in which npx finds the command. */
function withCommand() {
  const file = scratch('fillwatch');
  writeFileSync(file, `#!/bin/sh\nexec node --import tsx cli/main.ts "$@"\n`, { mode: 0o755 });
  return dirname(file);
}

test.each([
  ['npm start', (options) => ['start', '--', ...options]],
  ['npx fillwatch serve', (options) => ['exec', '--offline', '--call', `fillwatch serve ${options.join(' ')}`]],
])('SIGTERM to %s lets a request in flight finish, and ends the server', async (_, command) => {
  const npm = spawn('npm', command(['--port', '0', '--empty', '--data', scratch('data')]), {
    env: { PATH: `${withCommand()}:${process.env.PATH}`, OPERATOR_API_KEY: KEY, npm_config_update_notifier: 'false' },
    detached: true,
  });
  // The pipe closes only when the server has ended too.
  let hasEnded = false;
  const ended = once(npm, 'close').then(() => (hasEnded = true));
  onTestFinished(() => void (hasEnded || process.kill(-npm.pid, 'SIGKILL')));
  const url = await new Promise((found) =>
    createInterface({ input: npm.stdout }).on(
      'line',
      (line) => /FILLWATCH_URL=/.test(line) && found(line.split('=')[1]),
    ),
  );

  const headers = { 'x-api-key': KEY, expect: '100-continue' };
  const inFlight = request(`${url}/api/v1/events`, { method: 'POST', headers });
  await once(inFlight, 'continue');
  npm.kill('SIGTERM');
  await vi.waitFor(() => expect(fetch(`${url}/health`)).rejects.toThrow(), { timeout: 60_000 });

  inFlight.end(JSON.stringify({ events: [{ type: 'chain.indexed', chain: 1, at: new Date() }] }));
  const [response] = await once(inFlight, 'response');
  expect(await json(response)).toMatchObject({ results: [{ status: 'recorded' }] });
  await ended;
});
