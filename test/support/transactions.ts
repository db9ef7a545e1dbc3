import { createPrivateKey, createPublicKey, sign } from 'node:crypto';

const PKCS8_ED25519 = Buffer.from('302e020100300506032b657004220420', 'hex');
const filled = (length, byte) => Array(length).fill(byte);

/** The taker, the maker and a stranger. Their seeds are fixed, so that seeded tests repeat. */
const SECRETS = [1, 2, 3].map((seed) =>
  createPrivateKey({ key: Buffer.concat([PKCS8_ED25519, Buffer.alloc(32, seed)]), format: 'der', type: 'pkcs8' }),
);
export const ACCOUNTS = SECRETS.map((secret) =>
  Buffer.from(createPublicKey(secret).export({ format: 'jwk' }).x, 'base64url'),
);

/**
 * A made-up Solana transaction with one instruction, in base64. `signedBy` says whose key fills each signer's slot,
 * which stays empty for `null`: `[0, null]` is an offer, `[0, 1]` an honest reply and `[0, 2]` a forgery.
 */
export function transactionOf({ version = 'legacy', data = [1, 2, 3], signedBy = [0, null] } = {}) {
  const header = [signedBy.length, 0, 0];
  const accounts = [3, ...ACCOUNTS.flatMap((key) => [...key])];
  const blockhash = filled(32, 0xbb);
  const signaturesLast = version >= 1;
  const length = data.length < 128 ? [data.length] : [0x80 | (data.length & 0x7f), data.length >> 7];
  const message = Buffer.from(
    signaturesLast
      ? [
          ...[0x80 + version, ...header, 0b111, 0, 0, 0, ...blockhash, 1, ...accounts],
          ...filled(12, 5), // a priority fee and a compute limit
          ...[2, 2, data.length & 0xff, data.length >> 8, 0, 1, ...data],
        ]
      : [
          ...(version === 0 ? [0x80] : []),
          ...[...header, ...accounts, ...blockhash, 1, 2, 2, 0, 1, ...length, ...data],
          ...(version === 0 ? [1, ...filled(32, 0xcc), 1, 4, 2, 5, 6] : []),
        ],
  );
  const signatures = signedBy.map((who) => (who === null ? Buffer.alloc(64) : sign(null, message, SECRETS[who])));
  const parts = signaturesLast ? [message, ...signatures] : [Buffer.of(signedBy.length), ...signatures, message];
  return Buffer.concat(parts).toString('base64');
}

export const OFFERED = transactionOf();
export const SIGNED = transactionOf({ signedBy: [0, 1] });
export const CHANGED = transactionOf({ signedBy: [0, 1], data: [1, 2, 4] });
