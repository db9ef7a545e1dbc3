import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { encodePacked } from 'viem';
import { expect, test } from 'vitest';
import { FillwatchError, orderOpened, outputFilled, outputsFilled } from '../../../shared/client/index.ts';
import { settlerHashOf } from '../../support/chain.ts';
import { ARBITRUM, BASE, RIVAL } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { bytes32, exclusiveContext, outputOf, standardOrderOf, venueOf } from './support.ts';

const STELLAR = '1201081091099710';
const opening = { orderId: bytes32('01'), at: 1_800_000_000 };
const open = (outputs, fields) => orderOpened(standardOrderOf(outputs, fields), opening);
const withContext = (context) => open([outputOf({ context })]);
const logOf = (output, fields) => ({ orderId: opening.orderId, solver: RIVAL, timestamp: 1, output, ...fields });
const hex = (limits) => fc.uint8Array(limits).map((bytes) => Buffer.from(bytes).toString('hex'));

test("an opening keeps the venue's segment, which is checked", () => {
  const openIn = (segment) => orderOpened(standardOrderOf([outputOf()]), { ...opening, segment });
  expect(openIn('large').segment).toBe('large');
  expect(() => openIn('very large')).toThrow('segment: must be 1 to 32');
});

test('decimal strings and bigints give the same event', () => {
  const event = open([outputOf(), outputOf({ chainId: '1151111081099710', callbackData: '0x00' })]);
  const sent = {
    token: `0x${'ab'.repeat(20)}`,
    amount: '990',
    settler: `0x${'b'.padStart(40, '0')}`,
    hash: expect.any(String),
    settlerHash: expect.any(String),
    recipient: `0x${'cd'.repeat(20)}`,
  };
  expect(event).toEqual({
    type: 'order.opened',
    ...opening,
    originChain: 'eip155:1',
    fillDeadline: '2096-10-02T07:06:40.000Z',
    inputAmount: '1000',
    outputs: [
      { chain: ARBITRUM, hasCall: false, ...sent },
      { chain: 'solana:1151111081099710', hasCall: true, ...sent },
    ],
  });
  const outputs = [outputOf({ chainId: 42161n }), outputOf({ chainId: 1151111081099710n, callbackData: '0x00' })];
  expect(open(outputs, { originChainId: 1n, fillDeadline: 4_000_000_000n, inputs: [[17n, 1000n]] })).toEqual(event);
});

test('`call` is read as `callbackData`', () => {
  expect(open([outputOf({ callbackData: undefined, call: '0xab' })]).outputs[0].hasCall).toBe(true);
});

test("the input is that of the first input's token, unless the venue says otherwise", () => {
  const inputs = [
    ['17', '600'],
    ['18', '5'],
    [17n, 400n],
  ];
  const order = standardOrderOf([outputOf()], { inputs });
  expect(orderOpened(order, opening).inputAmount).toBe('1000');
  expect(orderOpened(order, { ...opening, inputAmount: 5n }).inputAmount).toBe(5n);
});

test.each([undefined, null, '', '0x', '0x00', `0x01${'00'.repeat(40)}`])(
  'the context %s is not exclusive',
  (context) => {
    expect(withContext(context)).not.toHaveProperty('exclusiveFor');
  },
);

test('the first output decides', () => {
  const exclusive = outputOf({ context: exclusiveContext(RIVAL, 5) });
  expect(open([outputOf(), exclusive])).not.toHaveProperty('exclusiveFor');
  expect(open([exclusive, outputOf()])).toMatchObject({ exclusiveFor: bytes32(RIVAL), exclusiveUntil: 5 });
});

test('reads back every exclusive context that an ABI encoder writes', () => {
  const [solver, uint32] = [hex({ minLength: 32, maxLength: 32 }), fc.integer({ min: 0, max: 2 ** 32 - 1 })];
  fc.assert(
    fc.property(solver, uint32, uint32, (digits, until, stop) => {
      const head = ['bytes1', 'bytes32', 'uint32'];
      const limit = encodePacked(head, ['0xe0', `0x${digits}`, until]);
      const dutch = encodePacked([...head, 'uint32', 'uint256'], ['0xe1', `0x${digits}`, until, stop, 3n]);
      for (const context of [limit, dutch, dutch.toUpperCase()]) {
        for (const event of [withContext(context), open([outputOf({ chainId: STELLAR, context: `${context}00` })])]) {
          expect(event).toMatchObject({ exclusiveFor: `0x${digits}`, exclusiveUntil: until });
        }
      }
    }),
    { seed: 6 },
  );
});

test('any other context is refused by name, never half read', () => {
  const near = fc
    .constantFrom(1, 36, 37, 40, 41, 72, 73)
    .chain((size) => hex({ minLength: size - 1, maxLength: size + 1 }));
  const tail = fc.oneof(near, hex({ maxLength: 90 }), fc.string({ unit: 'binary' }));
  const typed = fc
    .tuple(fc.constantFrom('0xe0', '0xe1', '0xe2', '0x00', '0x01', '0x'), tail)
    .map((parts) => parts.join(''));
  const readable = /^(0x)?(00|01[0-9a-f]{80}|e0[0-9a-f]{72}|e1[0-9a-f]{144})?$/i;
  fc.assert(
    fc.property(fc.oneof({ arbitrary: typed, weight: 5 }, fc.jsonValue()), (context) => {
      const convert = () => withContext(context);
      if (context === null || (typeof context === 'string' && readable.test(context))) {
        return void expect('exclusiveFor' in convert()).toBe(/^(0x)?e/i.test(context));
      }
      expect(convert).toThrow(FillwatchError);
      expect(convert).toThrow(/^order\.outputs\[0\]\.context: /);
    }),
    { seed: 6, numRuns: 2000 },
  );
  expect(() => withContext(`0xe0${'ab'.repeat(5_000_000)}`)).toThrow('must be 37 bytes');
});

test.each([
  [{ context: '0x00ff' }, 'context: must be 1 byte for the order type 0x00, not 2'],
  [{ context: '0x0000' }, 'context: must be 1 byte'],
  [{ context: '0x00ff', chainId: STELLAR }, 'context: must be 1 byte'],
  [{ context: '0x77' }, 'context: has the unknown order type 0x77'],
  [{ oracle: `0xff${'00'.repeat(31)}` }, 'oracle: must be an address of 20 bytes on an EVM chain'],
  [{ token: bytes32(`41${'ab'.repeat(20)}`) }, 'token: must be an address of 20 bytes on an EVM chain'],
  [{ chainId: 'cosmos:hub' }, 'chainId: must be a chain whose id is a number'],
])('refuses an order whose second output has %o', (fields, message) => {
  expect(() => open([outputOf(), outputOf(fields)])).toThrow(`order.outputs[1].${message}`);
});

test('a MultichainOrder is one opening, from its first chain and with the inputs of all', () => {
  const inputs = [
    { chainId: 8453n, inputs: [[17n, 600n]] },
    { chainId: '1', inputs: [['18', '400']] },
  ];
  const order = { fillDeadline: 4_000_000_000, inputs, outputs: [outputOf()] };
  expect(orderOpened(order, opening)).toEqual({ ...open([outputOf()]), originChain: BASE });
  expect(() => orderOpened({ ...order, inputs: [{ chainId: 1 }] }, opening)).toThrow(
    'order.inputs[0].inputs: is required',
  );
});

test("`settlerHash` is the settler's own packing of the very bytes that it is given", () => {
  const word = fc.oneof(hex({ minLength: 32, maxLength: 32 }), fc.constant(`41${'cd'.repeat(20)}`)).map(bytes32);
  fc.assert(
    fc.property(word, word, hex({ maxLength: 600, size: 'max' }), (oracle, recipient, call) => {
      const output = outputOf({ chainId: STELLAR, oracle, recipient, callbackData: `0x${call}`, context: '0x00' });
      expect(open([output]).outputs[0].settlerHash).toBe(settlerHashOf(output));
    }),
    { seed: 6 },
  );
});

test('the hash is made as the guide says', () => {
  const sha256 = (hex) => createHash('sha256').update(hex, 'hex').digest('hex');
  const words = ['0a', '0b', 'a4b1', 'ab'.repeat(20), '3de', 'cd'.repeat(20)].map((hex) => hex.padStart(64, '0'));
  const hash = `0x${sha256(words.join('') + sha256('beef') + sha256('00'))}`;
  const output = outputOf({ callbackData: '0xBEEF', context: '0x00' });
  expect([open([output]).outputs[0].hash, outputFilled(logOf(output)).outputHash]).toEqual([hash, hash]);
});

test.each([
  [{ outputs: [] }, 'order.outputs: must have at least one output'],
  [{ originChainId: 2 ** 60 }, 'order.originChainId: exceeds 2^53'],
  [{ inputs: [['17', '1.5']] }, 'order.inputs[0][1]: must be a whole'],
  [{ fillDeadline: undefined }, 'order.fillDeadline: is required'],
])('refuses an order with %o', (fields, message) => {
  expect(() => open([outputOf()], fields)).toThrow(message);
});

test('a log finds its output in any spelling, and none if any field differs', () => {
  const order = standardOrderOf([outputOf({ amount: '1' }), outputOf()]);
  const respelled = outputOf({ chainId: 42161n, amount: 990n, token: `0x${'AB'.repeat(20)}`, callbackData: null });
  expect(outputsFilled(order, logOf(respelled), '0xfeed')).toMatchObject([{ outputIndex: 1, txHash: '0xfeed' }]);

  const others = { oracle: RIVAL, settler: RIVAL, token: RIVAL, recipient: RIVAL, chainId: 10, amount: 991 };
  for (const [field, value] of Object.entries({ ...others, callbackData: '0x00', context: '0x00' })) {
    expect(outputsFilled(order, logOf(outputOf({ [field]: value }))), field).toEqual([]);
  }
});

test('on the server, one log fills two identical outputs, and a forged log does no harm', async () => {
  const fillwatch = await startFillwatch();
  const [acme, { reporter }, at] = [await fillwatch.solver(), venueOf(fillwatch), fillwatch.now()];
  const twin = outputOf({ context: exclusiveContext(acme.address, at + 60) });
  const other = outputOf({ chainId: 8453 });
  const order = standardOrderOf([twin, other, twin]);
  const fill = (output, solver = bytes32(acme.address)) =>
    outputsFilled(order, logOf(output, { solver, timestamp: at }));

  const events = [orderOpened(order, { ...opening, at }), fill({ ...twin, amount: 0 }, RIVAL), fill(twin), fill(other)];
  const receipts = await Promise.all(events.flat().map((event) => reporter.report(event)));
  expect(receipts.map(({ outcome }) => outcome)).toEqual(['pending', 'pending', 'pending', 'filled']);
  expect(await acme.get(`/orders/${opening.orderId}`)).toMatchObject({ reason: 'on_time', chains: [ARBITRUM, BASE] });
});

test('on the server, a log alone finds its outputs, before or after the opening', async () => {
  const fillwatch = await startFillwatch();
  const [acme, at] = [await fillwatch.solver(), fillwatch.now()];
  const [twin, other] = [outputOf(), outputOf({ chainId: 8453 })];
  const outputs = [twin, other, twin].map(({ chainId: chain, token, amount }) => ({ chain, token, amount }));
  const quote = { solverId: acme.id, issuedAt: at, expiresAt: at + 60, inputAmount: 1000, outputs };
  const opened = orderOpened(standardOrderOf([twin, other, twin]), { ...opening, at, quote });
  const fill = (output) => outputFilled(logOf(output, { solver: acme.address, timestamp: at }));
  expect(opened.quote.outputs).toEqual(outputs);
  const results = await fillwatch.report(fill(twin), opened, fill(other));
  expect(results.map(({ outcome }) => outcome)).toEqual([undefined, 'pending', 'filled']);
});
