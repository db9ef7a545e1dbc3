import { base58 } from '@scure/base';
import { expect, test } from 'vitest';
import { BASE, HOUR, randomHex } from '../../support/events.ts';
import { ACME, HOME, startAsOperator as start } from './operator.ts';

const ADDRESSES = `${HOME}/addresses`;

/** An order whose quote names `named` as the solver's address. */
function quoted(solver, named, fields) {
  const order = solver.open(BASE, fields);
  return { ...order, quote: { ...order.quote, exclusiveFor: named } };
}

test('an unregistered address is listed with who quoted it, whether the order or only its quote names it', async () => {
  const { fillwatch, acme, visitor } = await start();
  const [both, quoteOnly, orderOnly, unquoted] = [randomHex(20), randomHex(20), randomHex(20), randomHex(20)];
  await fillwatch.report(
    quoted(acme, both, { exclusiveFor: both }),
    quoted(acme, quoteOnly, { exclusiveFor: null, exclusiveUntil: null }),
    acme.open(BASE, { exclusiveFor: orderOnly }),
    acme.open(BASE, { exclusiveFor: unquoted, quote: null }),
    quoted(acme, acme.address),
  );
  const { data } = await fillwatch.admin('GET', '/unowned-addresses');
  expect(Object.fromEntries(data.map((one) => [one.address, [one.quotedBy, one.namedInQuote]]))).toEqual({
    [both]: ['acme', true],
    [quoteOnly]: ['acme', true],
    [orderOnly]: ['acme', false],
    [unquoted]: [null, false],
  });
  const { text } = await visitor.get(ADDRESSES);
  expect(text).toContain(`${both} acme Its quote named this address Base`);
  expect(text).toContain(`${orderOnly} acme Its quote did not name this address`);
});

test("a quote that names an address outweighs strangers' orders, earlier and later", async () => {
  const { fillwatch, acme } = await start();
  const account = randomHex(20);
  const strangers = () => acme.open(BASE, { exclusiveFor: account, quote: null });
  const own = quoted(acme, account, { exclusiveFor: account });
  await fillwatch.report(strangers(), own);
  await fillwatch.wait(HOUR);
  await fillwatch.report(strangers());
  expect((await fillwatch.admin('GET', '/unowned-addresses')).data).toMatchObject([
    { quotedBy: 'acme', orderId: own.orderId, seenAt: new Date(fillwatch.now() * 1000).toISOString() },
  ]);
});

test('an address is given to a solver that exists, found again, and taken back', async () => {
  const { fillwatch, acme, visitor, override } = await start();
  const account = randomHex(20);
  await fillwatch.report(acme.open(10, { exclusiveFor: account, quote: null }));
  const fields = { account, chain: 'optimism', solverId: 'acme' };
  const misspelt = await visitor.confirm(ADDRESSES, 'assign', { ...fields, solverId: 'acne', note: 'Why' });
  expect(misspelt.status).toBe(404);

  const given = await override(ADDRESSES, 'assign', fields, 'address.add');
  expect(given.question).toContain(`Give this address to acme? ${account}`);
  expect(given.text).toMatch(/is registered to acme\..* Chain Optimism/);
  expect((await fillwatch.admin('GET', '/unowned-addresses')).data).toEqual([]);
  expect((await visitor.get(ADDRESSES)).links).toContain(given.path);
  expect((await visitor.get(`${ACME}/manage`)).links).toContain(given.path);

  const found = await visitor.get(`${HOME}/find?id=${account.slice(2).toUpperCase().padStart(64, '0')}`);
  expect(found.text).toContain(`${account} Registered to acme`);
  const taken = await override(found.path, 'unregister', { solverId: 'acme' }, 'address.remove');
  expect(taken.text).toContain('Registered to Nobody');
  expect((await fillwatch.admin('GET', '/solvers/acme/addresses')).data).toMatchObject([{ address: acme.address }]);
});

test('an address is listed again when its assignment is undone', async () => {
  const { fillwatch, acme, visitor } = await start();
  const account = randomHex(20);
  const listed = async () => (await fillwatch.admin('GET', '/unowned-addresses')).data;
  await fillwatch.report(quoted(acme, account, { exclusiveFor: account }));
  const before = await listed();
  await fillwatch.admin('POST', '/solvers/acme/addresses', { account, chain: 1 });
  expect([before.length, await listed()]).toEqual([1, []]);
  const again = await visitor.post(ADDRESSES, 'assign', { account, chain: 1, solverId: 'acme', note: 'Twice' });
  expect([again.status, again.text]).toEqual([403, expect.stringContaining('is already registered')]);
  await fillwatch.admin('DELETE', `/solvers/acme/addresses/${account}`);
  expect(await listed()).toEqual(before);
});

test("an unregistered address that fills a solver's orders is listed, whichever is reported first", async () => {
  const { fillwatch, acme, visitor } = await start();
  const [rival, late, early, ofNobodys] = [
    await fillwatch.solver('rival'),
    randomHex(20),
    randomHex(20),
    randomHex(20),
  ];
  const [first, second, third, own] = [acme.open(), acme.open(), acme.open(), acme.open()];
  const nobodys = acme.open(BASE, { exclusiveFor: null, exclusiveUntil: null, quote: null });
  await fillwatch.report(first, acme.fill(first, { filler: late }), acme.fill(second, { filler: early }), second);
  await fillwatch.report(
    third,
    rival.fill(third),
    own,
    acme.fill(own),
    nobodys,
    acme.fill(nobodys, { filler: ofNobodys }),
  );
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.open(BASE, { exclusiveFor: late, quote: null }));

  const { data } = await fillwatch.admin('GET', '/unowned-addresses');
  expect(data.map(({ address, filledFor, orderId }) => [address, filledFor, orderId])).toEqual([
    [late, 'acme', first.orderId],
    [early, 'acme', second.orderId],
  ]);
  expect((await visitor.get(ADDRESSES)).text).toContain(`${late} acme This address filled its order`);
});

test('an address is spelt for the end of its order that it can belong to, and never for another chain', async () => {
  const { fillwatch, acme, visitor } = await start();
  const SOLANA = 'solana:1151111081099710';
  const [evm, stray, solana] = [randomHex(20), randomHex(20), base58.encode(new Uint8Array(32).fill(7))];
  const orders = [
    acme.open(SOLANA, { exclusiveFor: evm, outputs: [{ chain: SOLANA, token: '1'.repeat(32) }] }),
    acme.open(BASE, { exclusiveFor: solana, originChain: SOLANA }),
    acme.open(SOLANA, { exclusiveFor: stray, originChain: SOLANA }),
  ];
  await fillwatch.report(orders);
  const openings = await Promise.all(
    orders.map(async ({ orderId }) => (await fillwatch.venue('GET', `/orders/${orderId}`)).opening),
  );
  expect(openings.map(({ exclusiveFor }) => exclusiveFor)).toEqual([evm, solana, stray]);
  expect(openings[0].outputs[0].token).toBe('1'.repeat(32));

  const offered = async (account) =>
    /<input name="chain" type="text"(?: value="(\w+)")?/.exec(
      (await visitor.get(`${HOME}/address?account=${account}`)).html,
    )[1];
  expect([await offered(evm), await offered(solana), await offered(stray)]).toEqual(['Ethereum', 'Solana', undefined]);
  const given = await fillwatch.admin('POST', '/solvers/acme/addresses', { account: stray, chain: SOLANA });
  expect(given.address).toBe(stray);
});
