/** A made-up Solana transaction with two signers and one instruction: legacy, or version 0 with a lookup table. */
export function solanaTransaction({ versioned = false, data = [1, 2, 3], makerSignature = 0 } = {}) {
  const filled = (length, byte) => Array(length).fill(byte);
  const length = (count) => (count < 128 ? [count] : [0x80 | (count & 0x7f), count >> 7]);
  return Buffer.from([
    ...[2, ...filled(64, 0x5e), ...filled(64, makerSignature)],
    ...(versioned ? [0x80] : []),
    ...[2, 0, 1],
    ...[3, ...filled(32, 0xa1), ...filled(32, 0xa2), ...filled(32, 0xa3)],
    ...filled(32, 0xbb),
    ...[1, 2, 2, 0, 1, ...length(data.length), ...data],
    ...(versioned ? [1, ...filled(32, 0xcc), 1, 4, 2, 5, 6] : []),
  ]).toString('base64');
}
