import { expect, test } from 'vitest';
import { compareReplies, judgeSwap } from '../../../../shared/rules/makers/swap.ts';

const offered = { offer: { at: 0, messageHash: 'sent' }, deadline: 10_000, makerSigner: 1 };
const inTime = { at: 10_000, messageHash: 'sent' };
const ending = { at: 12_000 };

test.each([
  ['unfilled late_response', { submitted: { at: 10_001, tampered: true }, confirmed: ending }],
  ['excluded withdrawn', { submitted: { at: 10_001 }, withdrawn: ending }],
  ['excluded tampered', { submitted: { at: 1, unreadable: true }, withdrawn: ending }],
  ['excluded tampered', { offer: { at: 0, laterVersion: true }, submitted: { at: 1, tampered: true } }],
  ['excluded tampered', { submitted: { ...inTime, messageHash: 'changed' }, confirmed: ending }],
  ['excluded tampered', { submitted: { ...inTime, tampered: true } }],
  ['filled confirmed', { submitted: inTime, confirmed: ending, failed: ending }],
  ['filled confirmed', { confirmed: ending, expired: ending }],
  ['filled confirmed', { submitted: { ...inTime, missingSigners: [1] }, confirmed: ending, withdrawn: ending }],
  ['excluded withdrawn', { submitted: { ...inTime, missingSigners: [1] }, withdrawn: ending }],
  ['unfilled not_signed', { submitted: { ...inTime, missingSigners: [1] }, failed: ending }],
  ['unfilled not_signed', { submitted: { at: 1, unsigned: true } }],
  ['pending accepted', { submitted: { ...inTime, missingSigners: [0] } }],
  ['pending accepted', { submitted: { ...inTime, missingSigners: [1] }, makerSigner: undefined }],
  ['excluded failed_on_chain', { submitted: inTime, failed: ending }],
  ['pending accepted', { submitted: inTime, expired: ending, waitOverAt: 1 }],
  ['pending accepted', { submitted: { at: 1 } }],
  ['pending accepted', { offer: { at: 0 }, submitted: inTime }],
  ['unfilled no_response', { expired: ending }],
  ['unfilled no_response', { waitOverAt: 1 }],
  ['excluded venue_lost', { waitOverAt: 1, venueLost: true }],
  ['unfilled no_response', { waitOverAt: 1, venueLost: true, expired: ending }],
  ['excluded excused', { waitOverAt: 1, excusedBy: 'x' }],
  ['pending waiting', {}],
])('a swap is %s, given %j', (expected, facts) => {
  const { outcome, reason } = judgeSwap({ ...offered, ...facts });
  expect(`${outcome} ${reason}`).toBe(expected);
});

test.each([
  ['duplicate', inTime, { ...inTime, missingSigners: [0] }],
  ['duplicate', { at: 1, tampered: true }, { at: 1, unreadable: true }],
  ['conflict', { ...inTime, missingSigners: [] }, { ...inTime, missingSigners: [1] }],
  ['conflict', inTime, { ...inTime, messageHash: 'changed' }],
])('a second reply is a %s if the first was %j and it is %j', (status, recorded, reported) => {
  expect(compareReplies(recorded, reported, 1).status).toBe(status);
});
