import { describe, expect, test } from 'vitest';
import { judgeOrder } from '../../../../shared/rules/orders/outcome.ts';
import { ownerOf, termsOf } from '../../../../shared/rules/orders/terms.ts';
import { DEFAULT_POLICY, withOverride } from '../../../../shared/rules/policy.ts';
import { DAY, MINUTE, SECOND } from '../../../../shared/rules/time.ts';

const T = 1_800_000_000_000;
const [MAIN, SECOND_ADDRESS, OTHER] = ['0xa1', '0xa2', '0xb1'];
const quote = { solverId: 'a', issuedAt: T, expiresAt: T + MINUTE, inputAmount: '1000' };
const toAll = {
  at: T,
  recordedAt: T,
  originChain: 'eip155:1',
  fillDeadline: T + 2 * DAY,
  outputs: [{ chain: 'eip155:10' }],
  inputAmount: '1000',
  quote,
};
const exclusive = { ...toAll, exclusiveFor: MAIN, exclusiveUntil: T + MINUTE };
const twoOutputs = { outputs: [{ chain: 'eip155:10' }, { chain: 'eip155:137' }] };
const termsFor = (opening, policy = DEFAULT_POLICY, owner = {}) =>
  termsOf(opening, policy, { solverId: 'a', quotesReported: false, hasRoom: true, ...owner });

describe('whose order it is', () => {
  test.each([
    ['the registrant of its exclusive address', exclusive, 'b', 'b'],
    [
      'the quoting solver, if its quote named that unregistered address',
      { ...exclusive, quote: { ...quote, exclusiveFor: MAIN } },
      undefined,
      'a',
    ],
    [
      'nobody, if the quote named another address',
      { ...exclusive, quote: { ...quote, exclusiveFor: OTHER } },
      undefined,
      undefined,
    ],
    ['nobody, if the quote named none', exclusive, undefined, undefined],
    ['the quoting solver, if it is not exclusive', toAll, undefined, 'a'],
    ['nobody, with neither address nor quote', { ...toAll, quote: undefined }, undefined, undefined],
  ])('%s', (_, opening, registrant, owner) => expect(ownerOf(opening, registrant)).toBe(owner));
});

describe('the window and the wait', () => {
  test.each([
    ['exclusive', exclusive, 60, 660],
    ['from an EVM chain', toAll, 90, 690],
    ['from another chain', { ...toAll, originChain: 'tron:728126428' }, 120, 720],
    ['counted from the quote', { ...toAll, quote: { ...quote, issuedAt: T - 30 * SECOND } }, 60, 660],
    ['cut short by the fill deadline', { ...exclusive, fillDeadline: T + 40 * SECOND }, 40, 40],
    ['at most a day', { ...exclusive, exclusiveUntil: T + 9 * DAY }, 86_400, 87_000],
  ])('%s', (_, opening, window, wait) => {
    const [windowEndsAt, waitEndsAt] = [T + window * SECOND, T + wait * SECOND];
    expect(termsFor(opening)).toEqual({
      solverId: 'a',
      windowEndsAt,
      waitEndsAt,
      dueAt: waitEndsAt + MINUTE,
    });
  });

  test('an opening reported after its wait still gets the grace', () => {
    expect(termsFor({ ...exclusive, recordedAt: T + DAY }).dueAt).toBe(T + DAY + MINUTE);
  });
});

describe('exclusions', () => {
  const huge = 2n ** 200n * 100n;
  const input = (amount) => ({
    ...exclusive,
    inputAmount: String(amount),
    quote: { ...quote, inputAmount: String(huge) },
  });
  const outputs = (length) => Array.from({ length }, () => ({ chain: 'eip155:10' }));
  const usdc = (amount, fields) => ({ chain: 'eip155:10', token: 'usdc', amount: String(amount), ...fields });
  const asking = (...asked) => ({
    ...exclusive,
    outputs: asked,
    quote: { ...quote, outputs: [usdc(100), usdc(2000)] },
  });
  const rivalQuote = { ...exclusive, quote: { ...quote, solverId: 'b', expiresAt: T - 1, inputAmount: '1' } };
  test.each([
    ['32 outputs', { ...exclusive, outputs: outputs(32) }, undefined],
    ['33 outputs', { ...exclusive, outputs: outputs(33) }, 'unsupported'],
    [
      'a call, before an expired quote',
      { ...exclusive, at: T + DAY, outputs: [{ chain: 'eip155:10', hasCall: true }] },
      'destination_call',
    ],
    ['opened as the quote expires', { ...toAll, at: quote.expiresAt }, undefined],
    ['opened just after', { ...toAll, at: quote.expiresAt + 1 }, 'quote_expired'],
    ['exactly 98%', input((huge / 100n) * 98n), undefined],
    ['one unit below', input((huge / 100n) * 98n - 1n), 'input_mismatch'],
    ['exactly 105%', input((huge / 100n) * 105n), undefined],
    ['one unit above', input((huge / 100n) * 105n + 1n), 'input_mismatch'],
    ['outputs of 105% and of less, in any order', asking(usdc(1), usdc(105)), undefined],
    ['an output of more', asking(usdc(106), usdc(2000)), 'output_mismatch'],
    ['another token', asking(usdc(100, { token: 'dai' }), usdc(2000)), 'output_mismatch'],
    ['another chain', asking(usdc(100, { chain: 'eip155:1' }), usdc(2000)), 'output_mismatch'],
    ['fewer outputs', asking(usdc(100)), 'output_mismatch'],
    ['ten seconds left', { ...exclusive, exclusiveUntil: T + 10 * SECOND }, undefined],
    ['less', { ...exclusive, exclusiveUntil: T + 10 * SECOND - 1 }, 'window_too_short'],
    ['no quote', { ...exclusive, quote: undefined }, undefined],
    ["a rival's quote, which is ignored", rivalQuote, undefined],
  ])('%s', (_, opening, exclusion) => expect(termsFor(opening).exclusion).toBe(exclusion));

  test("requireQuote excludes an order with no quote, or only a rival's", () => {
    const policy = withOverride(DEFAULT_POLICY, { orders: { requireQuote: true } });
    const exclusions = [exclusive, { ...exclusive, quote: undefined }, rivalQuote].map(
      (opening) => termsFor(opening, policy).exclusion,
    );
    expect(exclusions).toEqual([undefined, 'no_quote', 'no_quote']);
  });
});

describe('the outcome', () => {
  const fill = (filler, seconds, outputIndex = 0) => ({
    filler,
    at: T + seconds * SECOND,
    outputIndex,
    fillerSolverId: filler === SECOND_ADDRESS ? 'a' : undefined,
  });
  const refund = { at: T + DAY };
  test.each([
    ['filled on_time', exclusive, { fills: [fill(MAIN, 60)] }],
    ['filled on_time', toAll, { fills: [fill(SECOND_ADDRESS, 90)] }],
    ['filled on_time', exclusive, { fills: [fill(MAIN, 1)], refund, waitOverAt: T }],
    ['filled on_time', exclusive, { fills: [fill(OTHER, 1, 7), fill(MAIN, 1)] }],
    ['missed filled_by_other', exclusive, { fills: [fill(OTHER, 1)], refund }],
    ['missed filled_by_other', { ...exclusive, ...twoOutputs }, { fills: [fill(OTHER, 1, 1)] }],
    ['missed filled_by_other', toAll, { fills: [fill(OTHER, 91)] }],
    ['missed refunded', exclusive, { fills: [fill(MAIN, 61)], refund }],
    ['missed refunded', exclusive, { fills: [], refund }],
    ['missed not_filled', { ...exclusive, ...twoOutputs }, { fills: [fill(MAIN, 1)], waitOverAt: T }],
    ['pending waiting', exclusive, { fills: [] }],
    ['pending waiting', { ...toAll, ...twoOutputs }, { fills: [fill(OTHER, 1)] }],
    ['neutral taken_by_other', { ...toAll, ...twoOutputs }, { fills: [fill(OTHER, 90), fill(SECOND_ADDRESS, 99, 1)] }],
    ['neutral filled_late', exclusive, { fills: [fill(SECOND_ADDRESS, 61)], waitOverAt: T }],
    ['neutral other_address', exclusive, { fills: [fill(SECOND_ADDRESS, 60)] }],
    ['filled on_time', exclusive, { fills: [fill(MAIN, 1)], withdrawal: {} }],
    ['excluded withdrawn', exclusive, { fills: [fill(OTHER, 1)], refund, withdrawal: {} }],
  ])('row %# is %s', (expected, opening, facts) => {
    const { outcome, reason } = judgeOrder({ opening, terms: termsFor(opening), ...facts });
    expect(`${outcome} ${reason}`).toBe(expected);
  });
});
