import { createHash } from 'node:crypto';
import { Unreadable } from './parse.ts';

const SIGNATURE = 64;
const KEY = 32;
const VERSIONED = 0x80;
/** Solana's packets hold 1,232 bytes. This leaves room, and bounds the work. */
const MOST_CHARACTERS = 8192;

/**
 * The SHA-256 of a Solana transaction's message: everything after the signatures, which is what they sign. It takes
 * legacy and version 0 transactions, in base64.
 */
export function messageHash(transaction: unknown): string {
  const text =
    typeof transaction === 'string' && transaction.length <= MOST_CHARACTERS ? transaction.replace(/\s/g, '') : '';
  // Buffer.from would skip whatever is not base64.
  if (!/^[\w+/-]+={0,2}$/.test(text)) throw new Unreadable('must be a Solana transaction in base64');
  const bytes = Buffer.from(text, 'base64');
  return createHash('sha256')
    .update(bytes.subarray(messageStart(bytes)))
    .digest('base64url');
}

/** Walks the whole transaction, so that only a well-formed one gets a hash. */
function messageStart(bytes: Buffer): number {
  let offset = 0;
  const refuse = (cause: string) => new Unreadable(`is not a legacy or version 0 Solana transaction: ${cause}`);
  const skip = (length: number) => {
    offset += length;
    if (offset > bytes.length) throw refuse('it ends too early');
  };
  const byte = () => {
    skip(1);
    return bytes.readUInt8(offset - 1);
  };
  /** Solana's compact-u16: seven bits a byte, lowest first. */
  const length = () => {
    for (let value = 0, shift = 0; shift <= 14; shift += 7) {
      const next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) return value;
    }
    throw refuse('a length is out of range');
  };
  const each = (read: () => void) => {
    for (let left = length(); left > 0; left--) read();
  };
  const entry = (head: number) => () => {
    skip(head);
    skip(length());
    skip(length());
  };

  skip(length() * SIGNATURE);
  const start = offset;
  const first = byte();
  if (first > VERSIONED) throw refuse(`its version is ${first - VERSIONED}`);
  skip(first === VERSIONED ? 3 : 2); // the rest of the header
  skip(length() * KEY); // accounts
  skip(KEY); // blockhash
  each(entry(1)); // instructions: program, accounts, data
  if (first === VERSIONED) each(entry(KEY)); // lookups: table, writable, read-only
  if (offset < bytes.length) throw refuse('bytes follow its end');
  return start;
}
