import { randomBytes } from 'node:crypto';

// Events as a venue sends them. Times here are Unix seconds.
export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;
export const ARBITRUM = 'eip155:42161';
export const BASE = 'eip155:8453';
export const RIVAL = `0x${'e7'.repeat(20)}`;

export const randomHex = (bytes) => `0x${randomBytes(bytes).toString('hex')}`;
export const iso = (seconds) => new Date(seconds * 1000).toISOString();
export const repeat = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Builds one solver's events at the time that `now` gives. */
export function eventsOf(solverId, address, now) {
  /** Exclusive for a minute. Left alone, it is a miss after twelve. */
  const open = (chain = ARBITRUM, fields = {}) => {
    const at = fields.at ?? now();
    return {
      type: 'order.opened',
      orderId: randomHex(32),
      at,
      originChain: 1,
      fillDeadline: at + 2 * DAY,
      outputs: [{ chain }],
      exclusiveFor: address,
      exclusiveUntil: at + MINUTE,
      inputAmount: '5000',
      quote: { solverId, issuedAt: at, expiresAt: at + MINUTE, inputAmount: '5000' },
      ...fields,
    };
  };
  const fill = ({ orderId, at }, fields = {}) => ({ type: 'output.filled', orderId, at, filler: address, ...fields });
  const refund = ({ orderId }) => ({ type: 'order.refunded', orderId, at: now() });
  const offer = (fields = {}) => ({ type: 'swap.offered', swapId: randomHex(8), solverId, at: now(), ...fields });
  const answer = ({ swapId, at }, verb, after = 0, fields = {}) => ({
    type: `swap.${verb}`,
    swapId,
    at: at + after,
    ...fields,
  });
  const each = (count, make, follow) => repeat(count, () => make()).flatMap((first) => [first, ...follow(first)]);
  const past = () => offer({ at: now() - 30 });
  return {
    open,
    fill,
    refund,
    offer,
    answer,
    stream: (verb, streamId = 'main', fields = {}) => ({
      type: `stream.${verb}`,
      solverId,
      streamId,
      at: now(),
      ...fields,
    }),
    filled: (count, chain, fields) =>
      each(
        count,
        () => open(chain, fields),
        (order) => [fill(order)],
      ),
    missed: (count, chain, fields) =>
      each(
        count,
        () => open(chain, fields),
        (order) => [refund(order)],
      ),
    confirmed: (count) => each(count, past, (swap) => [answer(swap, 'submitted', 1), answer(swap, 'confirmed', 3)]),
    unanswered: (count) => each(count, past, (swap) => [answer(swap, 'expired', 10)]),
  };
}
