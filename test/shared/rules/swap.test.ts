import { expect, test } from 'vitest';
import { judgeSwap } from '../../../shared/rules/swap.ts';

const offered = { offer: { at: 0, messageHash: 'sent' }, deadline: 10_000 };
const inTime = { at: 10_000, messageHash: 'sent' };
const ending = { at: 12_000 };

test.each([
  ['unfilled late_response', { submitted: { at: 10_001, tampered: true }, confirmed: ending }],
  ['excluded tampered', { submitted: { ...inTime, messageHash: 'changed' }, confirmed: ending }],
  ['excluded tampered', { submitted: { ...inTime, tampered: true } }],
  ['filled confirmed', { submitted: inTime, confirmed: ending, failed: ending }],
  ['filled confirmed', { confirmed: ending, expired: ending }],
  ['excluded failed_on_chain', { submitted: inTime, failed: ending }],
  ['pending accepted', { submitted: inTime, expired: ending, waitOverAt: 1 }],
  ['pending accepted', { submitted: { at: 1 } }],
  ['pending accepted', { offer: { at: 0 }, submitted: inTime }],
  ['unfilled no_response', { expired: ending }],
  ['unfilled no_response', { waitOverAt: 1 }],
  ['excluded excused', { waitOverAt: 1, excusedBy: 'x' }],
  ['pending waiting', {}],
])('%# is %s', (expected, facts) => {
  const { outcome, reason } = judgeSwap({ ...offered, ...facts });
  expect(`${outcome} ${reason}`).toBe(expected);
});
