import * as z from 'zod';
import type { Event } from '../rules/facts.ts';
import { DAY, SECOND } from '../rules/time.ts';
import { address, ZERO_ADDRESS } from './address.ts';
import { chain } from './chain.ts';
import { optional, scalar, Unreadable } from './parse.ts';
import { amount, id, label, solverId } from './scalars.ts';
import { messageHash } from './solana.ts';
import { time } from './time.ts';

export const MAX_EVENTS = 100;
const DETAIL_KEPT = 500;

const whole = (least: number, most: number) =>
  scalar(`a whole number from ${least} to ${most}`, (value) => {
    const number = /^\d+$/.test(String(value)) ? Number(value) : Number.NaN;
    if (!(number >= least && number <= most)) throw new Unreadable(`must be a whole number from ${least} to ${most}`);
    return number;
  });

const storedAmount = amount.transform(String);
const isTrue = optional(z.boolean().transform((value) => value || undefined));
/** The zero address means "not exclusive". */
const exclusiveFor = optional(address.transform((value) => (value === ZERO_ADDRESS ? undefined : value)));
const txHash = optional(
  z
    .string()
    .regex(/^[ -~]{0,256}$/, 'must be at most 256 printable ASCII characters')
    .transform((text) => text || undefined),
);

const order = { orderId: id, at: time, txHash };
const stream = { solverId, streamId: id, at: time };
const swap = { swapId: id, at: time };

const orderOpened = z
  .object({
    type: z.literal('order.opened'),
    ...order,
    originChain: chain,
    fillDeadline: time,
    outputs: z.array(z.object({ chain, hasCall: isTrue })).min(1, 'must have at least one output'),
    exclusiveFor,
    exclusiveUntil: optional(time),
    inputAmount: optional(storedAmount),
    quote: optional(
      z.object({
        solverId,
        issuedAt: time,
        expiresAt: time,
        inputAmount: storedAmount,
        quoteId: optional(label),
        exclusiveFor,
      }),
    ),
  })
  .refine((event) => !event.exclusiveFor || event.exclusiveUntil !== undefined, {
    path: ['exclusiveUntil'],
    error: 'is required with exclusiveFor',
  })
  .refine((event) => !event.quote || event.inputAmount !== undefined, {
    path: ['inputAmount'],
    error: 'is required with quote',
  })
  .transform((event) => (event.exclusiveFor ? event : { ...event, exclusiveUntil: undefined }));

const swapOffered = z
  .object({
    type: z.literal('swap.offered'),
    ...swap,
    solverId,
    transaction: optional(scalar('a Solana transaction in base64', messageHash)),
  })
  .transform(({ transaction, ...event }) => ({ messageHash: transaction, ...event }));

/** Whatever a maker sent back is a verdict on that maker, and never fails the venue's request. */
const swapSubmitted = z
  .object({
    type: z.literal('swap.submitted'),
    ...swap,
    transaction: z.unknown().optional().describe('what the maker returned: a Solana transaction in base64'),
    tampered: isTrue,
  })
  .transform(({ transaction, ...event }) => {
    if (transaction == null) return event;
    try {
      return { ...event, messageHash: messageHash(transaction) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { ...event, tampered: true as const };
    }
  });

/** An RPC's error can be any length, and is no reason to refuse the fact. */
const detail = z.string().transform((text) => Buffer.from(text.slice(0, DETAIL_KEPT)).toString());

export const event = z.discriminatedUnion('type', [
  orderOpened,
  z.object({
    type: z.literal('output.filled'),
    ...order,
    filler: address,
    outputIndex: optional(whole(0, 1_000_000)).transform((index) => index ?? 0),
  }),
  z.object({ type: z.literal('order.refunded'), ...order }),
  z.object({ type: z.literal('chain.indexed'), chain, at: time }),
  z.object({ type: z.literal('stream.connected'), ...stream, leaseSeconds: optional(whole(1, (7 * DAY) / SECOND)) }),
  z.object({ type: z.literal('stream.heartbeat'), ...stream }),
  z.object({ type: z.literal('stream.disconnected'), ...stream }),
  swapOffered,
  swapSubmitted,
  z.object({ type: z.literal('swap.confirmed'), ...swap }),
  z.object({ type: z.literal('swap.expired'), ...swap }),
  z.object({ type: z.literal('swap.failed'), ...swap, detail: optional(detail) }),
]) satisfies z.ZodType<Event>;

/** An event as a venue sends it. */
export type EventInput = z.input<typeof event>;

export const eventsRequest = z.object({
  events: z.array(event).max(MAX_EVENTS, `must be at most ${MAX_EVENTS} events a request`),
  backfill: optional(z.boolean()).describe('count the events but start no pause: for importing history'),
});
