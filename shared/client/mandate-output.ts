import { keccak_256 } from '@noble/hashes/sha3';
import * as z from 'zod';
import { addressBytes, readAddress } from '../contract/address.ts';
import { chain } from '../contract/chain.ts';
import { outputHash, wordOf } from '../contract/output-hash.ts';
import { optional, scalar } from '../contract/parse.ts';
import { amount } from '../contract/scalars.ts';
import { type Chain, isEvm } from '../rules/ids.ts';
import type { Id } from './auction.ts';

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

const bytes = optional(
  z
    .string()
    .transform((text) => text.replace(/^0x/i, '').toLowerCase())
    .refine((hex) => hex.length % 2 === 0 && !/[^0-9a-f]/.test(hex), 'must be bytes in hex'),
);

const numberOf = (chain: Chain) => /:(\d+)$/.exec(chain)?.[1];

/** The 32 bytes that the settler sees. Unlike an address, they keep the padding of Tron's 21-byte form. */
const word = scalar('32 bytes of hex, or an address', (value) => {
  const digits = /^(?:0x)?([0-9a-f]{64})$/i.exec(String(value).trim())?.[1];
  return `0x${digits?.toLowerCase() ?? addressBytes(readAddress(value)).toString('hex')}`;
});

/** An output in one spelling, with its hash. The settler tells outputs apart by the same eight fields. */
export const mandateOutput = z
  .object({
    oracle: word,
    settler: word,
    chainId: chain.refine(numberOf, 'must be a chain whose id is a number'),
    token: word,
    amount,
    recipient: word,
    callbackData: bytes,
    call: bytes,
    context: bytes,
  })
  .transform(({ chainId: chain, callbackData, call, context, ...rest }) => {
    const chainId = BigInt(numberOf(chain) ?? 0);
    const fields = { ...rest, chainId, callbackData: `0x${callbackData || call || ''}`, context: `0x${context ?? ''}` };
    return { ...fields, chain, hash: outputHash(fields) };
  });
type Output = z.output<typeof mandateOutput>;

/** The output's key in its settler's records: six words, and then each of the last two fields after its length. */
export function settlerHash({ oracle, settler, chainId, token, amount, recipient, callbackData, context }: Output) {
  const words = [oracle, settler, chainId, token, amount, recipient].map(wordOf);
  const tails = [callbackData, context]
    .map((hex) => Buffer.from(hex.slice(2), 'hex'))
    .flatMap((bytes) => [Buffer.of(bytes.length >> 8, bytes.length), bytes]);
  return `0x${Buffer.from(keccak_256(Buffer.concat([...words, ...tails]))).toString('hex')}`;
}

/** A context's first byte is its order type: limit, Dutch auction, and the exclusive form of each. */
const ORDER_TYPES = new Map([
  ['0x00', { length: 1, isExclusive: false }],
  ['0x01', { length: 41, isExclusive: false }],
  ['0xe0', { length: 37, isExclusive: true }],
  ['0xe1', { length: 73, isExclusive: true }],
]);

function faultOfContext({ context, chain }: Output): string | undefined {
  if (context === '0x') return undefined;
  const [type, length] = [context.slice(0, 4), context.length / 2 - 1];
  const wanted = ORDER_TYPES.get(type)?.length;
  if (!wanted) return `has the unknown order type ${type}`;
  const isStellars = chain.startsWith('stellar:') && length === wanted + 1 && context.endsWith('00');
  if (length === wanted || isStellars) return undefined;
  return `must be ${wanted} ${wanted === 1 ? 'byte' : 'bytes'} for the order type ${type}, not ${length}`;
}

/** An output that its settler would not revert on. Nobody can fill any other, so it must not become a miss. */
export const fillableOutput = mandateOutput.superRefine((output, check) => {
  const fault = faultOfContext(output);
  if (fault) check.addIssue({ code: 'custom', path: ['context'], message: fault });
  for (const field of ['oracle', 'token'] as const) {
    if (!isEvm(output.chain) || BigInt(output[field]) < 2n ** 160n) continue;
    const message = 'must be an address of 20 bytes on an EVM chain: the settler reverts if its upper 12 bytes are set';
    check.addIssue({ code: 'custom', path: [field], message });
  }
});

export function exclusivityOf({ context }: Output): { exclusiveFor?: string; exclusiveUntil?: number } {
  if (!ORDER_TYPES.get(context.slice(0, 4))?.isExclusive) return {};
  const bytes = Buffer.from(context.slice(2), 'hex');
  return { exclusiveFor: `0x${bytes.toString('hex', 1, 33)}`, exclusiveUntil: bytes.readUInt32BE(33) };
}
