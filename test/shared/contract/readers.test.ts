import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readAddress, spellAddress } from '../../../shared/contract/address.ts';
import { chainOrName, readChain } from '../../../shared/contract/chain.ts';
import { chainName, NAMED_CHAINS } from '../../../shared/contract/chain-names.ts';
import { readCursor, writeCursor } from '../../../shared/contract/lists.ts';
import { Unreadable } from '../../../shared/contract/parse.ts';
import { readAmount, readId, readSolverId } from '../../../shared/contract/scalars.ts';
import { readTime } from '../../../shared/contract/time.ts';

const holds = (...arbitraries) => fc.assert(fc.property(...arbitraries), { seed: 1, numRuns: 500 });
const bytes = (length) =>
  fc.uint8Array({ minLength: length, maxLength: length }).map((array) => Buffer.from(array).toString('hex'));

function attempt(read, value) {
  try {
    return read(value);
  } catch (error) {
    expect(error).toBeInstanceOf(Unreadable);
    return undefined;
  }
}

describe('times', () => {
  const NOON = Date.UTC(2027, 0, 4, 12);
  test.each([
    '2027-01-04T12:00:00Z',
    '2027-01-04t12:00z',
    '2027-01-04 13:30:00+01:30',
    '2027-01-04T07:00:00.000000000-0500',
    '2027-01-04 14:00:00 +02',
    '2027-01-04T14:00:00 02:00',
    '2027-01-04 12:00:00.000000 UTC',
    '2027-01-04 12:00:00 UTC',
    NOON / 1000,
    ` ${NOON / 1000} `,
    `${NOON / 1000}.0`,
  ])('%s is noon', (value) => expect(readTime(value)).toBe(NOON));

  test.each([
    ['2027-01-04T12:00:00', 'no offset'],
    ['2027-01-04', 'no offset'],
    [NOON, 'milliseconds'],
    [String(NOON), 'milliseconds'],
    ...['02-29T00:00:00', '02-30T00:00:00', '04-31T00:00:00', '13-01T00:00:00', '01-00T00:00:00', '01-32T00:00:00']
      .concat('01-04T25:00:00', '01-04T12:60:00', '01-04T12:00:60')
      .map((time) => [`2027-${time}Z`, 'not a real date']),
    ['2027-01-04T12:00:00+25:00', 'not a real date'],
    [-1, '1970'],
    ['', 'ISO 8601'],
    ['04/01/2027', 'ISO 8601'],
  ])('%s is refused: %s', (value, cause) => expect(() => readTime(value)).toThrow(cause));

  test('every spelling of an instant is that instant', () =>
    holds(fc.integer({ min: 1e9, max: 4e12 }), fc.integer({ min: -1439, max: 1439 }), (at, minutes) => {
      const offset = `${minutes < 0 ? '-' : '+'}${new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16)}`;
      const local = new Date(at + minutes * 60_000).toISOString().replace('Z', offset);
      const utc = new Date(at).toISOString();
      expect([local, utc, at / 1000, String(at / 1000)].map(readTime)).toEqual([at, at, at, at]);
    }));
});

describe('chains', () => {
  test.each([
    ['eip155:42161', [42161, '42161', 'eip155:042161', 'EIP155:42161']],
    ['solana:1151111081099710', [1151111081099710, 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp']],
    ['solana:1151111081099710', ['solana:4sGjMW1sUnHzSxGspuhpqLDx6wiyjNtZ', 'solana:mainnet']],
    ['solana:1151111081099711', ['solana:4uhcVJyU9pJkvQyS88uRDiswHXSCkY3z']],
    ['solana:1151111081099712', ['solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1', 'solana:8E9rvCKLFQia2Y35HXjjpWzj8weVo44K']],
    ['tron:728126428', [728126428, 'tron:0x2b6653dc', 'tron:0x2B6653DC', 'eip155:728126428']],
    ['bip122:20000000000001', ['bip122:000000000019d6689c085ae165831e93']],
    ['bip122:20000000000005', ['20000000000005']],
    ['stellar:1201081091099710', [1201081091099710]],
    ['sui:9270000000000000', ['9270000000000000']],
    ['aptos:9271000000000010', ['9271000000000010']],
    ['cosmos:cosmoshub-4', []],
  ])('%s', (chain, spellings) => expect(new Set([chain, ...spellings].map(readChain))).toEqual(new Set([chain])));

  test.each(['arbitrum', 'solver', 'eip155:', 'eip155:abc', 0, -1, 1.5, 9270000000000000])('%s is refused', (value) => {
    expect(() => readChain(value)).toThrow(Unreadable);
  });

  test('a form also takes the name that a page shows', () => {
    expect(NAMED_CHAINS.map((chain) => chainOrName.parse(chainName(chain)))).toEqual(NAMED_CHAINS);
    expect([' bnb  chain ', '56'].map((text) => chainOrName.parse(text))).toEqual(['eip155:56', 'eip155:56']);
    expect(() => chainOrName.parse('Arbitrun')).toThrow("a chain's name");
  });
});

describe('addresses', () => {
  test('known Tron and Solana addresses', () => {
    expect(readAddress('TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t')).toBe('0xa614f803b6fd780986a42c78ec9c7f77e6ded13c');
    expect(readAddress('So11111111111111111111111111111111111111112')).toBe(
      '0x069b8857feab8184fb687f634618c035dac439dc1aeb3b5598a0f00000000001',
    );
    expect(() => readAddress('TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6u')).toThrow('checksum');
  });

  test('every spelling of the same bytes is the same address', () =>
    holds(bytes(20), bytes(32), (short, long) => {
      const [address, wide] = [`0x${short}`, readAddress(`0x${long}`)];
      const spellings = [
        `0x${short.toUpperCase()}`,
        short,
        `0x${short.padStart(64, '0')}`,
        `41${short}`,
        `0x${`41${short}`.padStart(64, '0')}`,
        spellAddress(address, 'tron:1'),
        spellAddress(address, 'solana:1'),
      ];
      expect(new Set(spellings.map(readAddress))).toEqual(new Set([address]));
      expect([BigInt(wide), readAddress(spellAddress(wide, 'solana:1'))]).toEqual([BigInt(`0x${long}`), wide]);
    }));
});

describe('amounts and ids', () => {
  test('any uint256 is read exactly', () =>
    holds(fc.bigInt({ min: 0n, max: 2n ** 256n - 1n }), (amount) => readAmount(`0${amount}`) === amount));

  test.each([String(2n ** 256n), '-1', '1.0', '1e3', '0x10', '', 1e18, 0.5, -1])(
    'the amount %s is refused',
    (value) => {
      expect(() => readAmount(value)).toThrow(Unreadable);
    },
  );

  test('only 0x hex ids ignore letter case', () => {
    expect(['0xAB', '0XAB', 'AB', '0xAG', 7].map(readId)).toEqual(['0xab', '0xab', 'AB', '0xAG', '7']);
    expect(['', 'x'.repeat(129), 'a\nb', '\u202e'].map((value) => attempt(readId, value))).toEqual(
      Array(4).fill(undefined),
    );
  });
});

test('a cursor is read back as it was written', () =>
  holds(fc.string({ minLength: 1, maxLength: 200 }), (sortKey) => readCursor(writeCursor(sortKey)) === sortKey));

describe.each([
  ['time', readTime, '2027-01-04T12:00:00.000+02:00', (at) => at / 1000],
  ['chain', readChain, 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp', String],
  ['address', readAddress, 'TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t', String],
  ['amount', readAmount, '1000000000000000000', String],
  ['id', readId, '0xABCDEF', String],
  ['solverId', readSolverId, 'solver-1', String],
  ['cursor', readCursor, writeCursor('001798761600000#abc'), writeCursor],
])('a hostile %s', (_, read, sample, write) => {
  test('is refused, or read as something that reads back the same', () => {
    const edited = fc
      .tuple(fc.nat(sample.length), fc.nat(3), fc.string({ maxLength: 3 }))
      .map(([at, cut, text]) => sample.slice(0, at) + text + sample.slice(at + cut));
    const oversized = fc.constantFrom('0', '1', 'a', ' ').map((character) => character.repeat(1_000_000));
    holds(
      fc.oneof({ weight: 9, arbitrary: edited }, fc.string({ unit: 'binary' }), fc.double({ noNaN: true }), oversized),
      (value) => {
        const result = attempt(read, value);
        if (result !== undefined) expect(read(write(result))).toBe(result);
      },
    );
  });
});
