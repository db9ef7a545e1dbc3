import { createHash } from 'node:crypto';
import { readAddress } from '../../shared/contract/address.ts';
import { readChain } from '../../shared/contract/chain.ts';
import type { Event } from '../../shared/rules/facts.ts';
import type { Chain } from '../../shared/rules/ids.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';
import { putAccount } from '../../shared/usecases/accounts.ts';
import { addAddress } from '../../shared/usecases/addresses.ts';
import { report } from '../../shared/usecases/report.ts';
import { type LocalParts, localContext } from './context.ts';
import { advance, ManualClock } from './manual-clock.ts';

export const SAMPLE_SOLVERS = {
  steady: 'Steady Solver (simulated)',
  flaky: 'Flaky Solver (simulated)',
  recovering: 'Recovering Solver (simulated)',
  maker: 'Streaming Maker (simulated)',
} as const;
type SolverId = keyof typeof SAMPLE_SOLVERS;

const [ETHEREUM, ARBITRUM, BASE, OPTIMISM] = [readChain(1), readChain(42161), readChain(8453), readChain(10)];
const hex = (text: string) => `0x${createHash('sha256').update(text).digest('hex')}`;
const addressOf = (name: string) => readAddress(hex(name).slice(0, 42));

/**
 * Plays four simulated weeks, up to `now`, through the real use cases. Under the default policy it leaves `steady`
 * active, `flaky` paused on Arbitrum, `recovering` on trial on Optimism, and `maker` streaming.
 */
export async function playSampleMarket(parts: LocalParts, now: number): Promise<void> {
  const context = localContext({ ...parts, showMail() {} }, new ManualClock(now - 27 * DAY));
  const operator = { key: { id: 'sample-market' }, note: 'Simulated solver' };
  for (const [solverId, name] of Object.entries(SAMPLE_SOLVERS)) {
    await putAccount(context, solverId, { name, email: `${solverId}@example.com`, emailConfirmed: true }, operator);
    await addAddress(context, solverId, { account: addressOf(solverId), chain: ETHEREUM }, operator);
  }

  const script: [ago: number, events: (at: number) => Event[][]][] = [];
  for (let day = 26; day >= 1; day--) {
    const some = (least: number) => least + ((day * day * 7) % 5);
    script.push([
      day * DAY,
      (at) => [
        orders('steady', ARBITRUM, at, some(8), 'filled'),
        orders('steady', BASE, at, some(6), 'filled'),
        orders('steady', BASE, at, Number(day % 9 === 0), 'taken'),
        orders('flaky', BASE, at, some(14), 'filled'),
        orders('flaky', ARBITRUM, at, Number(day % 4 === 0), 'ignored'),
        orders('flaky', ARBITRUM, at, some(5), 'filled'),
        orders('flaky', ARBITRUM, at, Number(day % 3 === 0), 'late'),
        orders('recovering', BASE, at, some(16), 'filled'),
        orders('recovering', OPTIMISM, at, some(3), 'filled'),
      ],
    ]);
  }
  script.push(
    [12 * DAY + 5 * HOUR, (at) => [orders('flaky', ARBITRUM, at, 4, 'ignored')]],
    [
      5 * HOUR,
      (at) => [orders('recovering', BASE, at, 20, 'filled'), orders('recovering', OPTIMISM, at, 5, 'ignored')],
    ],
    [2 * HOUR, (at) => [orders('recovering', OPTIMISM, at, 12, 'filled'), orders('flaky', BASE, at, 40, 'filled')]],
    [HOUR, (at) => [orders('steady', ARBITRUM, at, 15, 'filled'), orders('flaky', ARBITRUM, at, 12, 'filled')]],
    [25 * MINUTE, (at) => [orders('flaky', ARBITRUM, at, 2, 'taken'), orders('flaky', ARBITRUM, at, 4, 'ignored')]],
    [
      10 * MINUTE,
      (at) => [[{ type: 'stream.connected', solverId: 'maker', streamId: 'main', at: at - 5 * MINUTE }], swaps(at, 14)],
    ],
  );

  for (const [ago, events] of script.toSorted(([a], [b]) => b - a)) {
    await advance(context, now - ago);
    await report(context, events(now - ago).flat());
  }
  await advance(context, now);
}

/** Exclusive orders, opened in the few minutes before `reportedAt`. */
function orders(
  solverId: SolverId,
  chain: Chain,
  reportedAt: number,
  count: number,
  fate: 'filled' | 'late' | 'taken' | 'ignored',
): Event[] {
  return Array.from({ length: count }, (_, i): Event[] => {
    const orderId = hex(`${solverId} ${chain} ${reportedAt} ${fate} ${i}`);
    const at = reportedAt - (100 + 7 * (count - i)) * SECOND;
    const inputAmount = '2500000000';
    const opened: Event = {
      type: 'order.opened',
      orderId,
      at,
      originChain: ETHEREUM,
      fillDeadline: at + 44 * HOUR,
      outputs: [{ chain }],
      exclusiveFor: addressOf(solverId),
      exclusiveUntil: at + MINUTE,
      inputAmount,
      quote: { solverId, issuedAt: at - 4 * SECOND, expiresAt: at + MINUTE, inputAmount },
      txHash: hex(`open ${orderId}`),
    };
    if (fate === 'ignored') return [opened];
    const filler = addressOf(fate === 'taken' ? 'rival' : solverId);
    const filledAt = at + (fate === 'filled' ? 9 : 85) * SECOND;
    return [
      opened,
      { type: 'output.filled', orderId, at: filledAt, filler, outputIndex: 0, txHash: hex(`fill ${orderId}`) },
    ];
  }).flat();
}

/** Every seventh is answered too late. */
function swaps(reportedAt: number, count: number): Event[] {
  return Array.from({ length: count }, (_, i): Event[] => {
    const swapId = `swap-${reportedAt}-${i}`;
    const at = reportedAt - (20 + 15 * (count - i)) * SECOND;
    const offered: Event = { type: 'swap.offered', swapId, solverId: 'maker', at };
    if (i % 7 === 3) return [offered, { type: 'swap.submitted', swapId, at: at + 12 * SECOND }];
    return [
      offered,
      { type: 'swap.submitted', swapId, at: at + SECOND },
      { type: 'swap.confirmed', swapId, at: at + 3 * SECOND },
    ];
  }).flat();
}
