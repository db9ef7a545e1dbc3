import { createHash } from 'node:crypto';
import { readAddress } from '../../shared/contract/address.ts';
import { readChain } from '../../shared/contract/chain.ts';
import { readSegment } from '../../shared/contract/segment.ts';
import type { Event } from '../../shared/rules/facts.ts';
import type { Chain } from '../../shared/rules/ids.ts';
import { HOUR, MINUTE, SECOND } from '../../shared/rules/time.ts';

// The simulated traffic that the sample market is made of.

export const ETHEREUM = readChain(1);

/** Seconds between orders. They differ, so that orders reported together were not all opened together. */
const SPACING = { filled: 7, late: 17, taken: 23, ignored: 29 };

const hex = (text: string) => `0x${createHash('sha256').update(text).digest('hex')}`;
export const addressOf = (name: string) => readAddress(hex(name).slice(0, 42));

/** Exclusive orders, opened `spacing` seconds apart until shortly before `reportedAt`. */
export function orders(
  solverId: string,
  chain: Chain,
  reportedAt: number,
  count: number,
  fate: keyof typeof SPACING,
  spacing = SPACING[fate],
): Event[] {
  return Array.from({ length: count }, (_, i): Event[] => {
    const orderId = hex(`${solverId} ${chain} ${reportedAt} ${fate} ${i}`);
    const at = reportedAt - (100 + spacing * (count - i)) * SECOND;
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

/** The same orders, as the venue reports those that it counts as large. */
export const large = (events: readonly Event[]): Event[] =>
  events.map((event) => (event.type === 'order.opened' ? { ...event, segment: readSegment('large') } : event));

/** The maker's swaps, offered in the few minutes before `reportedAt`. */
export function swaps(reportedAt: number, count: number, isLate: (index: number) => boolean): Event[] {
  return Array.from({ length: count }, (_, i): Event[] => {
    const swapId = `swap-${hex(`${reportedAt} ${i}`).slice(2, 14)}`;
    const at = reportedAt - (20 + 15 * (count - i)) * SECOND;
    const offered: Event = { type: 'swap.offered', swapId, solverId: 'maker', at };
    if (isLate(i)) return [offered, { type: 'swap.submitted', swapId, at: at + 12 * SECOND }];
    return [
      offered,
      { type: 'swap.submitted', swapId, at: at + SECOND },
      { type: 'swap.confirmed', swapId, at: at + 3 * SECOND },
    ];
  }).flat();
}

/** Exclusive to an address that no solver has registered, and built from no quote. */
export const unownedOrder = (chain: Chain, at: number): Event => ({
  type: 'order.opened',
  orderId: hex(`unowned ${at}`),
  at,
  originChain: ETHEREUM,
  fillDeadline: at + 44 * HOUR,
  outputs: [{ chain }],
  exclusiveFor: addressOf('stranger'),
  exclusiveUntil: at + MINUTE,
});
