import { expect, test } from 'vitest';
import { DAY, HOUR, iso, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { CHANGED, OFFERED, SIGNED, transactionOf } from '../../support/transactions.ts';

const NO_STREAM = 'Rejected: swap streaming is offline. Connect your swap stream to resume quoting.';
const TAMPERED = 'Market maker is not available (status: offline)';

onBothTables('makers', (storage) => {
  async function start(breaker = { enabled: true }) {
    const fw = await startFillwatch({ storage, policy: { breaker } });
    const mm = await fw.solver('mm');
    await fw.report(mm.stream('connected', 'main', { at: fw.now() - MINUTE }));
    return { fw, mm, status: async () => (await mm.maker()).status };
  }

  test('a maker is offline once its last stream is gone, however many it had', async () => {
    const { fw, mm, status } = await start();
    await fw.report(repeat(90, (i) => mm.stream('connected', `s${i}`)));
    await fw.wait(40 * DAY);
    await fw.report(repeat(90, (i) => mm.stream('disconnected', `s${i}`)));
    expect(await status()).toBe('prod');
    await fw.report(mm.stream('disconnected'));
    expect(await mm.maker()).toEqual({
      status: 'offline',
      quotesAccepted: false,
      receivesSwaps: false,
      inOrderbooks: true,
      swapHttpStatus: 500,
      statusMessage: NO_STREAM,
      suspendedUntil: null,
    });
    expect(await mm.skipped()).toBe('offline');
  });

  test('a heartbeat alone does not make a solver an offline maker', async () => {
    const { fw } = await start();
    const acme = await fw.solver();
    await fw.report(acme.stream('heartbeat'));
    expect(await acme.skipped()).toBe(null);
    await fw.report(acme.stream('disconnected'));
    expect(await acme.skipped()).toBe('offline');
  });

  test('a lease runs from the latest connect or heartbeat, and a heartbeat revives no closed stream', async () => {
    const { fw, mm, status } = await start();
    await fw.report(mm.stream('connected', 'main', { leaseSeconds: 30 }));
    await fw.wait(29);
    await fw.report(mm.stream('heartbeat'), mm.stream('heartbeat', 'main', { at: fw.now() - 20 }));
    await fw.wait(29);
    expect(await status()).toBe('prod');
    await fw.wait(1);
    expect(await status()).toBe('offline');
    await fw.report(mm.stream('heartbeat'));
    expect(await status()).toBe('prod');
    await fw.wait(1);
    await fw.report(mm.stream('disconnected'), mm.stream('heartbeat'));
    expect(await status()).toBe('offline');
  });

  test.each(['legacy', 0, 1])('last look compares message bytes and stores none (version %s)', async (version) => {
    const { fw, mm } = await start({});
    const transaction = transactionOf({ version });
    const [honest, late, crooked] = repeat(3, () => mm.offer({ transaction }));
    const signed = transactionOf({ version, signedBy: [0, 1] });
    const changed = transactionOf({ version, data: [1, 2, 4] });
    await fw.report(honest, late, crooked);
    const reasons = await fw.report(
      mm.answer(honest, 'submitted', 10, { transaction: signed }),
      mm.answer(late, 'submitted', 11, { transaction: signed }),
      mm.answer(crooked, 'submitted', 1, { transaction: changed }),
    );
    expect(reasons.map(({ reason }) => reason)).toEqual(['accepted', 'late_response', 'tampered']);
    expect(await mm.maker()).toMatchObject({ status: 'offline', statusMessage: TAMPERED });
    const stored = await fw.context.table.get([{ pk: `swap#${honest.swapId}`, sk: '-' }]);
    expect(JSON.stringify(stored)).toContain('messageHash');
    expect(JSON.stringify(stored)).not.toContain(transaction.slice(200, 230));
  });

  test('a maker that never signs is suspended, though every swap fails on chain', async () => {
    const { fw, mm, status } = await start();
    for (const offer of repeat(10, () => mm.offer({ transaction: OFFERED }))) {
      const reply = mm.answer(offer, 'submitted', 0, { transaction: OFFERED });
      expect((await fw.report(reply, mm.answer(offer, 'failed'), offer))[2].reason).toBe('not_signed');
    }
    expect(await status()).toBe('suspended');
  });

  test("the maker's signer is the one that was set at the offer", async () => {
    const { fw, mm } = await start();
    const offers = [];
    for (const makerSigner of [0, 1, 2, false]) {
      await fw.admin('PUT', '/solvers/mm', { policy: { breaker: { makerSigner } } });
      offers.push(mm.offer({ transaction: OFFERED }));
      await fw.report(offers.at(-1));
    }
    const results = await fw.report(offers.map((offer) => mm.answer(offer, 'submitted', 0, { transaction: OFFERED })));
    expect(results.map(({ reason }) => reason)).toEqual(['accepted', 'not_signed', 'accepted', 'accepted']);
    const [signedAfterAll] = await fw.report(mm.answer(offers[1], 'submitted', 0, { transaction: SIGNED }));
    expect(signedAfterAll).toMatchObject({ status: 'conflict', reason: 'not_signed' });
  });

  test('no reply to an offer of a later version is misconduct', async () => {
    const { fw, mm, status } = await start();
    const later = transactionOf({ version: 2 });
    for (const transaction of [later, CHANGED, OFFERED, 'nonsense']) {
      const offer = mm.offer({ transaction: later });
      expect((await fw.report(mm.answer(offer, 'submitted', 0, { transaction }), offer))[1].reason).toBe('accepted');
    }
    expect(await status()).toBe('prod');
  });

  test('a withdrawal voids the suspension that its swap tipped, and evidence is kept', async () => {
    const { fw, mm, status } = await start();
    const [[offer, ...rest], filled] = [mm.unanswered(10), mm.offer()];
    await fw.report(offer, rest, mm.answer(offer, 'withdrawn', 12, { detail: 'The taker left' }));
    expect(await status()).toBe('prod');
    await fw.report(filled, mm.answer(filled, 'confirmed', 0, { txHash: '5VERv8' }));
    expect(await Promise.all([offer, filled].map(({ swapId }) => fw.venue('GET', `/swaps/${swapId}`)))).toMatchObject([
      { outcome: 'excluded', reason: 'withdrawn', withdrawn: { detail: 'The taker left' } },
      { confirmed: { txHash: '5VERv8' } },
    ]);
  });

  test("silence waits for word of a leased stream, and is the venue's if the lease runs out", async () => {
    const { fw, mm } = await start();
    const [lives, dies, unleased] = ['lives', 'dies', 'main'].map((streamId) => mm.offer({ streamId }));
    const reasons = () =>
      Promise.all([lives, dies, unleased].map(async ({ swapId }) => (await mm.get(`/swaps/${swapId}`)).reason));
    await fw.report(
      ['lives', 'dies'].map((id) => mm.stream('connected', id, { leaseSeconds: 170 })),
      lives,
      dies,
      unleased,
    );
    await fw.wait(MINUTE);
    expect(await reasons()).toEqual(['waiting', 'waiting', 'no_response']);
    await fw.report(mm.stream('heartbeat', 'lives'));
    await fw.wait(MINUTE);
    expect(await reasons()).toEqual(['no_response', 'waiting', 'no_response']);
    await fw.wait(MINUTE);
    expect(await reasons()).toEqual(['no_response', 'venue_lost', 'no_response']);
    expect(await fw.report({ ...dies, streamId: null }, mm.answer(dies, 'expired', 10))).toMatchObject([
      { status: 'duplicate', outcome: 'excluded' },
      { outcome: 'unfilled', reason: 'no_response' },
    ]);
  });

  test('garbage from a maker is a verdict, and from the venue a 400', async () => {
    const { fw, mm } = await start();
    for (const transaction of ['', 'not base64!', 'AAAA', 42, { a: [] }, 'A'.repeat(500_000)]) {
      const offer = mm.offer();
      expect((await fw.report(offer, mm.answer(offer, 'submitted', 1, { transaction })))[1].reason).toBe('tampered');
      const refused = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [mm.offer({ transaction })] });
      expect(refused.body).toMatchObject({
        statusCode: 400,
        message: expect.stringMatching(/^events\[0\]\.transaction: /),
      });
    }
  });

  test('only a new connect, dated no earlier, clears tampering, even of a late answer', async () => {
    const { fw, mm, status } = await start();
    const offer = mm.offer({ at: fw.now() - 30 });
    const connect = mm.stream('connected', 'same-instant');
    await fw.report(connect, mm.answer(offer, 'submitted', 30, { tampered: true }), offer);
    expect(await fw.report(connect, mm.stream('connected', 'earlier', { at: fw.now() - 1 }))).toEqual([
      { status: 'duplicate' },
      { status: 'recorded' },
    ]);
    expect(await status()).toBe('offline');
    await fw.report(mm.stream('connected', 'new'));
    expect(await status()).toBe('prod');
  });

  test('a suspension is recorded, emailed and ended by its timer, with no trial', async () => {
    const { fw, mm, status } = await start();
    const failed = repeat(9, () => mm.offer()).map((swap) => [
      swap,
      mm.answer(swap, 'submitted'),
      mm.answer(swap, 'failed', 0, { detail: 'slippage' }),
    ]);
    await fw.report(mm.confirmed(4), mm.unanswered(5), failed);
    expect(await status()).toBe('prod');
    const silent = mm.offer();
    await fw.report(silent);
    await fw.wait(MINUTE);

    const suspendedUntil = iso(fw.now() + 600);
    expect(await mm.maker()).toMatchObject({
      status: 'suspended',
      inOrderbooks: false,
      swapHttpStatus: 503,
      suspendedUntil,
    });
    expect(await mm.pauses()).toMatchObject([
      {
        scope: 'maker',
        chain: null,
        reason: 'fill_rate',
        evidence: { filled: 4, unfilled: 6, limit: 50, swapId: silent.swapId },
      },
    ]);
    expect((await mm.mail())[0].text).toContain('Filled 4 of 10 swaps (40%)');
    expect([await mm.skipped(), fw.context.timers.nextAt()]).toEqual(['suspended', Date.parse(suspendedUntil)]);
    expect((await mm.get('/swaps?outcome=unfilled')).data).toHaveLength(6);

    await fw.wait(600);
    expect(await mm.reliability()).toMatchObject({
      solver: { status: 'active' },
      chains: [],
      maker: { status: 'prod', filled: 0, unfilled: 0 },
    });
  });

  test('a correction voids a suspension', async () => {
    const { fw, mm, status } = await start();
    const [offer, ...rest] = mm.unanswered(10);
    await fw.report(offer, rest, mm.answer(offer, 'submitted', 2));
    expect([await status(), (await mm.pauses())[0].state]).toEqual(['prod', 'voided']);
  });

  test.each([
    [{}, [600, 600, 600]],
    [{ suspensionSeconds: HOUR, maxSuspensionSeconds: 3 * HOUR }, [HOUR, 2 * HOUR, 3 * HOUR]],
  ])('with %o suspensions last %o', async (settings, lengths) => {
    const { fw, mm } = await start({ enabled: true, ...settings });
    for (const length of lengths) {
      await fw.report(mm.unanswered(10));
      expect((await mm.maker()).suspendedUntil).toBe(iso(fw.now() + length));
      await fw.wait(length + MINUTE);
    }
    expect(await mm.mail()).toHaveLength(1);
  });

  test('the breaker is off by default, and swaps are judged all the same', async () => {
    const { fw, mm } = await start({});
    await fw.report(mm.unanswered(15));
    expect((await mm.reliability()).maker).toMatchObject({ status: 'prod', unfilled: 15 });
  });
});
