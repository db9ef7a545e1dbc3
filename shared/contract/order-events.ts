import * as z from 'zod';
import { MAX_OUTPUTS } from '../rules/orders/terms.ts';
import { address, readAddress, ZERO_ADDRESS } from './address.ts';
import { chain } from './chain.ts';
import { detail, isTrue, txHash, whole } from './event-fields.ts';
import { list, optional, remembering, scalar, Unreadable } from './parse.ts';
import { id, label, readId, solverId, storedAmount } from './scalars.ts';
import { segment } from './segment.ts';
import { time } from './time.ts';

/** The zero address means "not exclusive". */
const exclusiveFor = optional(address.transform((value) => (value === ZERO_ADDRESS ? undefined : value)));
const order = { orderId: id, at: time, txHash };

const hash = scalar('1 to 66 printable characters; 0x hex ignores letter case', (value) => {
  const text = readId(value);
  if (text.length > 66) throw new Unreadable('must be at most 66 characters');
  return text;
});

/** An address in its one spelling. Some chains name their tokens in other ways, and such a name is kept as it is. */
function readToken(value: string | number): string {
  try {
    return readAddress(value);
  } catch {
    return readId(value);
  }
}

const token = scalar("a token's address, or its name on a chain that has none", remembering(readToken));

const recipient = address.describe('whom it pays, so that a reader can ask whether that was possible');

const settlerHash = scalar('32 bytes of hex', (value) => {
  const digits = /^(?:0x)?([0-9a-f]{64})$/i.exec(String(value).trim())?.[1];
  if (!digits) throw new Unreadable('must be 32 bytes of hex');
  return `0x${digits.toLowerCase()}`;
});

const output = z.object({
  chain,
  hasCall: isTrue,
  token: optional(token),
  amount: optional(storedAmount),
  recipient: optional(recipient),
  settler: optional(address),
  hash: optional(hash),
  settlerHash: optional(settlerHash).describe("the output's key in its settler's record of fills"),
});

const quotedOutputs = list(z.array(z.object({ chain, token, amount: storedAmount }))).transform((outputs) =>
  outputs.length > 0 ? outputs : undefined,
);

const orderOpened = z
  .object({
    type: z.literal('order.opened'),
    ...order,
    originChain: chain,
    fillDeadline: time,
    outputs: list(z.array(output).min(1, 'must have at least one output')),
    segment: optional(segment).describe('a label, such as `large`, under which the order is counted too'),
    exclusiveFor,
    exclusiveUntil: optional(time),
    inputAmount: optional(storedAmount),
    inputSettler: optional(address).describe('the escrow that the user deposits the inputs with'),
    otherOrigins: optional(
      list(z.array(chain), { most: MAX_OUTPUTS, message: `must be at most ${MAX_OUTPUTS} chains` }),
    ).describe('the further chains on which that escrow takes inputs of the order'),
    quote: optional(
      z.object({
        solverId,
        issuedAt: time,
        expiresAt: time,
        inputAmount: storedAmount,
        quoteId: optional(label),
        exclusiveFor,
        outputs: optional(quotedOutputs),
      }),
    ),
    quoteRequired: optional(z.boolean()).describe(
      'for imported history: what `requireQuote: "auto"` came to at the time. With it, a quote changes nothing for later orders',
    ),
  })
  .superRefine(({ outputs, quote }, context) => {
    if (!quote?.outputs) return;
    for (const field of ['token', 'amount'] as const) {
      const index = outputs.findIndex((one) => one[field] === undefined);
      if (index >= 0)
        context.addIssue({
          code: 'custom',
          path: ['outputs', index, field],
          message: 'is required with quote.outputs',
        });
    }
  })
  .refine((event) => !event.exclusiveFor || event.exclusiveUntil !== undefined, {
    path: ['exclusiveUntil'],
    error: 'is required with exclusiveFor',
  })
  .refine((event) => !event.quote || event.inputAmount !== undefined, {
    path: ['inputAmount'],
    error: 'is required with quote',
  })
  .transform((event) => (event.exclusiveFor ? event : Object.assign(event, { exclusiveUntil: undefined })));

const outputFilled = z
  .object({
    type: z.literal('output.filled'),
    ...order,
    filler: address,
    outputIndex: optional(whole(0, 1_000_000)).describe('0 if there is no outputHash either'),
    outputHash: optional(hash).describe('ignored beside an outputIndex'),
  })
  .transform((event) =>
    event.outputIndex === undefined && event.outputHash !== undefined
      ? event
      : Object.assign(event, { outputIndex: event.outputIndex ?? 0, outputHash: undefined }),
  );

export const orderEvents = [
  orderOpened,
  outputFilled,
  z.object({ type: z.literal('order.refunded'), ...order }),
  z.object({ type: z.literal('order.withdrawn'), orderId: id, at: time, detail: optional(detail) }),
] as const;
