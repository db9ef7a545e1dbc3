import { describe, expect, test } from 'vitest';
import { chainProgress } from '../../../shared/store/kinds/chains.ts';
import { transact } from '../../../shared/store/transact.ts';
import { report } from '../../../shared/usecases/report.ts';
import { ARBITRUM, BASE, DAY, MINUTE, RIVAL, randomHex, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';

async function start(options) {
  const fw = await startFillwatch(options);
  const acme = await fw.solver();
  /** The last result, such as `recorded pending waiting`. */
  const last = async (...events) => {
    const { status, outcome, reason } = (await fw.report(events)).at(-1);
    return [status, outcome, reason].filter(Boolean).join(' ');
  };
  return { fw, acme, last, read: ({ orderId }) => fw.venue('GET', `/orders/${orderId}`) };
}

describe('an exclusive order without a quote', () => {
  test("counts until one of that solver's has come with its quote, even one that was excluded", async () => {
    const { fw, acme, last } = await start();
    const unquoted = (solver, fields) => solver.open(BASE, { quote: undefined, ...fields });
    expect(await last(acme.open(BASE, { exclusiveFor: null }), unquoted(acme))).toBe('recorded pending waiting');
    expect(await last(acme.open(BASE, { inputAmount: '1' }), unquoted(acme))).toBe('recorded excluded no_quote');
    expect(await last(unquoted(await fw.solver('other')))).toBe('recorded pending waiting');
    expect(await last(unquoted(acme, { quoteRequired: false }))).toBe('recorded pending waiting');
  });
});

describe('outputs', () => {
  const token = randomHex(20);

  test('must have a token and an amount if the quote lists its own, in any spelling', async () => {
    const { fw, acme, last } = await start();
    const asking = (output) => {
      const order = acme.open(BASE, { outputs: [{ chain: BASE, ...output }] });
      return { ...order, quote: { ...order.quote, outputs: [{ chain: 8453, token, amount: 100 }] } };
    };
    const padded = token.toUpperCase().replace('0X', `0x${'0'.repeat(24)}`);
    expect(await last(asking({ token: padded, amount: '105' }))).toBe('recorded pending waiting');
    expect(await last(asking({ token, amount: '106' }))).toBe('recorded excluded output_mismatch');
    const { status, body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [asking({ token })] });
    expect([status, body.message]).toEqual([400, 'events[0].outputs[0].amount: is required with quote.outputs']);
  });

  test('may be reported again with more detail, but not with other detail', async () => {
    const { acme, last } = await start();
    const order = acme.open(BASE, { outputs: [{ chain: BASE, token }] });
    const again = (output) => last({ ...order, outputs: [{ chain: BASE, ...output }] });
    await last(order);
    expect([await again({ token, hash: '0x01' }), await again({ token: RIVAL })]).toEqual([
      'duplicate pending waiting',
      'conflict pending waiting',
    ]);
  });
});

describe('a fill that names a hash', () => {
  const outputs = ['0xAA', '0xbb', '0xaa'].map((hash) => ({ chain: BASE, hash }));

  test.each(['before', 'after'])('fills every output that has it, %s the opening', async (when) => {
    const { acme, last, read } = await start();
    const order = acme.open(BASE, { outputs });
    const [stray, fill] = ['0xcc', '0xaA'].map((outputHash) => acme.fill(order, { outputHash }));
    await last(when === 'before' ? [stray, fill, order] : [order, stray, fill]);
    expect((await read(order)).opening.outputs.map(({ filled }) => filled)).toEqual([true, false, true]);
    expect(await last(acme.fill(order, { outputIndex: 2 }))).toBe('duplicate pending waiting');
    expect(await last(stray)).toBe('conflict pending waiting');
    expect(await last(acme.fill(order, { outputHash: '0xbb' }))).toBe('recorded filled on_time');
  });

  test("that matches no output is no conflict if it is a reader's", async () => {
    const { fw, acme } = await start();
    const order = acme.open(BASE, { outputs });
    await fw.report(order);
    const log = { ...acme.fill(order, { outputHash: '0xcc' }), at: order.at * 1000, fromLog: true };
    expect([(await report(fw.context, [log]))[0].status, fw.metrics.ConflictingFacts]).toEqual([
      'duplicate',
      undefined,
    ]);
  });

  test('that is crowded out before the opening makes no miss', async () => {
    const { fw, acme, read } = await start();
    const order = acme.open(BASE, { outputs: outputs.slice(0, 1) });
    const strays = repeat(64, () => acme.fill(order, { outputHash: randomHex(32), filler: RIVAL }));
    await fw.report(strays, acme.fill(order, { outputHash: '0xaa' }), order);
    await fw.wait(15 * MINUTE);
    expect(await read(order)).toMatchObject({ outcome: 'excluded', reason: 'unsupported', fills: [] });
  });
});

test("silence is no evidence for an output that the chain's reader cannot see", async () => {
  const { fw, acme, read } = await start();
  const [settler, hash] = [randomHex(20), '0x01'];
  const orders = [{ settler, hash }, { settler }, { hash }, { settler: RIVAL, hash }].map((output) =>
    acme.open(BASE, { outputs: [{ chain: BASE, ...output }] }),
  );
  orders.push(acme.open(BASE, { at: fw.now() - 1, outputs: orders[0].outputs }));
  await fw.report(orders);
  const progress = { chain: BASE, reportedAt: 0, settlers: [settler], readFrom: fw.now() * 1000 };
  await transact(fw.context, (tx) => tx.put(chainProgress, progress));
  await fw.wait(15 * MINUTE);
  expect((await Promise.all(orders.map(read))).map(({ reason }) => reason)).toEqual([
    'not_filled',
    ...Array(4).fill('unsupported'),
  ]);
  expect(fw.metrics.UnreadableOrders).toHaveLength(4);
  expect(await fw.report(acme.fill(orders[1]))).toMatchObject([{ outcome: 'filled' }]);
});

test('nor is it once the reader has been down for longer than fills are taken', async () => {
  const { fw, acme, read } = await start();
  const order = acme.open(BASE, { outputs: [{ chain: BASE, settler: RIVAL, hash: '0x01' }] });
  await transact(fw.context, (tx) =>
    tx.put(chainProgress, { chain: BASE, reportedAt: 0, indexedTo: 0, settlers: [RIVAL] }),
  );
  await fw.report(order);
  await fw.wait(29 * DAY);
  await fw.report(acme.fill(order, { outputHash: '0x01' }), { type: 'chain.indexed', chain: BASE, at: fw.now() });
  await fw.wait(MINUTE);
  expect(await read(order)).toMatchObject({ outcome: 'excluded', reason: 'unsupported' });
});

describe('facts that turn out wrong', () => {
  test('a withdrawal voids the pause that its order caused, which then says so', async () => {
    const { fw, acme, last, read } = await start();
    const [order, ...rest] = acme.missed(3);
    await last(order, rest);
    const withdrawal = { type: 'order.withdrawn', orderId: order.orderId, at: fw.now(), detail: 'reorganised' };
    expect([await last(withdrawal), await last(withdrawal)]).toEqual([
      'recorded excluded withdrawn',
      'duplicate excluded withdrawn',
    ]);
    expect((await read(order)).withdrawal.detail).toBe('reorganised');
    expect(await acme.pauses('chain')).toMatchObject([{ state: 'voided', voidedBy: { correctedId: order.orderId } }]);
  });

  test.each(['before', 'after'])(
    "a refused fill of the solver's own contradicts a miss, %s the opening",
    async (when) => {
      const { fw, acme, last, read } = await start();
      const inOrder = (order, ...fills) => (when === 'before' ? [...fills, order] : [order, ...fills]);
      const [taken, lost, undated] = repeat(3, () => acme.open());
      const stranger = (order, filler = RIVAL) => acme.fill(order, { filler });
      await last(inOrder(taken, stranger(taken), acme.fill(taken)));
      await last(inOrder(lost, stranger(lost), stranger(lost, randomHex(20))));
      await last(inOrder(undated, acme.fill(undated, { at: 0 })));
      await fw.wait(15 * MINUTE);
      expect(await Promise.all([taken, lost, undated].map(read))).toMatchObject([
        { reason: 'contradicted', refusedFill: { filler: acme.address } },
        { reason: 'filled_by_other', refusedFill: null },
        { reason: 'contradicted', fills: [] },
      ]);
    },
  );

  test('a further refund is no conflict', async () => {
    const { acme, last } = await start();
    const [order, refund] = acme.missed(1);
    expect(await last(order, refund, { ...refund, at: refund.at + 1 })).toBe('duplicate missed refunded');
  });
});

test('a solver has 200 chains, and one that is idle for 60 days makes room', async () => {
  const { fw, acme, last } = await start();
  const toChains = (first, count) => acme.open(BASE, { outputs: repeat(count, (i) => ({ chain: first + i })) });
  await fw.report(repeat(8, (i) => toChains(1000 + 25 * i, 25)));
  expect([await last(acme.open(ARBITRUM)), await last(toChains(1000, 1))]).toEqual([
    'recorded excluded unsupported',
    'recorded pending waiting',
  ]);
  await fw.wait(59 * DAY);
  expect(await last(toChains(1000, 1), acme.open(ARBITRUM))).toBe('recorded excluded unsupported');
  await fw.wait(2 * DAY);
  const further = [...repeat(6, (i) => toChains(5000 + 32 * i, 32)), toChains(6000, 7), toChains(7000, 1)];
  expect((await fw.report(further)).map(({ reason }) => reason)).toEqual([
    ...repeat(7, () => 'waiting'),
    'unsupported',
  ]);
  const { items } = await fw.context.table.query({
    partition: 'solver#acme',
    from: 'scope#e',
    to: 'scope#f',
    limit: 999,
  });
  expect([items.length, items.some(({ sk }) => sk === 'scope#eip155:1000')]).toEqual([200, true]);
});

test('a changed email address is unconfirmed, unless the request says otherwise', async () => {
  const { fw, acme } = await start();
  const confirmed = async (body) => (await fw.admin('PUT', '/solvers/acme', body)).emailConfirmed;
  expect(await confirmed({ email: acme.email, name: 'Acme' })).toBe(true);
  expect(await confirmed({ email: 'typo@example.com' })).toBe(false);
  expect(await confirmed({ email: acme.email, emailConfirmed: true })).toBe(true);
});

test('a solver that fills late has no misses, and a low share on time', async () => {
  const { fw, acme } = await start();
  const late = repeat(3, () => acme.open(ARBITRUM, { at: fw.now() - 10 * MINUTE }));
  await fw.report(
    late,
    late.map((order) => acme.fill(order, { at: fw.now() })),
    acme.filled(1),
    acme.open(),
  );
  const counts = { orders: 5, misses: 0, fills: 1, onTimeRate: 0.25 };
  expect(await acme.reliability()).toMatchObject({ solver: counts, chains: [counts], longTermMisses: counts });
  expect((await fw.venue('GET', '/solvers')).data).toMatchObject([{ solver: counts }]);
});
