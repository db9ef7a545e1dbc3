import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { simulateMarket } from '../../cli/history/market.ts';
import { writeLines } from '../../cli/terminal/output.ts';
import { amount, atMost, timed } from './figures.ts';

const COMMAND = ['--import', 'tsx', 'cli/main.ts'];
const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error("peak", String(process.resourceUsage().maxRSS)))';

const hash = (text) => `0x${createHash('sha256').update(text).digest('hex')}`;
const address = (name) => hash(name).slice(0, 42);

/** A simulated market whose orders have tokens, amounts and hashes, as the client's converter sends them. */
export function* marketLines(events) {
  for (const event of simulateMarket({ seed: 1, events, solvers: 6, days: 27, end: Date.parse('2027-01-01') })) {
    if (event.type === 'order.opened') {
      const { orderId, outputs, quote, inputAmount } = event;
      const asked = { chain: outputs[0].chain, token: address(`token ${orderId.at(-1)}`), amount: inputAmount };
      const hashes = { hash: hash(orderId), settlerHash: hash(`settler ${orderId}`) };
      Object.assign(quote, { quoteId: orderId.slice(2, 34), outputs: [asked] });
      Object.assign(event, {
        outputs: [{ ...asked, settler: address('settler'), ...hashes }],
        inputSettler: address('escrow'),
        txHash: hash(`opening ${orderId}`),
      });
    }
    if (event.type === 'output.filled')
      Object.assign(event, { outputHash: hash(event.orderId), txHash: hash(`fill ${event.orderId}`) });
    yield JSON.stringify(event);
  }
}

/** The least that any program does with the file. */
const readAndParse = (path) =>
  timed(async () => {
    for await (const line of createInterface({ input: createReadStream(path) })) JSON.parse(line);
  });

/** The whole command, from start to exit, under two policies. */
export async function* backtest() {
  const directory = mkdtempSync(join(tmpdir(), 'fillwatch-bench-'));
  const [history, policy] = [join(directory, 'history.jsonl'), join(directory, 'strict.json')];
  writeFileSync(policy, JSON.stringify({ pauses: { missPercent: 5 }, breaker: { enabled: true } }));

  async function replay(events) {
    await writeLines(marketLines(events), history);
    const args = ['--import', PRINT_PEAK, ...COMMAND, 'backtest', history, '--policy', 'default', '--policy', policy];
    let run;
    const before = await readAndParse(history);
    const time = await timed(() => {
      run = spawnSync(process.execPath, args, { encoding: 'utf8' });
    });
    if (run.status !== 0) throw new Error(run.stderr);
    const bare = Math.min(before, await readAndParse(history));
    const peaks = [...run.stderr.matchAll(/peak (\d+)/g)].map(([, kilobytes]) => kilobytes / 1024);
    return { seconds: time / 1000, bareSeconds: bare / 1000, megabytes: Math.max(...peaks) };
  }

  try {
    const [quarter, million] = [await replay(250_000), await replay(1_000_000)];
    yield atMost(
      'a backtest of a million events and two policies, against reading and parsing them',
      million.seconds / million.bareSeconds,
      10,
      '×',
      `${amount(million.seconds, 's')} against ${amount(million.bareSeconds, 's')}`,
    );
    yield atMost('its peak memory', million.megabytes, 1000, 'MB');
    const growth = million.seconds / quarter.seconds;
    yield atMost(
      'its time against that for a quarter of the events',
      growth,
      5,
      '×',
      `against ${amount(quarter.seconds, 's')}`,
    );
  } finally {
    rmSync(directory, { recursive: true });
  }
}
