import { expect, test } from 'vitest';
import { ARBITRUM, BASE, HOUR, iso, MINUTE, RIVAL, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const note = 'agreed with the solver';

onBothTables("the operator's controls", (storage) => {
  /** The solver has enough fills on Base that only Arbitrum is ever paused. */
  async function start() {
    const fw = await startFillwatch({ storage, policy: { breaker: { enabled: true } } });
    const acme = await fw.solver();
    await fw.report(acme.filled(45, BASE));
    return {
      fw,
      acme,
      latest: async () => (await acme.pauses())[0],
      act: (verb, { id }) => fw.admin('POST', `/solvers/acme/pauses/${id}/${verb}`, { note }),
      shadow: (enabled, solverId) => fw.admin('PUT', '/shadow', { enabled, solverId, note }),
      refusal: async (path, body) => (await fw.call(fw.keys.operator, 'POST', `/api/v1/admin${path}`, body)).status,
    };
  }

  test('a pause by hand is skipped, emailed, audited and followed by a trial; no correction voids it', async () => {
    const { fw, acme, refusal } = await start();
    const [order, refund] = acme.missed(1);
    await fw.report(order, refund);
    const pause = await fw.admin('POST', '/solvers/acme/pauses', { chain: 42161, seconds: 600, note });
    expect(pause).toMatchObject({ reason: 'operator', chain: ARBITRUM, endsAt: iso(fw.now() + 600), note });
    await fw.report(acme.fill(order));
    expect([await acme.skipped(), await acme.skipped(BASE)]).toEqual(['paused', null]);
    expect(await refusal('/solvers/acme/pauses', { chain: 42161, seconds: 60, note })).toBe(409);
    expect(await refusal('/solvers/acne/pauses', { seconds: 60, note })).toBe(404);

    const operatorKey = (await fw.admin('GET', '/keys')).data.find(({ role }) => role === 'operator');
    const entry = {
      action: 'pause.start',
      keyId: operatorKey.id,
      at: iso(fw.now()),
      solverId: 'acme',
      details: { pauseId: pause.id },
      note,
    };
    expect((await fw.admin('GET', '/audit')).data[0]).toMatchObject(entry);
    await fw.wait(600);
    expect([(await acme.chain()).status, (await acme.mail())[0].text]).toEqual([
      'trial',
      expect.stringContaining(note),
    ]);
  });

  test('a maker is suspended by hand, told why, and restored with no trial', async () => {
    const { fw, acme, refusal } = await start();
    await fw.report(acme.stream('connected'));
    expect(await refusal('/solvers/acme/pauses', { maker: true, chain: 1, seconds: 600, note })).toBe(400);
    await fw.admin('POST', '/solvers/acme/pauses', { maker: true, seconds: 600, note });
    expect(await acme.maker()).toMatchObject({ status: 'suspended', suspendedUntil: iso(fw.now() + 600) });
    await fw.wait(600);
    expect((await acme.mail())[0].text).toMatch(new RegExp(`Suspended: streaming quotes.*${note}`, 's'));
    expect(await acme.reliability()).toMatchObject({ solver: { status: 'active' }, maker: { status: 'prod' } });
  });

  test('ending a pause starts its trial now, and the orders before it stay behind', async () => {
    const { fw, acme, latest, act, refusal } = await start();
    const straggler = acme.open();
    await fw.report(acme.missed(3), straggler);
    const ended = await act('end', await latest());
    expect(ended).toMatchObject({ state: 'ended', endsAt: iso(fw.now()) });
    await fw.report(acme.refund(straggler));
    expect([await acme.skipped(), await acme.chain()]).toMatchObject([null, { status: 'trial', orders: 0, misses: 0 }]);
    expect(await refusal(`/solvers/acme/pauses/${ended.id}/end`, { note })).toBe(409);
  });

  test('voiding an ended pause cancels its trial and its doubling', async () => {
    const { fw, acme, latest, act } = await start();
    await fw.report(acme.missed(3));
    await fw.wait(2 * HOUR);
    expect(await act('void', await latest())).toMatchObject({ state: 'voided' });
    expect(await acme.chain()).toMatchObject({ status: 'active' });
    await fw.report(acme.missed(3));
    expect(await latest()).toMatchObject({ endsAt: iso(fw.now() + HOUR) });
  });

  test('voiding a failed trial lets that trial carry on, and the operator can pass it', async () => {
    const { fw, acme, latest, act, refusal } = await start();
    await fw.report(acme.missed(3));
    await fw.wait(HOUR);
    await fw.report(
      acme.missed(1),
      acme.filled(2),
      repeat(3, () => acme.open()),
    );
    expect(await refusal('/solvers/acme/trial/pass', { chain: ARBITRUM, note })).toBe(409);
    await act('void', await latest());
    expect([await acme.skipped(), (await acme.chain()).trial.fills]).toEqual(['trial_full', 2]);
    await fw.admin('POST', '/solvers/acme/trial/pass', { chain: ARBITRUM, note });
    expect([await acme.skipped(), (await acme.chain()).status]).toEqual([null, 'active']);
  });

  test('excusing one order or swap voids what it tipped', async () => {
    const { fw, acme, refusal } = await start();
    const [orders, swaps, pending, [filled, fill]] = [acme.missed(3), acme.unanswered(10), acme.open(), acme.filled(1)];
    await fw.report(orders, swaps, pending, filled, fill);
    expect(await fw.admin('POST', '/excused-orders', { orderId: orders[0].orderId, note })).toMatchObject({
      reason: 'excused',
      excusedBy: 'operator',
    });
    expect(await acme.skipped()).toBe('suspended');
    expect(await fw.admin('POST', '/excused-swaps', { swapId: swaps[0].swapId, note })).toMatchObject({
      reason: 'excused',
    });
    expect(await fw.admin('POST', '/excused-orders', { orderId: pending.orderId, note })).toMatchObject({
      outcome: 'pending',
    });
    expect(await refusal('/excused-orders', { orderId: pending.orderId, note })).toBe(409);
    await fw.wait(HOUR);
    expect((await acme.pauses()).map(({ state }) => state)).toEqual(['voided', 'voided']);
    expect(await refusal('/excused-orders', { orderId: filled.orderId, note })).toBe(409);
  });

  test('every override needs a note', async () => {
    const { fw, acme, latest } = await start();
    const orders = acme.missed(3);
    await fw.report(orders);
    const { id } = await latest();
    for (const [method, path, body] of [
      ['POST', '/solvers/acme/pauses', { seconds: 60 }],
      ['POST', `/solvers/acme/pauses/${id}/end`, {}],
      ['POST', `/solvers/acme/pauses/${id}/void`, { note: '  ' }],
      ['POST', '/solvers/acme/trial/pass', {}],
      ['POST', '/excused-orders', { orderId: orders[0].orderId }],
      ['POST', '/excused-swaps', { swapId: 's' }],
      ['POST', '/incidents', { from: fw.now() }],
      ['PUT', '/shadow', { enabled: true }],
    ]) {
      expect((await fw.call(fw.keys.operator, method, `/api/v1/admin${path}`, body)).body.message).toMatch(/^note: /);
    }
    expect(await acme.skipped()).toBe('paused');
  });

  test('in shadow mode all is judged, nobody is skipped or told, and nothing doubles', async () => {
    const { fw, acme, latest, shadow } = await start();
    await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: 'http://127.0.0.1:1/never-called' });
    await shadow(true);
    await fw.report(acme.stream('connected'), acme.missed(3), acme.unanswered(10));
    expect(await acme.reliability()).toMatchObject({
      shadow: true,
      maker: { status: 'prod', pause: { enforced: false } },
    });
    expect([await acme.skipped(), await acme.chain()]).toMatchObject([
      null,
      { status: 'paused', pause: { enforced: false } },
    ]);
    await fw.wait(HOUR);
    await fw.report(repeat(3, () => acme.open()));
    expect([await acme.skipped(), await acme.mail(), (await acme.get('/webhook/deliveries')).data]).toEqual([
      null,
      [],
      [],
    ]);

    await shadow(false);
    expect([await acme.skipped(), (await acme.chain()).trial.enforced]).toEqual([null, false]);
    await fw.report(acme.missed(2));
    expect(await acme.skipped()).toBeNull();
    await fw.report(acme.missed(1));
    expect(await latest()).toMatchObject({ reason: 'recent_misses', enforced: true, endsAt: iso(fw.now() + HOUR) });
  });

  test('turning it on releases everybody, and turning it off brings no pause back', async () => {
    const { fw, acme, latest, shadow } = await start();
    await fw.report(acme.missed(3));
    await shadow(true);
    expect(await acme.skipped()).toBeNull();
    await shadow(false);
    await fw.wait(MINUTE);
    expect([await acme.skipped(), await acme.mail(), await latest()]).toMatchObject([null, [], { enforced: false }]);

    // The released pause is no shield: the next miss is judged as if it were not there.
    await fw.report(acme.missed(1));
    expect([await acme.skipped(), (await latest()).enforced]).toEqual(['paused', true]);
    expect((await acme.pauses()).map(({ state }) => state)).toEqual(['running', 'ended']);
    await fw.wait(3 * HOUR);
    expect((await acme.pauses()).map(({ enforced }) => enforced)).toEqual([true, false]);
  });

  test('a pause that shadow mode released does not double the next', async () => {
    const { fw, acme, latest, shadow } = await start();
    await fw.report(acme.missed(3));
    await shadow(true);
    await shadow(false);
    await fw.wait(HOUR);
    await fw.report(acme.missed(3));
    expect(await latest()).toMatchObject({ enforced: true, endsAt: iso(fw.now() + HOUR) });
  });

  test("one solver's shadow mode leaves the others, and its lost streams, enforced", async () => {
    const { fw, acme, shadow } = await start();
    const other = await fw.solver('other');
    expect(await shadow(true, 'acme')).toEqual({ enabled: false, solvers: ['acme'] });
    await expect(shadow(true, 'Acme')).rejects.toThrow('no such solver');
    await fw.report(acme.missed(3), other.missed(3));
    expect([await acme.skipped(), await other.skipped()]).toEqual([null, 'paused']);
    await fw.report(acme.stream('connected'), acme.stream('disconnected'));
    expect(await acme.skipped()).toBe('offline');
  });

  test('an exclusive address that is nobody’s is listed until somebody has it', async () => {
    const { fw, acme } = await start();
    await fw.report(repeat(3, () => acme.open(BASE, { exclusiveFor: RIVAL })));
    expect((await fw.admin('GET', '/unowned-addresses')).data).toMatchObject([{ address: RIVAL, chain: BASE }]);
    await fw.admin('POST', '/solvers/acme/addresses', { account: RIVAL, chain: BASE });
    expect((await fw.admin('GET', '/unowned-addresses')).data).toEqual([]);
    await fw.admin('DELETE', `/solvers/acme/addresses/${RIVAL}?note=mistake`);
    expect((await fw.admin('GET', '/solvers/acme/addresses')).data).toMatchObject([{ address: acme.address }]);
    expect((await fw.admin('GET', '/audit?limit=2')).data).toMatchObject([
      { action: 'address.remove', note: 'mistake' },
      { action: 'address.add' },
    ]);
  });

  test('a key is stored hashed, verified for the venue, and dead within 30 s on every instance', async () => {
    const { fw } = await start();
    const { id, key } = await fw.admin('POST', '/keys', { role: 'solver', solverId: 'acme' });
    const verify = async (secret) =>
      (await fw.call(fw.keys.venue, 'POST', '/api/v1/keys/verify', { key: secret })).body;
    expect([await verify(key), await verify(fw.keys.venue)]).toMatchObject([{ solverId: 'acme' }, { statusCode: 404 }]);
    const stored = JSON.stringify([
      await fw.context.table.get([{ pk: `key#${id}`, sk: '-' }]),
      await fw.admin('GET', '/audit'),
    ]);
    expect([stored.includes('"hash"'), stored.includes(key)]).toEqual([true, false]);

    const anotherInstancesCache = new Map(fw.context.keyCache);
    await fw.admin('DELETE', `/keys/${id}`);
    expect(await verify(key)).toMatchObject({ statusCode: 404 });
    fw.context.keyCache = anotherInstancesCache;
    await fw.wait(30);
    expect(await verify(key)).toMatchObject({ statusCode: 404 });
  });
});
