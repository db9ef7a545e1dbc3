import { createHash } from 'node:crypto';
import { base58, createBase58check } from '@scure/base';
import { type Address, type Chain, isEvm } from '../rules/ids.ts';
import type { Opening } from '../rules/orders/facts.ts';
import { remembering, scalar, Unreadable } from './parse.ts';
import { respelledAddress } from './spellings.ts';

const base58check = createBase58check((bytes: Uint8Array) => createHash('sha256').update(bytes).digest());
const TRON_PREFIX = '41';
const FORMS = 'an address: 20 or 32 bytes of hex, Solana base58, or a Tron address';

export const ZERO_ADDRESS = `0x${'00'.repeat(20)}` as Address;

export function readAddress(value: string | number): Address {
  const text = typeof value === 'string' ? value.trim() : '';
  const hex = /^(?:0x)?(?:41([0-9a-f]{40})|([0-9a-f]{40}|[0-9a-f]{64}))$/i.exec(text);
  const digits = hex?.[1] ?? hex?.[2] ?? fromBase58(text);
  return respelledAddress(`0x${digits.toLowerCase().replace(/^0{24}(?=.{40}$)/, '')}` as Address);
}

function fromBase58(text: string): string {
  if (!/^[1-9A-HJ-NP-Za-km-z]{32,44}$/.test(text)) throw new Unreadable(`must be ${FORMS}`);
  const bytes = Buffer.from(base58.decode(text));
  if (bytes.length === 32) return bytes.toString('hex');
  if (bytes.length !== 25 || bytes.toString('hex', 0, 1) !== TRON_PREFIX) throw new Unreadable(`must be ${FORMS}`);
  if (base58check.encode(bytes.subarray(0, 21)) !== text)
    throw new Unreadable('is a Tron address with a wrong checksum');
  return bytes.toString('hex', 1, 21);
}

export const address = scalar(FORMS, remembering(readAddress));

export const addressBytes = (value: Address): Buffer => Buffer.from(value.slice(2).padStart(64, '0'), 'hex');

export const isTwentyBytes = (value: Address): boolean => value.length === 42;

const isTron = (chain: Chain) => chain.startsWith('tron:');

/** EVM chains and Tron have addresses of 20 bytes, and the others do not. The zero address is every chain's. */
export const canBelongTo = (value: Address, chain: Chain): boolean =>
  value === ZERO_ADDRESS || isTwentyBytes(value) === (isEvm(chain) || isTron(chain));

/** An order can name its solver by an address of either end: an order to Solana may be exclusive to an EVM address. */
export function chainOfAddress(value: Address, { outputs, originChain }: Opening, outputIndex = 0): Chain {
  const destination = outputs[outputIndex]?.chain ?? originChain;
  const chains = [destination, originChain, ...outputs.map(({ chain }) => chain)];
  return chains.find((chain) => canBelongTo(value, chain)) ?? destination;
}

/** An address as its chain's own users write it. One that cannot belong to that chain stays in hex. */
export function spellAddress(value: Address, chain: Chain): string {
  if (!canBelongTo(value, chain)) return value;
  if (chain.startsWith('solana:')) return base58.encode(addressBytes(value));
  return isTron(chain) ? base58check.encode(Buffer.from(TRON_PREFIX + value.slice(2), 'hex')) : value;
}
