import { verifyStrict } from '../contract/solana.ts';

const OFF_CHAIN = Buffer.from('\xffsolana offchain', 'latin1');
const NO_APPLICATION = Buffer.alloc(32);
/** Printable ASCII, UTF-8, and long UTF-8. Signers choose differently for the same text. */
const FORMATS = [0, 1, 2];

/** Whether the key signed the message: its bare bytes, or inside one of Solana's off-chain message envelopes. */
export function isSolanaSignature(publicKey: Buffer, message: string, signature: Uint8Array): boolean {
  const text = Buffer.from(message);
  return [text, ...envelopes(publicKey, text)].some((signed) =>
    verifyStrict(publicKey, signed, Buffer.from(signature)),
  );
}

function envelopes(signer: Buffer, text: Buffer): Buffer[] {
  const length = [text.length & 255, text.length >> 8];
  const signers = [1, ...signer];
  const headers = [
    // Version 0, as `solana sign-offchain-message` writes it, and as its specification and Ledger have it.
    ...FORMATS.map((format) => [0, format, ...length]),
    ...FORMATS.map((format) => [0, ...NO_APPLICATION, format, ...signers, ...length]),
    // Version 1, as @solana/kit writes it, and with the length that some signers keep.
    [1, ...signers],
    [1, ...signers, ...length],
  ];
  return headers.map((header) => Buffer.concat([OFF_CHAIN, Buffer.from(header), text]));
}
