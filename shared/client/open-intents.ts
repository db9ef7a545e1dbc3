import * as z from 'zod';
import { address } from '../contract/address.ts';
import { chain } from '../contract/chain.ts';
import { optional, parse } from '../contract/parse.ts';
import { amount, id } from '../contract/scalars.ts';
import { iso, time } from '../contract/time.ts';
import type { Id } from './auction.ts';
import { FillwatchError, refusing } from './error.ts';
import { encodeEvent, type FillwatchEvent } from './events.ts';
import { asSent } from './wire.ts';

/** An output of the Open Intents Framework. Its 32-byte fields may also be given as addresses. */
export interface MandateOutput {
  oracle: string;
  settler: string;
  chainId: Id;
  token: string;
  amount: Id;
  recipient: string;
  callbackData?: string | null;
  /** The earlier name of `callbackData`. */
  call?: string | null;
  context?: string | null;
}

/** The fields of a `StandardOrder` that Fillwatch needs. */
export interface StandardOrder {
  originChainId: Id;
  fillDeadline: Id;
  /** Pairs of a token id and an amount. */
  inputs: readonly (readonly Id[])[];
  outputs: readonly MandateOutput[];
}

/** The arguments of an output settler's `OutputFilled` log. */
export interface OutputFilled {
  orderId: string;
  solver: string;
  timestamp: Id;
  output: MandateOutput;
}

type OrderOpened = Extract<FillwatchEvent, { type: 'order.opened' }>;
type Fill = Extract<FillwatchEvent, { type: 'output.filled' }>;

/** What the venue knows of an order, and the order itself does not say. */
export type OpeningDetails = Pick<OrderOpened, 'orderId' | 'at' | 'quote' | 'txHash' | 'inputAmount'>;

const bytes = optional(
  z
    .string()
    .transform((text) => text.replace(/^0x/i, '').toLowerCase())
    .refine((hex) => hex.length % 2 === 0 && !/[^0-9a-f]/.test(hex), 'must be bytes in hex'),
);
const terms = z.object({ chainId: chain, callbackData: bytes, call: bytes, context: bytes });

const openedOrder = z.object({
  order: z.object({
    originChainId: chain,
    fillDeadline: time,
    inputs: z.array(z.tuple([z.union([z.string(), z.number()]), amount])),
    outputs: z.array(terms).min(1, 'must have at least one output'),
  }),
});

/** Equal for two spellings of one output. The settler tells outputs apart by the same fields. */
const identity = terms
  .extend({ oracle: address, settler: address, token: address, amount, recipient: address })
  .transform(({ oracle, settler, chainId, token, amount, recipient, callbackData, call, context }) =>
    [oracle, settler, chainId, token, amount, recipient, callbackData || call, context].join(),
  );

const filledOrder = z.object({
  order: z.object({ outputs: z.array(identity) }),
  log: z.object({ orderId: id, solver: address, timestamp: time, output: identity }),
});

const OPEN_TO_ALL = new Set(['', '00', '01']);
/** Exclusive limit and exclusive Dutch, with their lengths in bytes. */
const EXCLUSIVE = new Map([
  ['e0', 37],
  ['e1', 73],
]);

/** A settler reverts on a context that it cannot read. Nobody can fill such an order, so it must not become a miss. */
function exclusivityOf(hex = ''): Pick<OrderOpened, 'exclusiveFor' | 'exclusiveUntil'> {
  const type = hex.slice(0, 2);
  if (OPEN_TO_ALL.has(type)) return {};
  const refuse = (cause: string) => new FillwatchError(`order.outputs[0].context: ${cause}`, { status: 400 });
  const length = EXCLUSIVE.get(type);
  if (!length) throw refuse(`has the unknown order type 0x${type}`);

  const context = Buffer.from(hex, 'hex');
  // Stellar outputs append a zero byte.
  if (context.length !== length && !(context.length === length + 1 && context[length] === 0)) {
    throw refuse(`must be ${length} bytes for the order type 0x${type}, not ${context.length}`);
  }
  return { exclusiveFor: `0x${context.toString('hex', 1, 33)}`, exclusiveUntil: context.readUInt32BE(33) };
}

/** The `order.opened` of a StandardOrder. It throws, naming the field, if the order cannot be read. */
export function orderOpened(standardOrder: StandardOrder, opening: OpeningDetails): OrderOpened {
  const { order } = refusing(() => parse(openedOrder, asSent({ order: standardOrder })));
  // Amounts of different tokens cannot be added up, so the first input's token is taken for the quoted one.
  const quoted = order.inputs.filter(([token]) => token === order.inputs[0]?.[0]);
  const event: OrderOpened = {
    type: 'order.opened',
    orderId: opening.orderId,
    at: opening.at,
    txHash: opening.txHash,
    quote: opening.quote,
    originChain: order.originChainId,
    fillDeadline: iso(order.fillDeadline),
    inputAmount: opening.inputAmount ?? String(quoted.reduce((sum, [, amount]) => sum + amount, 0n)),
    outputs: order.outputs.map((output) => ({
      chain: output.chainId,
      hasCall: Boolean(output.callbackData || output.call),
    })),
    ...exclusivityOf(order.outputs[0]?.context),
  };
  encodeEvent(event);
  return event;
}

/**
 * An `output.filled` for each output of the order that an OutputFilled log fills. The log holds no index. Identical
 * outputs share one fill record on chain, so one log fills them all. Anyone can have the settler log an output of their
 * own under any order's id, so a log that matches none gives no event.
 */
export function outputsFilled(standardOrder: StandardOrder, filled: OutputFilled, txHash?: string): Fill[] {
  const { order, log } = refusing(() => parse(filledOrder, asSent({ order: standardOrder, log: filled })));
  const { orderId, solver: filler, timestamp } = log;
  return order.outputs.flatMap((output, outputIndex) =>
    output === log.output ? { type: 'output.filled', orderId, at: iso(timestamp), filler, outputIndex, txHash } : [],
  );
}
