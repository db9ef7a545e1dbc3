import * as z from 'zod';
import { address, ZERO_ADDRESS } from './address.ts';
import { chain } from './chain.ts';
import { isTrue, txHash, whole } from './event-fields.ts';
import { optional } from './parse.ts';
import { amount, id, label, solverId } from './scalars.ts';
import { time } from './time.ts';

const storedAmount = amount.transform(String);
/** The zero address means "not exclusive". */
const exclusiveFor = optional(address.transform((value) => (value === ZERO_ADDRESS ? undefined : value)));
const order = { orderId: id, at: time, txHash };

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

export const orderEvents = [
  orderOpened,
  z.object({
    type: z.literal('output.filled'),
    ...order,
    filler: address,
    outputIndex: optional(whole(0, 1_000_000)).transform((index) => index ?? 0),
  }),
  z.object({ type: z.literal('order.refunded'), ...order }),
] as const;
