import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../support/dynamodb-local.ts';
import { eventsOf, randomHex, repeat } from '../support/events.ts';
import { amount, exactly, figure, percentile, timed } from './figures.ts';

const SECONDS = 15;
const CONNECTIONS = 10;

/** This process loads the local server, which runs in another, over 50 solvers. */
export async function* load(endpoint) {
  yield* loadOn('the embedded table', []);
  yield* loadOn('DynamoDB Local', ['--dynamodb', endpoint, '--table', randomUUID()]);
}

async function* loadOn(name, flags) {
  const [port, key, data] = [await freePort(), randomHex(24), mkdtempSync(join(tmpdir(), 'fillwatch-bench-'))];
  const args = ['--import', 'tsx', 'cli/main.ts', 'serve', '--empty', '--port', String(port), '--data', data, ...flags];
  const server = spawn(process.execPath, args, { stdio: 'ignore', env: { ...process.env, OPERATOR_API_KEY: key } });
  const exited = once(server, 'exit');
  async function call(path, body) {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'x-api-key': key },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }

  try {
    for (let tries = 0; tries < 300 && !(await call('/solvers').catch(() => false)); tries++) await sleep(100);
    const solvers = await Promise.all(
      repeat(50, async (i) => {
        const account = randomHex(20);
        await call(`/admin/solvers/s${i}/addresses`, { account, chain: 1 });
        return eventsOf(`s${i}`, account, () => Math.floor(Date.now() / 1000));
      }),
    );

    let orders = 0;
    for (const batch of [1, 100]) {
      const latencies = [];
      const until = performance.now() + SECONDS * 1000;
      let turn = 0;
      async function sendUntilTime() {
        while (performance.now() < until) {
          const solver = solvers[turn++ % solvers.length];
          const openings = repeat(batch, () => solver.open());
          for (const events of [openings, openings.map((order) => solver.fill(order))]) {
            latencies.push(await timed(() => call('/events', { events })));
          }
          orders += batch;
        }
      }
      const seconds = (await timed(() => Promise.all(repeat(CONNECTIONS, sendUntilTime)))) / 1000;
      const megabytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)])) / 1024;
      const [p50, p99] = [0.5, 0.99].map((share) => amount(percentile(latencies, share), 'ms'));
      const rate = amount((latencies.length * batch) / seconds, 'events/s');
      yield figure(
        `load on ${name}, ${batch} a request`,
        `${rate}, p50 ${p50}, p99 ${p99}, ${amount(megabytes, 'MB')}`,
      );
    }
    const reports = await Promise.all(repeat(50, (i) => call(`/solvers/s${i}/reliability`)));
    const fills = reports
      .flatMap(({ longTermMisses }) => longTermMisses.daily)
      .reduce((sum, day) => sum + day.fills, 0);
    yield exactly('fills counted after it', fills, orders);
  } finally {
    server.kill();
    await exited;
    rmSync(data, { recursive: true });
  }
}
