import { createHash } from 'node:crypto';
import { readAddress } from './address.ts';

/** The eight fields of an Open Intents output. Bytes and addresses are hex, with `0x`. */
export interface OutputFields {
  oracle: string;
  settler: string;
  chainId: bigint;
  token: string;
  amount: bigint;
  recipient: string;
  callbackData: string;
  context: string;
}

export const wordOf = (value: string | bigint) => Buffer.from(BigInt(value).toString(16).padStart(64, '0'), 'hex');
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest();
const digest = (hex: string) => sha256(Buffer.from(hex.slice(2), 'hex'));

/**
 * What ties a fill's log to its output: SHA-256 of the fields as eight 32-byte words, each of the last two being the
 * SHA-256 of its bytes. Pending orders hold these hashes, so the recipe can never change.
 */
export function outputHash(output: OutputFields): string {
  const { oracle, settler, chainId, token, amount, recipient, callbackData, context } = output;
  const words = [oracle, settler, chainId, token, amount, recipient].map((field) =>
    wordOf(typeof field === 'string' ? readAddress(field) : field),
  );
  return `0x${sha256(Buffer.concat([...words, digest(callbackData), digest(context)])).toString('hex')}`;
}
