import { createHash, createPublicKey, type KeyObject, verify } from 'node:crypto';
import { Unreadable } from './parse.ts';

const SIGNATURE = 64;
const KEY = 32;
const VERSION_0 = 0x80;
const VERSION_1 = 0x81;
/** The largest transactions have 4,096 bytes. This leaves room, and bounds the work. */
const MOST_CHARACTERS = 8192;

export interface Transaction {
  /** What the signatures sign. */
  message: Buffer;
  /** The public keys of those who must sign, end to end. */
  signers: Buffer;
  signatures: Buffer;
}

/** It may well be a transaction, of a version that came after this code. */
export class LaterVersion extends Unreadable {}

/** Reads a legacy, version 0 or version 1 transaction in base64. It walks the whole, so only a well-formed one passes. */
export function readTransaction(transaction: unknown): Transaction {
  const text = base64Of(transaction);
  if (text === '') throw new Unreadable('must be a Solana transaction in base64');
  const cursor = new Cursor(Buffer.from(text, 'base64'));
  const read = cursor.peek() < VERSION_1 ? signaturesFirst(cursor) : signaturesLast(cursor);
  if (cursor.offset < cursor.bytes.length) throw malformed('bytes follow its end');
  return read;
}

/** Its base64 without white space, or empty text if it is anything else or too long for a transaction. */
export function base64Of(transaction: unknown): string {
  if (typeof transaction !== 'string' || transaction.length > MOST_CHARACTERS) return '';
  const text = transaction.replace(/\s/g, '');
  // Buffer.from would skip whatever is not base64.
  return /^[\w+/-]+={0,2}$/.test(text) ? text : '';
}

export const messageHash = ({ message }: Transaction): string =>
  createHash('sha256').update(message).digest('base64url');

/** The signers, counting from 0, whose signature is absent or wrong. With `only`, no other is checked. */
export function missingSigners(transaction: Transaction, only?: number | false): number[] {
  const missing: number[] = [];
  for (let signer = 0; signer < transaction.signers.length / KEY; signer++) {
    if ((only === undefined || signer === only) && !isSigned(transaction, signer)) missing.push(signer);
  }
  return missing;
}

function isSigned({ message, signers, signatures }: Transaction, signer: number): boolean {
  // Solana takes none of the signatures unless there is exactly one for each signer.
  if (signatures.length / SIGNATURE !== signers.length / KEY) return false;
  const key = signers.subarray(signer * KEY, (signer + 1) * KEY);
  return verifyStrict(key, message, signatures.subarray(signer * SIGNATURE, (signer + 1) * SIGNATURE));
}

/**
 * Solana's `verify_strict`. OpenSSL already refuses an S that is not reduced, but takes a key or an R of small order,
 * with which a reply would pass the last look and then fail on chain.
 */
export const verifyStrict = (key: Buffer, message: Buffer, signature: Buffer): boolean =>
  signature.length === SIGNATURE &&
  !hasSmallOrder(key) &&
  !hasSmallOrder(signature) &&
  verify(null, message, publicKey(key.toString('base64url')), signature);

const FIELD = 2n ** 255n - 19n;
const ORDER_8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
/** The y coordinates of the eight points whose order divides 8. */
const SMALL_ORDER = new Set([0n, 1n, FIELD - 1n, ORDER_8, FIELD - ORDER_8]);

/** A point is the first 32 bytes: y, lowest byte first and not always reduced, under one bit for the sign of x. */
function hasSmallOrder(point: Buffer): boolean {
  const encoded = BigInt(`0x${Buffer.from(point.subarray(0, KEY)).reverse().toString('hex')}`);
  return SMALL_ORDER.has(BigInt.asUintN(255, encoded) % FIELD);
}

/** A maker signs with the same key again and again, and importing it each time would slow the last look. */
const publicKeys = new Map<string, KeyObject>();
const KEYS_KEPT = 1024;

function publicKey(x: string): KeyObject {
  if (publicKeys.size >= KEYS_KEPT) publicKeys.clear();
  const key = publicKeys.get(x) ?? createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  publicKeys.set(x, key);
  return key;
}

/** Legacy and version 0. */
function signaturesFirst(cursor: Cursor): Transaction {
  const signatures = cursor.take(cursor.length() * SIGNATURE);
  const message = cursor.bytes.subarray(cursor.offset);
  const versioned = cursor.peek() >= VERSION_0;
  if (versioned) version(cursor, VERSION_0);
  const signerCount = cursor.byte();
  cursor.skip(2); // the rest of the header
  const accounts = cursor.take(cursor.length() * KEY);
  cursor.skip(KEY); // blockhash
  skipEntries(cursor, 1); // instructions: program, accounts, data
  if (versioned) skipEntries(cursor, KEY); // lookups: table, writable, read-only
  return { message, signers: accounts.subarray(0, signerCount * KEY), signatures };
}

function skipEntries(cursor: Cursor, head: number): void {
  for (let left = cursor.length(); left > 0; left--) {
    cursor.skip(head);
    cursor.skip(cursor.length());
    cursor.skip(cursor.length());
  }
}

/** Version 1, as in SIMD-0385. */
function signaturesLast(cursor: Cursor): Transaction {
  version(cursor, VERSION_1);
  const signerCount = cursor.byte();
  cursor.skip(2); // the rest of the header
  const settings = cursor.take(4).readUInt32LE();
  cursor.skip(KEY); // blockhash
  const instructionCount = cursor.byte();
  const accounts = cursor.take(cursor.byte() * KEY);
  for (let bits = settings; bits > 0; bits >>>= 1) cursor.skip(4 * (bits & 1));
  let payloads = 0;
  for (let left = instructionCount; left > 0; left--) {
    cursor.skip(1); // program
    payloads += cursor.byte() + cursor.take(2).readUInt16LE(); // accounts, data
  }
  cursor.skip(payloads);
  const message = cursor.bytes.subarray(0, cursor.offset);
  return {
    message,
    signers: accounts.subarray(0, signerCount * KEY),
    signatures: cursor.take(signerCount * SIGNATURE),
  };
}

function version(cursor: Cursor, expected: number): void {
  const prefix = cursor.byte();
  if (prefix > VERSION_1) throw new LaterVersion(`is a Solana transaction of version ${prefix - VERSION_0}`);
  if (prefix !== expected) throw malformed('in version 1 the signatures come last');
}

const malformed = (cause: string) => new Unreadable(`is not a Solana transaction: ${cause}`);

class Cursor {
  readonly bytes: Buffer;
  offset = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  skip(length: number): void {
    this.offset += length;
    if (this.offset > this.bytes.length) throw malformed('it ends too early');
  }

  take(length: number): Buffer {
    this.skip(length);
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  /** 0 at the end, where the next read fails. */
  peek(): number {
    return this.bytes[this.offset] ?? 0;
  }

  byte(): number {
    const byte = this.peek();
    this.skip(1);
    return byte;
  }

  /** Solana's compact-u16: seven bits a byte, lowest first. */
  length(): number {
    for (let value = 0, shift = 0; shift <= 14; shift += 7) {
      const next = this.byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) return value;
    }
    throw malformed('a length is out of range');
  }
}
