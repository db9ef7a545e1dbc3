import { expect, test } from 'vitest';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE, RIVAL, randomHex, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const hoursOf = (pause) => (Date.parse(pause.endsAt) - Date.parse(pause.startedAt)) / 3_600_000;

onBothTables('orders', (storage) => {
  async function start(options, account) {
    const fw = await startFillwatch({ storage, ...options });
    return { fw, acme: await fw.solver('acme', account) };
  }

  test('silence pauses a chain, which is skipped, emailed, put on trial and passed', async () => {
    const { fw, acme } = await start();
    const ignored = repeat(3, () => acme.open());
    await fw.report(acme.filled(30, BASE), ignored);
    await fw.wait(12 * MINUTE - 1);
    expect(await acme.skipped()).toBeNull();
    await fw.wait(1);

    const evidence = { orders: 3, misses: 3, limit: 2, to: iso(fw.now()), orderId: ignored[2].orderId };
    const pause = {
      scope: 'chain',
      reason: 'recent_misses',
      state: 'running',
      endsAt: iso(fw.now() + HOUR),
      enforced: true,
      evidence,
    };
    expect(await acme.reliability()).toMatchObject({
      solver: { status: 'active', orders: 33, misses: 3, allowedMisses: 5 },
      chains: [
        { chain: ARBITRUM, status: 'paused', pause },
        { chain: BASE, status: 'active' },
      ],
      maker: null,
    });
    expect([await acme.skipped(), await acme.skipped(BASE)]).toEqual(['paused', null]);
    expect(await acme.mail()).toMatchObject([{ subject: 'Solver acme is paused on Arbitrum', sentAt: iso(fw.now()) }]);

    await fw.wait(HOUR);
    const slots = repeat(3, () => acme.open());
    await fw.report(slots);
    expect(await acme.skipped()).toBe('trial_full');
    await fw.report(
      slots.map((order) => acme.fill(order)),
      acme.filled(16),
    );
    expect(await acme.chain()).toMatchObject({ status: 'trial', misses: 0, trial: { fills: 19, pending: 0 } });
    await fw.report(acme.filled(1));
    expect(await acme.chain()).toMatchObject({ status: 'active', trial: null });
    expect((await fw.venue('GET', '/restrictions')).solvers).toEqual([]);
    expect(fw.logs).toEqual([]);
  });

  test('failed trials double the pause up to 32 hours', async () => {
    const { fw, acme } = await start();
    await fw.report(acme.missed(3));
    for (const hours of [1, 2, 4, 8, 16, 32]) {
      await fw.wait(hours * HOUR);
      await fw.report(acme.missed(1));
    }
    expect((await acme.pauses('solver')).map(hoursOf)).toEqual([32, 32, 16, 8, 4, 2, 1]);
  });

  test('a pause ends on time though Scheduler is down, and the sweep records its end', async () => {
    const { fw, acme } = await start();
    fw.context.timers.set = () => Promise.reject(new Error('Scheduler is down'));
    await fw.wait(30);
    await fw.report(acme.missed(3));
    await fw.wait(HOUR - 1);
    expect(await acme.skipped()).toBe('paused');
    await fw.wait(1);
    expect([await acme.skipped(), (await acme.chain()).status]).toEqual([null, 'trial']);
    await fw.wait(30);
    expect((await fw.venue('GET', '/restrictions')).solvers).toEqual([]);
    expect(fw.metrics.TimerFailures.length).toBeGreaterThan(2);
  });

  test('a late report of a fill voids the pause, and the next one does not double', async () => {
    const { fw, acme } = await start();
    const orders = repeat(3, () => acme.open());
    await fw.report(orders);
    await fw.wait(15 * MINUTE);
    expect(await fw.report(acme.fill(orders[1]))).toEqual([
      { status: 'recorded', outcome: 'filled', reason: 'on_time' },
    ]);
    expect([await acme.skipped(), (await acme.pauses()).map(({ state }) => state)]).toEqual([
      null,
      ['voided', 'voided'],
    ]);
    await fw.report(acme.missed(1));
    expect(hoursOf((await acme.chain()).pause)).toBe(1);
  });

  test('an order to 32 chains pauses and voids all 33 scopes atomically', async () => {
    const { fw, acme } = await start({ policy: { pauses: { extraMisses: 0 } } });
    await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: 'http://127.0.0.1:1/never-swept' });
    const order = acme.open(BASE, { outputs: repeat(32, (i) => ({ chain: i + 1 })) });
    const states = async () => (await acme.pauses()).map(({ state }) => state);
    await fw.report(order, acme.refund(order));
    expect(await states()).toEqual(Array(33).fill('running'));
    await fw.report(repeat(32, (outputIndex) => acme.fill(order, { outputIndex })));
    expect(await states()).toEqual(Array(33).fill('voided'));
  });

  test('an order of thousands of outputs is excluded, and stays small', async () => {
    const { fw, acme } = await start();
    const order = acme.open(BASE, { outputs: repeat(20_000, (i) => ({ chain: i + 1 })) });
    expect(await fw.report(order, order, acme.fill(order, { outputIndex: 19_999 }))).toMatchObject([
      { status: 'recorded', reason: 'unsupported' },
      { status: 'duplicate' },
      { status: 'recorded' },
    ]);
    expect((await fw.venue('GET', `/orders/${order.orderId}`)).opening).toMatchObject({
      outputCount: 20_000,
      outputs: { length: 32 },
    });
  });

  test('repeats in any spelling are duplicates, and contradictions say how they differ', async () => {
    const { fw, acme } = await start();
    const order = acme.open(ARBITRUM, { txHash: '0x01' });
    const respelled = {
      ...order,
      orderId: order.orderId.toUpperCase(),
      at: iso(order.at),
      originChain: 'eip155:1',
      outputs: [{ chain: '42161', hasCall: false }],
      inputAmount: 5000,
      txHash: '0x02',
    };
    const results = await fw.report(
      acme.fill(order),
      order,
      respelled,
      { ...order, outputs: [{ chain: BASE }] },
      acme.fill(order, { filler: RIVAL }),
      acme.fill(order, { outputIndex: 1 }),
      acme.fill(order, { at: fw.now() - 28 * DAY - 1 }),
      { ...acme.refund(order), at: fw.now() - 28 * DAY - 1 },
    );
    expect(results[0]).toEqual({ status: 'recorded' });
    expect(results.slice(1).map(({ status, outcome }) => `${status} ${outcome}`)).toEqual(
      ['recorded', 'duplicate', 'conflict', 'conflict', 'conflict', 'conflict', 'too_old'].map(
        (status) => `${status} filled`,
      ),
    );
    expect(results[3].message).toContain(`outputs[0].chain was ${ARBITRUM}, not ${BASE}`);
    expect(results[4].message).toContain(`filler was ${acme.address}, not ${RIVAL}`);
    expect([fw.metrics.ConflictingFacts.length, (await acme.chain()).orders]).toEqual([4, 1]);
  });

  test('a fill that came early for an output that the order lacks is a conflict when it is repeated', async () => {
    const { fw, acme } = await start();
    const order = acme.open();
    const stray = acme.fill(order, { outputIndex: 1 });
    expect(await fw.report(stray, order, stray)).toMatchObject([
      { status: 'recorded' },
      { status: 'recorded', outcome: 'pending' },
      { status: 'conflict', message: 'The order has no output 1: its last is 0' },
    ]);
  });

  test('owners and fillers are fixed when recorded, and unregistering is no escape', async () => {
    const { fw, acme } = await start();
    const [filled, refunded] = [acme.open(BASE, { exclusiveFor: null }), acme.open()];
    await fw.report(acme.fill(filled), refunded);
    await fw.ok(acme.key, 'POST', '/api/v1/solver/unregister', { account: acme.address, chain: 1 });
    const named = acme.open();
    named.quote.exclusiveFor = acme.address;
    const results = await fw.report(filled, acme.refund(refunded), named, acme.open());
    expect(results.map(({ reason }) => reason)).toEqual(['on_time', 'refunded', 'waiting', 'no_solver']);
  });

  test('simultaneous and repeated requests count once', async () => {
    const { fw, acme } = await start();
    const events = acme.filled(8);
    const results = await Promise.all([...events, ...events].map((event) => fw.report(event)));
    expect(results.flat().filter(({ status }) => status === 'recorded')).toHaveLength(16);
    expect((await acme.reliability()).longTermMisses).toMatchObject({ orders: 8, daily: [{ fills: 8, misses: 0 }] });
  });

  test('lists page newest first, and filter by outcome, chain and time', async () => {
    const { fw, acme } = await start();
    const at = (ago) => ({ at: fw.now() - ago });
    const events = [
      acme.filled(7, BASE, at(300)),
      acme.missed(2, BASE, at(200)),
      acme.filled(3, ARBITRUM, at(100)),
    ].flat();
    await fw.report(events);
    const ids = events.filter(({ type }) => type === 'order.opened').map(({ orderId }) => orderId);
    async function listed(query) {
      const found = [];
      for (let cursor = ''; cursor !== null; ) {
        const page = await acme.get(`/orders?limit=3&cursor=${cursor}&${query}`);
        found.unshift(...page.data.map(({ orderId }) => orderId).reverse());
        cursor = page.nextCursor;
      }
      return found;
    }
    expect(await listed('outcome=&chain=')).toEqual(ids);
    expect(await listed('outcome=missed')).toEqual(ids.slice(7, 9));
    expect(await listed('outcome=filled&chain=8453')).toEqual(ids.slice(0, 7));
    expect(await listed(`from=${fw.now() - 200}&to=${iso(fw.now() - 100)}`)).toEqual(ids.slice(7));
    expect(await listed(`from=${fw.now()}&to=${fw.now() - 500}`)).toEqual([]);
    expect((await acme.get('/orders?limit=12')).nextCursor).toBeNull();
  });

  test.each(['a/b/', 'ü 100%?#', '%2F', '__proto__', '🦊'.repeat(128)])(
    'the id %s can be read back',
    async (orderId) => {
      const { fw, acme } = await start();
      await fw.report(acme.open(BASE, { orderId }));
      expect(await acme.get(`/orders/${encodeURIComponent(orderId)}`)).toMatchObject({ orderId });
    },
  );

  test('a solver is tracked from its first mention, and selection mentions nobody', async () => {
    const { fw, acme } = await start();
    const order = acme.open(BASE, { exclusiveFor: `0x${'0'.repeat(64)}`, exclusiveUntil: 0 });
    await fw.wait(1);
    await fw.report({ ...order, quote: { ...order.quote, solverId: 7 } });
    await fw.venue('POST', '/select', {
      destinationChains: [1],
      quotes: [{ quoteId: 'q', solverId: 'stranger', amount: 1 }],
    });
    expect((await fw.venue('GET', '/solvers')).data).toMatchObject([
      { solverId: '7', status: 'active', solver: { orders: 1 } },
      { solverId: 'acme' },
    ]);
  });

  test("a solver's own limits apply at once, also to a trial that is full", async () => {
    const { fw, acme } = await start();
    await fw.report(acme.missed(3));
    await fw.wait(HOUR);
    await fw.report(repeat(3, () => acme.open()));
    await fw.admin('PUT', '/solvers/acme', { policy: { trials: { slots: 4 } } });
    expect([await acme.skipped(), (await acme.reliability()).limits.trials]).toEqual([
      null,
      { slots: 4, fillsToPass: 20 },
    ]);
    expect(await fw.admin('PUT', '/solvers/acme', { policy: {} })).toMatchObject({
      email: acme.email,
      emailConfirmed: true,
      policy: {},
    });
    expect(await acme.skipped()).toBe('trial_full');
  });

  test('a longer window counts new orders, though its step begins before steps that were dropped', async () => {
    const { fw, acme } = await start();
    await fw.admin('PUT', '/solvers/acme', { policy: { pauses: { windowSeconds: MINUTE } } });
    const [dropped, refund] = acme.missed(1);
    await fw.report(dropped, refund);
    await fw.wait(5 * MINUTE);
    await fw.report(acme.filled(1));
    await fw.admin('PUT', '/solvers/acme', { policy: {} });
    await fw.report(acme.fill(dropped), acme.missed(3));
    expect(await acme.chain()).toMatchObject({ status: 'paused', orders: 4, misses: 3 });
  });

  test('a shorter window keeps the orders that are inside it, and their corrections', async () => {
    const { fw, acme } = await start();
    await fw.wait(50 * MINUTE);
    const [corrected, refund] = acme.missed(1);
    await fw.report(acme.filled(20), corrected, refund);
    await fw.admin('PUT', '/solvers/acme', { policy: { pauses: { windowSeconds: 10 * MINUTE } } });
    await fw.report(acme.missed(3), acme.fill(corrected));
    expect(await acme.chain()).toMatchObject({ status: 'active', orders: 24, misses: 3 });
    await fw.wait(20 * MINUTE);
    expect(await acme.chain()).toMatchObject({ orders: 0, misses: 0 });
  });

  test('a damaged scope fails loudly, and holds up no order in the sweep', async () => {
    const { fw, acme } = await start();
    const other = await fw.solver('other');
    const [broken, fine] = [acme.open(), other.open(BASE)];
    await fw.report(broken, fine);
    const { table } = fw.context;
    const [scope] = (await table.get([{ pk: 'solver#acme', sk: 'scope#solver' }])).items;
    await table.write([{ put: { ...scope, data: { secret: randomHex(4) } }, rev: scope.rev }]);
    await fw.wait(14 * MINUTE);
    const outcome = async ({ orderId }) => (await fw.venue('GET', `/orders/${orderId}`)).outcome;
    expect([await outcome(broken), await outcome(fine), fw.metrics.DamagedItems[0]]).toEqual(['missed', 'missed', 1]);

    const { status, body, headers } = await fw.call(acme.key, 'GET', '/api/v1/solver/reliability');
    const requestId = headers.get('x-request-id');
    expect([status, body.message]).toEqual([
      500,
      `Something went wrong inside Fillwatch. The request id is ${requestId}.`,
    ]);
    expect(fw.logs.at(-1)).toMatchObject({
      level: 'error',
      requestId,
      error: { message: expect.stringContaining('scope#solver') },
    });

    await table.write([{ put: scope, rev: scope.rev }]);
    await fw.wait(5 * MINUTE);
    expect(await outcome(broken)).toBe('missed');
  });
});
