import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineReply } from '../../../shared/contract/maker-events.ts';
import { LaterVersion, readTransaction } from '../../../shared/contract/solana.ts';
import { SIGNED, transactionOf } from '../../support/transactions.ts';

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
