import * as z from 'zod';
import { address, readAddress } from '../contract/address.ts';
import { chain } from '../contract/chain.ts';
import { parse } from '../contract/parse.ts';
import { amount, id } from '../contract/scalars.ts';
import { iso, time } from '../contract/time.ts';
import type { Id } from './auction.ts';
import { refusing } from './error.ts';
import { encodeEvent, type FillwatchEvent } from './events.ts';
import { exclusivityOf, fillableOutput, type MandateOutput, mandateOutput, settlerHash } from './mandate-output.ts';
import { asSent } from './wire.ts';

/** Pairs of a token id and an amount. */
type Inputs = readonly (readonly Id[])[];

/** The fields of a `StandardOrder` that Fillwatch needs. */
export interface StandardOrder {
  originChainId: Id;
  fillDeadline: Id;
  inputs: Inputs;
  outputs: readonly MandateOutput[];
}

/** The same of a `MultichainOrder`, whose inputs lie on several chains under one order id. */
export interface MultichainOrder {
  fillDeadline: Id;
  inputs: readonly { chainId: Id; inputs: Inputs }[];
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
export type OpeningDetails = Pick<
  OrderOpened,
  'orderId' | 'at' | 'quote' | 'txHash' | 'inputAmount' | 'inputSettler' | 'segment'
>;

/** Checks an argument, and refuses it under its name. */
const read = <Value>(name: string, schema: z.ZodType<Value>, input: unknown): Value =>
  refusing(() => parse(z.object({ [name]: schema }), asSent({ [name]: input })))[name] as Value;

const someOf = <Value>(entry: z.ZodType<Value>, what: string) =>
  z
    .array(entry)
    .min(1, `must have at least one ${what}`)
    .transform((entries) => entries as [Value, ...Value[]]);

/** Amounts of different tokens cannot be added up, so the first input's token is taken for the quoted one. */
const inputAmount = z
  .array(z.tuple([z.union([z.string(), z.number()]).transform(String), amount]))
  .transform((inputs) => inputs.reduce((sum, [token, amount]) => (token === inputs[0]?.[0] ? sum + amount : sum), 0n));

const terms = z.object({ fillDeadline: time, outputs: someOf(fillableOutput, 'output') });

const standardOrder = terms
  .extend({ originChainId: chain, inputs: inputAmount })
  .transform((order) => ({ ...order, otherOrigins: undefined }));

/** Its first chain stands for its origin. One asset has another token on each chain, so each chain's first is counted. */
const multichainOrder = terms
  .extend({ inputs: someOf(z.object({ chainId: chain, inputs: inputAmount }), 'chain') })
  .transform(({ inputs: origins, ...terms }) => ({
    ...terms,
    originChainId: origins[0].chainId,
    otherOrigins: origins.slice(1).map(({ chainId }) => chainId),
    inputs: origins.reduce((sum, { inputs }) => sum + inputs, 0n),
  }));

const isMultichain = (order: StandardOrder | MultichainOrder) => Object.hasOwn(order?.inputs?.[0] ?? {}, 'chainId');

/** An order's one `order.opened`. It throws, naming the field, if the order cannot be read or nobody could fill it. */
export function orderOpened(given: StandardOrder | MultichainOrder, opening: OpeningDetails): OrderOpened {
  const order = isMultichain(given) ? read('order', multichainOrder, given) : read('order', standardOrder, given);
  const event: OrderOpened = {
    type: 'order.opened',
    orderId: opening.orderId,
    at: opening.at,
    txHash: opening.txHash,
    quote: opening.quote,
    segment: opening.segment,
    originChain: order.originChainId,
    fillDeadline: iso(order.fillDeadline),
    inputAmount: opening.inputAmount ?? String(order.inputs),
    inputSettler: opening.inputSettler,
    otherOrigins: opening.inputSettler ? order.otherOrigins : undefined,
    outputs: order.outputs.map((output) => ({
      chain: output.chain,
      hasCall: output.callbackData !== '0x',
      token: readAddress(output.token),
      amount: String(output.amount),
      recipient: readAddress(output.recipient),
      settler: readAddress(output.settler),
      hash: output.hash,
      settlerHash: settlerHash(output),
    })),
    ...exclusivityOf(order.outputs[0]),
  };
  encodeEvent(event);
  return event;
}

const fillLog = z.object({ orderId: id, solver: address, timestamp: time, output: mandateOutput });

function readLog(filled: OutputFilled, txHash: string | undefined) {
  const { orderId, solver: filler, timestamp, output } = read('log', fillLog, filled);
  return { fill: { type: 'output.filled', orderId, at: iso(timestamp), filler, txHash } as const, hash: output.hash };
}

/** The `output.filled` of an OutputFilled log. Fillwatch finds the output by its hash, whichever is reported first. */
export function outputFilled(filled: OutputFilled, txHash?: string): Fill {
  const { fill, hash } = readLog(filled, txHash);
  return { ...fill, outputHash: hash };
}

/**
 * For an indexer that has the order at hand: an `output.filled` for each output that the log fills. Anyone can have the
 * settler log an output of their own under any order's id, and here such a log gives no event, and so no conflict.
 */
export function outputsFilled(order: StandardOrder | MultichainOrder, filled: OutputFilled, txHash?: string): Fill[] {
  const { outputs } = read('order', z.object({ outputs: z.array(mandateOutput) }), order);
  const { fill, hash } = readLog(filled, txHash);
  return outputs.flatMap((output, outputIndex) => (output.hash === hash ? { ...fill, outputIndex } : []));
}
