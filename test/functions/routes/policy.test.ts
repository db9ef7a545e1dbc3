import { expect, test } from 'vitest';
import { deploymentPolicy } from '../../../shared/contract/policy.ts';
import { venueSettings } from '../../../shared/store/kinds/venue.ts';
import { chainLimitsInWords } from '../../../shared/views/policy.ts';
import { damage } from '../../support/damage.ts';
import { ARBITRUM, BASE, iso, MINUTE } from '../../support/events.ts';
import { START, startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
import { onBothTables } from '../../support/tables.ts';
import { listenAsVenue } from '../../support/venue-webhook.ts';
import { operatorOf } from '../console/visitor.ts';

const note = 'Agreed on Monday';
const tryPolicy = (fw, policy) => fw.call(fw.keys.operator, 'PUT', '/api/v1/admin/policy', { policy, note });
const setPolicy = (fw, policy) => fw.admin('PUT', '/policy', { policy, note });

onBothTables("the operator's policy", (storage) => {
  test('decides from the next event, is told and audited once, and can be put back', async () => {
    const fw = await startFillwatch({ storage, policy: { pauses: { baseSeconds: 900 } } });
    const [acme, heard] = [await fw.solver(), await listenAsVenue(fw)];
    await fw.report(acme.missed(2));
    const policy = { pauses: { extraMisses: 0, baseSeconds: 600, missPercent: 12 } };
    const changes = [
      'pauses.missPercent stays 12, now set by the operator',
      'pauses.extraMisses from 2 to 0',
      'pauses.baseSeconds from 900 to 600',
    ];
    expect(await fw.admin('POST', '/policy/preview', { policy })).toEqual({ changes, warnings: [] });
    expect([await setPolicy(fw, policy), await setPolicy(fw, policy)]).toMatchObject([{ changes }, { changes: [] }]);
    await fw.wait(MINUTE);
    expect([await acme.skipped(), heard()]).toMatchObject([null, [{ type: 'policy_changed', data: { changes } }]]);
    await fw.report(acme.missed(1));
    expect((await acme.chain()).pause.endsAt).toBe(iso(START + 11 * MINUTE));

    const { data } = await fw.admin('GET', '/policy/changes');
    expect(data).toMatchObject([{ by: 'operator', note, changes }]);
    expect((await setPolicy(fw, data[0].before)).effective.pauses).toMatchObject({ extraMisses: 2, baseSeconds: 900 });
  });

  test('lies under the chains of both layers, and those under own limits', async () => {
    const chains = { Base: { pauses: { extraMisses: 0, missesInARow: 9 }, trials: { slots: 1 } } };
    const fw = await startFillwatch({ storage, policy: { chains } });
    const [acme, lenient] = [await fw.solver(), await fw.solver('lenient', { policy: { pauses: { extraMisses: 7 } } })];
    const { settings } = await setPolicy(fw, {
      pauses: { extraMisses: 4 },
      chains: { 8453: { trials: { slots: 5 } } },
    });
    expect(settings.filter(({ layer }) => layer !== 'default')).toMatchObject([
      { name: 'pauses.extraMisses', value: 4, layer: 'operator', chain: null },
      { name: 'pauses.extraMisses', value: 0, layer: 'deployment', chain: BASE },
      { name: 'pauses.missesInARow', value: 9, layer: 'deployment', chain: BASE },
      { name: 'trials.slots', value: 5, layer: 'operator', chain: BASE },
    ]);
    await fw.report(acme.missed(1, BASE), acme.missed(1), lenient.missed(1, BASE));
    expect([await acme.skipped(BASE), await acme.skipped(), await lenient.skipped(BASE)]).toEqual([
      'paused',
      null,
      null,
    ]);
    const scopes = [await acme.chain(BASE), await acme.chain(ARBITRUM), await lenient.chain(BASE)];
    expect(scopes.map(({ allowedMisses }) => allowedMisses)).toEqual([0, 4, 7]);
    expect((await lenient.reliability()).limits.chains).toMatchObject({
      [BASE]: { pauses: { extraMisses: 7, missesInARow: 9 }, trials: { slots: 5 } },
    });
  });
});

test('a change that makes another layer impossible is refused, naming both', async () => {
  const fw = await startFillwatch({ policy: { chains: { 10: { pauses: { maxSeconds: 7200 } } } } });
  await fw.solver('acme', { policy: { orders: { maxInputPercent: 99 } } });
  const messageOf = async (policy) => String((await tryPolicy(fw, policy)).body.message);
  expect(await messageOf({ orders: { minInputPercent: 100 } })).toBe(
    'policy.orders.minInputPercent: 100 must not exceed orders.maxInputPercent, which is 99, ' +
      "so the own limits of the solver acme cannot apply over the operator's policy",
  );
  expect(await messageOf({ pauses: { baseSeconds: 9000 } })).toContain("cannot apply on Optimism over the operator's");
  expect(await messageOf({ pauses: { maxSeconds: 60 } })).toContain(
    "operator's policy cannot apply over the deployment's",
  );
  const own = { policy: { pauses: { baseSeconds: 9000 } } };
  const { body } = await fw.call(fw.keys.operator, 'PUT', '/api/v1/admin/solvers/acme', own);
  expect(String(body.message)).toContain("solver acme cannot apply on Optimism over that chain's limits");
  expect((await fw.admin('GET', '/policy')).policy).toEqual({});
});

test.for([
  [{ chains: { 8453: {}, 'eip155:8453': {} } }, 'names eip155:8453 a second time'],
  [{ chains: { Bass: {} } }, "policy.chains.Bass: must be a chain's name"],
  [{ chains: { 1: { orders: { lateIsMiss: true } } } }, 'orders.lateIsMiss: is unknown'],
  [{ chains: { 1: { pauses: { missesInARow: 51 } } } }, 'must be a whole number from 1 to 50'],
  [{ chains: Object.fromEntries(Array.from({ length: 201 }, (_, i) => [i + 1, {}])) }, 'at most 200 chains'],
  [undefined, 'policy: is required'],
])('a bad layer is refused by name: %#', async ([policy, message]) => {
  const { status, body } = await tryPolicy(await startFillwatch(), policy);
  expect([status, String(body.message)]).toEqual([400, expect.stringContaining(message)]);
});

test('a layer that a deployment makes impossible is ignored, and the operator is told once', async () => {
  const fw = await startFillwatch();
  const own = { orders: { maxInputPercent: 99 }, breaker: { swapTimeoutSeconds: 3 } };
  const [acme, heard] = [await fw.solver('acme', { policy: own }), await listenAsVenue(fw)];
  await setPolicy(fw, { pauses: { baseSeconds: 9000, extraMisses: 0 } });
  fw.context.policy = deploymentPolicy({ orders: { minInputPercent: 100 }, pauses: { maxSeconds: 7200 } });
  const ignored = [
    expect.stringContaining("the operator's policy cannot"),
    expect.stringContaining("acme cannot apply over the deployment's"),
  ];
  expect((await fw.admin('GET', '/policy')).ignored).toEqual(ignored);
  expect((await acme.reliability()).limits).toEqual(fw.context.policy);
  expect((await fw.venue('GET', '/restrictions')).lastLook.makers).toMatchObject([{ swapTimeoutSeconds: 10 }]);

  await fw.wait(5 * MINUTE);
  expect([heard().map(({ data }) => data.ignored), fw.metrics.PolicyIgnored]).toEqual([[[], ignored], [1]]);
  expect((await setPolicy(fw, { pauses: { extraMisses: 1 } })).ignored).toEqual([ignored[1]]);
  await fw.admin('PUT', '/solvers/acme', { policy: {} });
  expect((await fw.admin('GET', '/policy')).ignored).toEqual([]);
});

test("clients judge a maker's reply by the operator's policy", async () => {
  const fw = await startFillwatch();
  await setPolicy(fw, { breaker: { swapTimeoutSeconds: 4 } });
  expect((await fw.venue('GET', '/restrictions')).lastLook.swapTimeoutSeconds).toBe(4);
});

test('while the policy is damaged, reports are taken and no new pause binds', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.context.table.write([{ put: { ...venueSettings.key({}), v: 1, rev: 1, data: { policy: 7 } } }]);
  await fw.report(acme.missed(3));
  expect([(await acme.pauses('chain'))[0].enforced, await acme.skipped()]).toEqual([false, null]);
});

test('while the policy is damaged, whatever shows it says so, and it cannot be changed', async () => {
  const fw = await startFillwatch();
  await setPolicy(fw, { trials: { slots: 7 } });
  await damage(fw.context, venueSettings.key({}), ({ data }) => Object.assign(data, { webhook: 7 }));
  const mend = "fillwatch mend 'venue' '-'";
  expect(await fw.admin('GET', '/policy')).toMatchObject({ damaged: ['venue / -'] });
  const page = await (await operatorOf(fw)).get('/console/operator/policy');
  expect(page).toMatchObject({ status: 200, text: expect.stringContaining(mend) });
  expect(JSON.stringify(await fw.admin('GET', '/check'))).toContain(mend);
  const { body } = await fw.call(fw.keys.operator, 'PUT', '/api/v1/admin/policy', { policy: {}, note: 'x' });
  expect(body).toMatchObject({ statusCode: 409, message: expect.stringContaining(mend) });

  await fw.admin('POST', '/mend', { ...venueSettings.key({}), note: 'x' });
  const { policy, damaged } = await fw.admin('GET', '/policy');
  expect([policy, damaged]).toEqual([{ trials: { slots: 7 } }, undefined]);
});

test('a solver gives way at the limit of that chain alone, and is told', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: (await startReceiver()).url });
  await setPolicy(fw, { chains: { [BASE]: { orders: { maxOverdue: 1 } } } });
  await fw.report(acme.open(BASE), acme.open(ARBITRUM));
  await fw.wait(4 * MINUTE);
  expect([(await acme.chain(BASE)).givesWay, (await acme.chain(ARBITRUM)).givesWay]).toEqual([true, false]);
  expect((await acme.get('/webhook/deliveries')).data).toMatchObject([
    { type: 'gives_way', text: expect.stringContaining('1 order overdue on Base'), data: { chain: BASE, orders: 1 } },
  ]);
  expect(chainLimitsInWords((await acme.reliability()).limits)).toEqual(['On Base, the limit of overdue orders is 1.']);
});
