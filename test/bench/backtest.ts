import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { amount, atMost, timed } from './figures.ts';

const COMMAND = ['--import', 'tsx', 'cli/main.ts'];
const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error("peak", String(process.resourceUsage().maxRSS)))';

/** The whole command, from start to exit, on a simulated market under two policies. */
export async function* backtest() {
  const directory = mkdtempSync(join(tmpdir(), 'fillwatch-bench-'));
  const [history, policy] = [join(directory, 'history.jsonl'), join(directory, 'strict.json')];
  writeFileSync(policy, JSON.stringify({ pauses: { missPercent: 5 }, breaker: { enabled: true } }));

  async function replay(events) {
    const simulate = [
      'simulate',
      '--events',
      String(events),
      '--days',
      '27',
      '--end',
      '2027-01-01T00:00Z',
      '--out',
      history,
    ];
    rmSync(history, { force: true });
    execFileSync(process.execPath, [...COMMAND, ...simulate], { stdio: 'ignore' });
    const args = ['--import', PRINT_PEAK, ...COMMAND, 'backtest', history, '--policy', 'default', '--policy', policy];
    let run;
    const time = await timed(() => {
      run = spawnSync(process.execPath, args, { encoding: 'utf8' });
    });
    if (run.status !== 0) throw new Error(run.stderr);
    const peaks = [...run.stderr.matchAll(/peak (\d+)/g)].map(([, kilobytes]) => kilobytes / 1024);
    return { seconds: time / 1000, megabytes: Math.max(...peaks) };
  }

  try {
    const [quarter, million] = [await replay(250_000), await replay(1_000_000)];
    yield atMost('a backtest of a million events, two policies', million.seconds, 60, 's');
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
