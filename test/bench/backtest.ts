import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { simulateMarket } from '../../cli/history/market.ts';
import { writeLines } from '../../cli/terminal/output.ts';
import { amount, atMost, timed } from './figures.ts';

/** As `npm run fillwatch` runs it. */
const COMMAND = ['--import', 'tsx', 'cli/main.ts'];
const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error("peak", String(process.resourceUsage().maxRSS)))';

const hash = (text) => `0x${createHash('sha256').update(text).digest('hex')}`;
const address = (name) => hash(name).slice(0, 42);

/** A simulated market whose orders have tokens, amounts and hashes, as the client's converter sends them. */
function* marketLines(events) {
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

const CHAINS = [1, 10, 56, 137, 8453, 42161, 43114, 59144];

/** Orders alone, of 50 solvers on 8 chains, with 200 tokens. Half are exclusive, and few are turned away. */
function* wideLines(events) {
  let at = Date.parse('2026-12-04');
  const after = (seconds) => new Date(at + seconds * 1000).toISOString();
  for (let [i, written] = [0, 0]; written < events; i++, at += 4400) {
    const orderId = hash(`order ${i}`);
    const roll = (place, sides) => Number.parseInt(orderId.slice(2 + 4 * place, 6 + 4 * place), 16) % sides;
    const [solver, inputAmount, amount] = [
      roll(0, 50),
      String(BigInt(orderId.slice(0, 22))),
      String(BigInt(`0x${orderId.slice(-20)}`)),
    ];
    const filler = address(`solver ${solver}`);
    const exclusiveFor = roll(1, 2) ? filler : undefined;
    const asked = { chain: CHAINS[roll(2, 8)], token: address(`token ${roll(3, 200)}`), amount };
    const output = { ...asked, settler: address('settler'), hash: hash(orderId), settlerHash: hash(`settler ${i}`) };
    const quote = {
      solverId: `solver-${solver}`,
      quoteId: orderId.slice(2, 34),
      issuedAt: after(-3),
      expiresAt: after(60),
    };
    yield JSON.stringify({
      type: 'order.opened',
      orderId,
      at: after(0),
      originChain: CHAINS[roll(4, 8)],
      fillDeadline: after(86_400),
      outputs: [output],
      exclusiveFor,
      exclusiveUntil: exclusiveFor && after(60),
      inputAmount,
      inputSettler: address('escrow'),
      txHash: hash(`opening ${i}`),
      quote: { ...quote, inputAmount, exclusiveFor, outputs: [asked] },
    });
    written++;
    if (roll(5, 100) < (solver < 3 ? 30 : 2)) continue;
    const evidence = { outputHash: output.hash, txHash: hash(`fill ${i}`) };
    yield JSON.stringify({ type: 'output.filled', orderId, at: after(5 + roll(6, 30)), filler, ...evidence });
    written++;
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

  async function replay(lines) {
    await writeLines(lines, history);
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
    for (const [name, linesOf] of [
      ['six solvers and makers', marketLines],
      ['50 solvers on 8 chains', wideLines],
    ]) {
      const [quarter, million] = [await replay(linesOf(250_000)), await replay(linesOf(1_000_000))];
      const times = `${amount(million.seconds, 's')} against ${amount(million.bareSeconds, 's')}`;
      yield atMost(
        `a million events of ${name}, against parsing`,
        million.seconds / million.bareSeconds,
        15,
        '×',
        times,
      );
      yield atMost('its peak memory', million.megabytes, 1200, 'MB');
      const growth = million.seconds / quarter.seconds;
      yield atMost(
        'its time against that for a quarter of the events',
        growth,
        5,
        '×',
        `against ${amount(quarter.seconds, 's')}`,
      );
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}
