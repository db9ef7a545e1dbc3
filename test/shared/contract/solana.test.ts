import { createHash, createPublicKey, verify } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineReply } from '../../../shared/contract/maker-events.ts';
import { LaterVersion, readTransaction, verifyStrict } from '../../../shared/contract/solana.ts';
import { ACCOUNTS, SIGNED, transactionOf } from '../../support/transactions.ts';

const holds = (...arbitraries) => fc.assert(fc.property(...arbitraries), { seed: 1, numRuns: 300 });
const VERSIONS = ['legacy', 0, 1];
const shapes = fc.record({
  version: fc.constantFrom(...VERSIONS),
  data: fc.array(fc.nat(255), { maxLength: 400, size: 'max' }),
  signedBy: fc.constant([0, 1]),
});

test('a changed byte changes the message, or else spoils the one signature that it lies in', () =>
  holds(shapes, fc.nat(), fc.integer({ min: 1, max: 255 }), (shape, position, flip) => {
    const { messageHash } = examineReply(transactionOf(shape));
    const changed = Buffer.from(transactionOf(shape), 'base64');
    const offset = position % changed.length;
    changed[offset] ^= flip;
    const signer = Math.floor((offset - (shape.version === 1 ? changed.length - 128 : 1)) / 64);
    const examined = examineReply(changed.toString('base64'));
    if (signer === 0 || signer === 1) expect(examined).toEqual({ messageHash, missingSigners: [signer] });
    else expect(examined.messageHash).not.toBe(messageHash);
  }));

test('one that is cut short or added to is unreadable', () =>
  holds(shapes, fc.nat(), (shape, position) => {
    const whole = Buffer.from(transactionOf(shape), 'base64');
    for (const wrong of [whole.subarray(0, position % whole.length), Buffer.concat([whole, Buffer.of(0)])]) {
      expect(examineReply(wrong.toString('base64'))).toEqual({ unreadable: true });
    }
  }));

test.each(VERSIONS)("a signature of version %s counts only if it is its own signer's", (version) => {
  const missing = (signedBy, only) => examineReply(transactionOf({ version, signedBy }), only).missingSigners;
  expect([missing([0, 1]), missing([0, null]), missing([0, 2]), missing([1, 0])]).toEqual([[], [1], [1], [0, 1]]);
  expect([missing([1, 0], 1), missing([1, 0], false), missing([null], 1)]).toEqual([[1], [], []]);
});

test('a signature too few or too many leaves the transaction unsigned', () => {
  const bytes = Buffer.from(SIGNED, 'base64');
  const [taker, maker, message] = [bytes.subarray(1, 65), bytes.subarray(65, 129), bytes.subarray(129)];
  for (const signatures of [[taker], [taker, maker, maker]]) {
    const reply = Buffer.concat([Buffer.of(signatures.length), ...signatures, message]).toString('base64');
    expect(examineReply(reply)).toEqual({ ...examineReply(SIGNED), missingSigners: [0, 1] });
  }
});

const GROUP_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;
const numberOf = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
const bytesOf = (number) => Buffer.from(number.toString(16).padStart(64, '0'), 'hex').reverse();
const sha512 = (...parts) => createHash('sha512').update(Buffer.concat(parts)).digest();
const verifyLoosely = (key, message, signature) =>
  verify(
    null,
    message,
    createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: key.toString('base64url') } }),
    signature,
  );

test("a maker's signature counts for nothing if its R has small order, or its S is not reduced", () => {
  const bytes = Buffer.from(SIGNED, 'base64');
  const [honest, message] = [bytes.subarray(65, 129), bytes.subarray(129)];
  const secret = (numberOf(sha512(Buffer.alloc(32, 2)).subarray(0, 32)) & (2n ** 254n - 8n)) | (2n ** 254n);
  const neutral = bytesOf(1n);
  const weak = Buffer.concat([
    neutral,
    bytesOf((numberOf(sha512(neutral, ACCOUNTS[1], message)) * secret) % GROUP_ORDER),
  ]);
  const unreduced = Buffer.concat([honest.subarray(0, 32), bytesOf(numberOf(honest.subarray(32)) + GROUP_ORDER)]);
  expect(verifyLoosely(ACCOUNTS[1], message, weak)).toBe(true);
  for (const signature of [weak, unreduced]) {
    const reply = Buffer.concat([bytes.subarray(0, 65), signature, message]);
    expect(examineReply(reply.toString('base64')).missingSigners).toEqual([1]);
  }
});

test.each([
  `01${'00'.repeat(31)}`,
  `01${'00'.repeat(30)}80`,
  '00'.repeat(32),
  `${'00'.repeat(31)}80`,
  `ec${'ff'.repeat(30)}7f`,
  `ed${'ff'.repeat(30)}7f`,
  `ee${'ff'.repeat(31)}`,
  '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05',
  '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85',
  'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a',
  'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa',
])('the key %s, which has small order and for which anyone can sign, signs nothing', (hex) => {
  const key = Buffer.from(hex, 'hex');
  // With the base point as R and 1 as S, a plain check passes at least one message in eight.
  const signature = Buffer.concat([Buffer.from(`58${'66'.repeat(31)}`, 'hex'), bytesOf(1n)]);
  const message = Array.from({ length: 100 }, (_, i) => Buffer.of(i)).find((one) => verifyLoosely(key, one, signature));
  expect([message?.length, verifyStrict(key, message, signature)]).toEqual([1, false]);
});

test('the largest transaction of version 1 is read', () => {
  const transaction = transactionOf({ version: 1, data: Array(3812).fill(7), signedBy: [0, 1] });
  expect([Buffer.from(transaction, 'base64').length, examineReply(transaction).missingSigners]).toEqual([4096, []]);
});

test('a later version is told from nonsense, wherever its signatures stand', () => {
  const signaturesFirst = (prefix) => Buffer.from(transactionOf({ version: 0 }), 'base64').fill(prefix, 129, 130);
  expect(() => readTransaction(transactionOf({ version: 2 }))).toThrow(LaterVersion);
  expect(() => readTransaction(signaturesFirst(0x82).toString('base64'))).toThrow(LaterVersion);
  expect(() => readTransaction(signaturesFirst(0x81).toString('base64'))).toThrow('the signatures come last');
});

test('base64 may be wrapped, unpadded or URL-safe', () => {
  const transaction = transactionOf({ data: [0xff, 0xfe, 0xfb, 0xff] });
  for (const spelling of [
    transaction.replace(/.{76}/g, '$&\r\n'),
    Buffer.from(transaction, 'base64').toString('base64url'),
  ]) {
    expect(readTransaction(spelling)).toEqual(readTransaction(transaction));
  }
});
