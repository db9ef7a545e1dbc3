import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MENDABLE, remedyFor } from '../../../shared/usecases/mend/remedies.ts';
import { venueOf } from '../../shared/client/support.ts';
import { damage, scopeKey } from '../../support/damage.ts';
import { ARBITRUM, BASE, HOUR, MINUTE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const RESTRICTION = { pk: 'gates', sk: 'solver#sick' };

async function start(storage?) {
  const fw = await startFillwatch({ storage });
  const send = (...events) => fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: events.flat() });
  const mend = (key) => fw.admin('POST', '/mend', { ...key, note: 'The alarm named it' });
  return { fw, send, mend, acme: await fw.solver(), sick: await fw.solver('sick') };
}

function refuseToStore({ context: { table } }, pk) {
  const write = table.write.bind(table);
  table.write = (actions) =>
    actions.some(({ put }) => put?.pk === pk) ? Promise.reject(new RangeError('No')) : write(actions);
}

onBothTables('a damaged item', (storage) => {
  test('a restriction: its solver alone is skipped, by the server and by clients, until it is rebuilt', async () => {
    const { fw, mend, acme, sick } = await start(storage);
    await fw.report(sick.filled(50, BASE), sick.missed(3), acme.missed(3));
    const before = await fw.venue('GET', '/restrictions');
    await damage(fw.context, RESTRICTION, (item) => Object.assign(item.data.scopes[0], { pausedUntil: 'NaN' }));

    const { gate } = venueOf(fw);
    await gate.start();
    const quotes = ['sick', 'acme', 'new'].map((solverId) => ({ quoteId: solverId, solverId, amount: 1 }));
    const auction = { destinationChains: [BASE], quotes };
    const skipped = ['sick', 'acme'].map((quoteId) => ({ quoteId, reason: 'paused' }));
    expect(await fw.venue('POST', '/select', auction)).toMatchObject({ winner: 'new', skipped });
    expect(gate.select(auction)).toMatchObject({ winner: 'new', skipped });
    expect([(await sick.maker()).status, gate.maker('sick').status]).toEqual(['suspended', 'suspended']);
    expect(fw.metrics.DamagedItems).toContain(1);
    expect(fw.logs[0]).toMatchObject({ level: 'error', ...RESTRICTION, cause: expect.stringContaining('pausedUntil') });

    expect(await mend(RESTRICTION)).toMatchObject({ item: 'gates / solver#sick', result: 'rebuilt' });
    expect(await fw.venue('GET', '/restrictions')).toEqual(before);
    const [entry] = (await fw.admin('GET', '/audit')).data;
    expect(entry).toMatchObject({
      action: 'item.mend',
      note: 'The alarm named it',
      details: { item: 'gates / solver#sick' },
    });
    const [pk, sk] = entry.details.copy.split(' / ');
    expect((await fw.context.table.get([{ pk, sk }])).items[0].data.item.data.scopes[0].pausedUntil).toBe('NaN');
  });

  test.each([[{ rev: undefined }], [{ rev: 'x' }], [{ v: 'x' }], [{ ttl: '0' }]])(
    '%o is damage too',
    async (change) => {
      const { fw, mend, sick } = await start(storage);
      await fw.report(sick.missed(3));
      await damage(fw.context, scopeKey('sick'), (item) => Object.assign(item, change));
      expect((await mend(scopeKey('sick'))).result).toBe('rebuilt');
      expect((await sick.reliability()).solver).toMatchObject({ status: 'paused', orders: 0 });
    },
  );
});

describe.each([
  ['its own scope', () => scopeKey('sick'), 'on_time'],
  ["its chain's scope", () => scopeKey('sick', ARBITRUM), 'on_time'],
  ['its restriction', () => RESTRICTION, 'on_time'],
  ['its account', () => ({ pk: 'solver#sick', sk: 'account' }), 'unsupported'],
  ['its address', (sick) => ({ pk: `address#${sick.address}`, sk: '-' }), 'unsupported'],
  ['its order', (_, { orderId }) => ({ pk: `order#${orderId}`, sk: '-' }), 'unsupported'],
])('a solver fills while %s is damaged', (_, keyOf, reason) => {
  test("the chain's progress goes on, a dead rival is paused, and the fill makes no miss", async () => {
    const { fw, send, mend, acme, sick } = await start();
    const indexed = () => ({ type: 'chain.indexed', chain: ARBITRUM, at: fw.now() });
    await fw.report(sick.stream('connected'), sick.filled(1), indexed());
    const order = sick.open();
    await fw.report(order, acme.open(), acme.open(), acme.open());
    const key = keyOf(sick, order);
    await damage(fw.context, key);

    const fill = sick.fill(order);
    await fw.wait(12 * MINUTE);
    expect((await send(fill, indexed())).status).toBe(200);
    await fw.wait(MINUTE);
    expect([await acme.skipped(), fw.metrics.DamagedItems[0]]).toEqual(['paused', 1]);

    await mend(key);
    await fw.report(order);
    await fw.wait(15 * MINUTE);
    await fw.report(indexed());
    await fw.wait(6 * MINUTE);
    expect((await fw.venue('GET', `/orders/${order.orderId}`)).reason).toBe(reason);
    expect((await fw.report(fill))[0].reason).toBe('on_time');
  });
});

test('the answer says which events failed, stores the rest, and lets no progress pass a fill that failed', async () => {
  const { fw, send, acme, sick } = await start();
  const order = acme.open(ARBITRUM, { orderId: 'poison' });
  await fw.report(order);
  await damage(fw.context, { pk: 'solver#sick', sk: 'account' });
  refuseToStore(fw, 'order#poison');
  const indexed = (after) => ({ type: 'chain.indexed', chain: ARBITRUM, at: fw.now() + after });

  const { status, body } = await send(indexed(60), acme.fill(order), sick.open(), acme.filled(1), indexed(-1));
  expect([status, body.message]).toEqual([
    500,
    [
      'events[0]: is not stored, since an earlier fill is not',
      'events[1]: is not stored, since something went wrong inside Fillwatch',
      'events[2]: is not stored, since the item solver#sick / account is damaged',
    ],
  ]);
  expect(body.results.map(({ status }) => status).slice(2)).toEqual(['failed', 'recorded', 'recorded', 'recorded']);
  expect((await fw.admin('GET', '/chains')).data).toMatchObject([{ chain: ARBITRUM, lagSeconds: 1 }]);
});

test('a damaged restriction binds in a later era too, but not in shadow mode', async () => {
  const { fw, sick } = await start();
  await fw.report(sick.missed(3));
  await damage(fw.context, RESTRICTION);
  const skippedIf = async (enabled) => {
    await fw.admin('PUT', '/shadow', { enabled, note: 'x' });
    return sick.skipped();
  };
  expect([await skippedIf(true), await skippedIf(false)]).toEqual([null, 'paused']);
});

test('a list names the damaged orders that it leaves out', async () => {
  const { fw, sick } = await start();
  const [known, unreadable] = [sick.open(), sick.open(BASE)];
  await fw.report(known, unreadable);
  await damage(fw.context, { pk: `order#${unreadable.orderId}`, sk: '-' });
  expect(await sick.get('/orders')).toMatchObject({
    data: [{ orderId: known.orderId }],
    damaged: [`order#${unreadable.orderId} / -`],
  });
});

test('an event that the table refuses does not take with it those that shared its transaction', async () => {
  const { fw, send, acme } = await start();
  refuseToStore(fw, 'order#poison');
  const { body } = await send(acme.filled(1), acme.open(ARBITRUM, { orderId: 'poison' }), acme.filled(1));
  expect(body.results.map(({ status }) => status)).toEqual(['recorded', 'recorded', 'failed', 'recorded', 'recorded']);
  expect((await acme.chain()).orders).toBe(2);
});

test('a scope: the others are listed, and it restarts with its pauses standing', async () => {
  const { fw, mend, sick } = await start();
  await fw.report(sick.missed(3));
  await fw.wait(HOUR);
  const old = sick.open();
  await fw.report(old, sick.missed(1));
  await damage(fw.context, scopeKey('sick', ARBITRUM));
  await damage(fw.context, RESTRICTION);
  expect(await fw.venue('GET', '/solvers')).toMatchObject({
    data: [{ solverId: 'acme' }],
    damaged: [`solver#sick / scope#${ARBITRUM}`],
  });

  const early = await fw.call(fw.keys.operator, 'POST', '/api/v1/admin/mend', { ...RESTRICTION, note: 'x' });
  expect(early.body).toMatchObject({ statusCode: 409, message: expect.stringContaining(`scope#${ARBITRUM} first`) });
  await mend(scopeKey('sick', ARBITRUM));
  await mend(RESTRICTION);
  await fw.report(sick.fill(old));
  expect(await sick.chain()).toMatchObject({ status: 'paused', orders: 0, pause: { reason: 'trial_failed' } });
  await fw.wait(2 * HOUR);
  await fw.report(sick.missed(1));
  const { startedAt, endsAt } = (await sick.chain()).pause;
  expect((Date.parse(endsAt) - Date.parse(startedAt)) / 1000).toBe(4 * HOUR);
});

test.each([
  ['during its trial', HOUR, 0],
  ['before its pause ran out', 0, HOUR],
])('a scope that is damaged %s comes back on trial', async (_, before, after) => {
  const { fw, mend, sick } = await start();
  await fw.report(sick.missed(3));
  await fw.wait(before);
  await damage(fw.context, scopeKey('sick', ARBITRUM));
  await fw.wait(after);
  await mend(scopeKey('sick', ARBITRUM));
  expect(await sick.chain()).toMatchObject({ status: 'trial', trial: { fills: 0 } });
  await fw.report(sick.missed(1));
  expect(await sick.chain()).toMatchObject({ status: 'paused', pause: { reason: 'trial_failed' } });
});

test('an item that a later version wrote is never mended', async () => {
  const { fw, sick } = await start();
  const order = sick.open();
  await fw.report(order);
  const key = { pk: `order#${order.orderId}`, sk: '-' };
  await damage(fw.context, key, (item) => Object.assign(item, { v: 99, data: { ...item.data, verdict: 'new' } }));
  const { body } = await fw.call(fw.keys.operator, 'POST', '/api/v1/admin/mend', { ...key, note: 'x' });
  expect(body).toMatchObject({ statusCode: 409, message: expect.stringContaining('A later Fillwatch') });
});

test('the shadow switches: nobody is blamed, and the audit log brings back the pauses that bound', async () => {
  const { fw, mend, acme } = await start();
  for (const enabled of [true, false]) await fw.admin('PUT', '/shadow', { enabled, note: 'Going live' });
  await fw.report(acme.missed(3));
  await damage(fw.context, { pk: 'gates', sk: 'shadow' });
  expect([await acme.skipped(), (await fw.report(acme.filled(1)))[1].outcome]).toEqual([null, 'filled']);
  await mend({ pk: 'gates', sk: 'shadow' });
  expect(await acme.skipped()).toBe('paused');
});

test('an account keeps the fields that are sound', async () => {
  const { fw, mend, sick } = await start();
  const key = { pk: 'solver#sick', sk: 'account' };
  await damage(fw.context, key, ({ data }) => Object.assign(data, { name: 7, solverId: 'acme' }));
  await mend(key);
  expect(await fw.admin('GET', '/solvers/sick')).toMatchObject({
    solverId: 'sick',
    name: null,
    email: sick.email,
    emailConfirmed: true,
  });
});

test('only a damaged item is mended', async () => {
  const { fw } = await start();
  const statusOf = async (pk, sk) =>
    (await fw.call(fw.keys.operator, 'POST', '/api/v1/admin/mend', { pk, sk, note: 'x' })).status;
  expect([
    await statusOf('solver#acme', 'account'),
    await statusOf('order#none', '-'),
    await statusOf('what', '-'),
  ]).toEqual([409, 404, 404]);
});

test('whichever item of a busy service is damaged, another solver is served, and mending it ends the alarm', async () => {
  async function busy() {
    const started = await start();
    const { fw, sick } = started;
    const keys = new Map();
    const write = fw.context.table.write.bind(fw.context.table);
    fw.context.table.write = (actions) => {
      for (const { put } of actions) if (put) keys.set(remedyFor(put), { pk: put.pk, sk: put.sk });
      return write(actions);
    };
    await fw.admin('PUT', '/solvers/sick', { policy: { breaker: { swapTimeoutSeconds: 5 } } });
    await fw.admin('POST', '/solvers/sick/addresses', { account: `0x${'ab'.repeat(20)}`, chain: 1 });
    await fw.admin('PUT', '/shadow', { enabled: false, solverId: 'sick', note: 'x' });
    await fw.admin('POST', '/incidents', { chain: 10, from: fw.now() - HOUR, to: fw.now(), note: 'x' });
    await fw.report(sick.stream('connected'), sick.offer(), sick.filled(1), sick.missed(3), sick.open());
    await fw.report({ type: 'chain.indexed', chain: ARBITRUM, at: fw.now() });
    await fw.venue('GET', '/restrictions');
    return { ...started, keys: new Map(keys) };
  }
  const kinds = [...(await busy()).keys.keys()];
  expect(kinds.length).toBeGreaterThan(18);
  for (const kind of kinds) {
    const { fw, mend, acme, sick, keys } = await busy();
    const key = keys.get(kind);
    await damage(fw.context, key);
    expect((await fw.report(acme.filled(1)))[1].outcome, key.pk).toBe('filled');
    await fw.wait(3 * MINUTE);
    for (const path of ['/restrictions', '/solvers', '/solvers/acme/orders']) await fw.venue('GET', path);
    expect([await acme.skipped(), (await acme.chain()).orders], key.pk).toEqual([null, 1]);

    // These have been replaced by now.
    if (!['pulses', 'latestMisses'].includes(kind.name)) await mend(key);
    fw.logs.length = 0;
    await fw.report(sick.filled(1), sick.missed(1), sick.stream('disconnected'));
    await fw.wait(2 * HOUR);
    await Promise.all([sick.reliability(), sick.pauses(), fw.venue('GET', '/restrictions')]);
    expect(fw.logs, `${key.pk} / ${key.sk}`).toEqual([]);
  }
}, 120_000);

test('mending knows every kind of item by its key', async () => {
  const files = readdirSync('shared/store/kinds').map(
    (file) => import(`../../../shared/store/kinds/${file.replace('.ts', '')}.ts`),
  );
  const kinds = (await Promise.all(files)).flatMap(Object.entries).filter(([, value]) => value?.key && value.schema);
  for (const [name, kind] of kinds) expect(remedyFor(kind.key.pattern)?.name).toBe(name);
  expect(MENDABLE).toHaveLength(kinds.length);
});

test('a fill that damage keeps out undoes the miss that its order already is, and a refund makes no new one', async () => {
  const { fw, sick } = await start();
  const [missed, refunded] = [sick.open(), sick.open(BASE, { at: fw.now() + 4 * MINUTE })];
  await fw.report(missed, refunded);
  await fw.wait(12 * MINUTE);
  await damage(fw.context, { pk: `address#${sick.address}`, sk: '-' });
  await fw.report(sick.fill(missed), sick.fill(refunded));
  expect(await fw.report(sick.refund(refunded))).toMatchObject([{ reason: 'unsupported' }]);
  expect((await sick.reliability()).solver.misses).toBe(0);
});

test("a damaged pulse starts afresh, so that its chain's halt is still excused", async () => {
  const { fw, acme, sick } = await start();
  await fw.report(acme.filled(1));
  await fw.wait(MINUTE);
  await damage(fw.context, { pk: `pulse#${ARBITRUM}`, sk: '-' });
  const order = acme.open();
  await fw.report(order, sick.open());
  await fw.wait(12 * MINUTE);
  expect([(await fw.venue('GET', `/orders/${order.orderId}`)).reason, fw.metrics.DamagedItems]).toEqual([
    'excused',
    [1],
  ]);
});

test('an incident voids the pause on all chains while the scope of one chain is damaged', async () => {
  const { fw, sick } = await start();
  await fw.report(sick.missed(3));
  await damage(fw.context, scopeKey('sick', ARBITRUM));
  await fw.admin('POST', '/incidents', { chain: ARBITRUM, from: fw.now(), note: 'Halted' });
  await fw.wait(MINUTE);
  expect(await sick.skipped(BASE)).toBe(null);
});
