import { expect, test, vi } from 'vitest';
import { exclusions } from '../../../shared/store/kinds/exclusions.ts';
import { signUpSwitch } from '../../../shared/store/kinds/sign-in.ts';
import { suppress } from '../../../shared/usecases/access/suppressions.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { operatorOf as commandOf } from '../../cli/command.ts';
import { damage } from '../../support/damage.ts';
import { BASE, DAY, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
import { onBothTables } from '../../support/tables.ts';
import { operatorOf, signedIn } from '../console/visitor.ts';

const note = 'Why';
const checksOf = async (fw) => (await fw.admin('GET', '/check')).checks;
const linesOf = (checks) => checks.map(({ state, message }) => `${state}: ${message}`).join('\n');
const found = async (fw, name) => linesOf((await checksOf(fw)).filter((check) => check.name === name));

const withdrawal = ({ orderId, at }) => ({ type: 'order.withdrawn', orderId, at });
const withdrawn = (solver, count) => repeat(count, () => solver.open()).flatMap((order) => [order, withdrawal(order)]);
const mismatched = (solver, count, fields = {}) =>
  repeat(count, () => solver.open(BASE, { inputAmount: '1', ...fields }));

test('the API, the Overview and the command give the same troubles, and the command fails on a failed one', async () => {
  const fw = await startFillwatch();
  const { url } = await startReceiver((response) => response.end());
  await fw.admin('PUT', '/webhook', { url });
  await fw.admin('PUT', '/sign-up', { open: false, note });
  await fw.report({ type: 'chain.indexed', chain: BASE, at: fw.now() });
  await fw.wait(2 * MINUTE);
  expect(await commandOf(fw).ok('check')).not.toMatch(/^(warning|failed)/m);

  await fw.admin('DELETE', '/webhook');
  await fw.admin('PUT', '/sign-up', { open: true, note });
  await fw.admin('PUT', '/shadow', { enabled: true, note });
  await fw.wait(15 * MINUTE);
  const troubles = (await checksOf(fw)).filter(({ state }) => state !== 'ok');
  expect(troubles.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'chain failed',
    'webhook warning',
    'shadow warning',
    'sign-up warning',
  ]);
  const { code, stdout } = await commandOf(fw).run('check');
  const { text } = await (await operatorOf(fw)).get('/console/operator');
  expect(code).toBe(1);
  for (const { message } of troubles) for (const shown of [stdout, text]) expect(shown).toContain(message);
});

test('the last sweep is awaited, then missed, and a stage that fails is named', async () => {
  const fw = await startFillwatch();
  expect(await found(fw, 'sweep')).toMatch(/^warning: No sweep has finished yet/);
  fw.context.clock.at += 5 * MINUTE * 1000;
  expect(await found(fw, 'sweep')).toMatch(/^failed: No sweep has finished since this version/);
  await fw.wait(DAY);
  expect(await found(fw, 'sweep')).toMatch(/^ok/);
  fw.context.clock.at += 5 * MINUTE * 1000;
  expect(await found(fw, 'sweep')).toMatch(/^failed: No sweep has finished since \d{4}-/);

  const query = vi.spyOn(fw.context.table, 'query').mockRejectedValue(new Error('Access denied'));
  await sweep(fw.context);
  expect(await found(fw, 'table')).toMatch(/^failed: The table check could not be made: Access denied\./);
  query.mockRestore();
  expect(await found(fw, 'sweep')).toMatch(/^failed: Part of the last sweep failed: Access denied\./);
  await damage(fw.context, { pk: 'last-sweep', sk: '-' });
  await sweep(fw.context);
  expect(await found(fw, 'sweep')).toMatch(/^ok/);
});

test('a check that meets a damaged item says how to mend it', async () => {
  const fw = await startFillwatch();
  await fw.admin('PUT', '/sign-up', { open: false, note });
  await damage(fw.context, signUpSwitch.key({}));
  expect(await found(fw, 'sign-up')).toMatch(/^failed: .* Run: fillwatch mend /);
});

test('a probe sends one email however sweeps overlap, waits for its timer, and spares a stopped address', async () => {
  const fw = await startFillwatch();
  const ask = (email) => fw.admin('POST', '/check/probes', { email });
  const read = ({ id }) => fw.admin('GET', `/check/probes/${id}`);
  await suppress(fw.context, 'gone@example.com', 'bounce');
  const [probe, stopped] = [await ask('ops@example.com'), await ask('gone@example.com')];
  expect(await read(probe)).toMatchObject({ waitsFor: 'sweep', checks: [] });
  await Promise.all([sweep(fw.context), sweep(fw.context)]);
  expect(await read(probe)).toMatchObject({ waitsFor: 'timer', checks: [{ name: 'mail', state: 'ok' }] });
  await fw.wait(MINUTE);
  expect(await read(probe)).toMatchObject({
    waitsFor: null,
    checks: [{ state: 'ok' }, { name: 'timer', state: 'ok' }],
  });
  expect(linesOf((await read(stopped)).checks)).toMatch(/^failed: Mail to gone@example.com has bounced/);
  expect(await fw.mail()).toMatchObject([{ to: 'ops@example.com' }]);
  expect(await commandOf(fw).refused('check', '--email', 'nobody')).toContain('--email: must be an email address');
});

onBothTables('excluded orders', (storage) => {
  test('are told of once they are 20 and over half of a day, with an alarm, until that is over', async () => {
    const fw = await startFillwatch({ storage });
    const acme = await fw.solver();
    await fw.report(acme.filled(30, BASE, { at: fw.now() - 2 * DAY }), withdrawn(acme, 12), mismatched(acme, 7));
    expect(await found(fw, 'exclusions')).toMatch(/^ok/);
    await fw.report(acme.filled(20), withdrawn(acme, 1));
    await fw.wait(MINUTE);
    expect([await found(fw, 'exclusions'), fw.metrics.MostOrdersExcluded]).toEqual([
      expect.stringMatching(/^ok/),
      undefined,
    ]);

    const last = withdrawn(acme, 1);
    await fw.report(last, last);
    expect(await found(fw, 'exclusions')).toMatch(
      /^failed: 21 of the 41 orders of acme .* commonest reason is withdrawn, with 14\. .*order ids/,
    );
    await fw.wait(31 * MINUTE);
    expect(fw.metrics.MostOrdersExcluded).toEqual([1, 1]);

    await fw.report(acme.fill(last[0]));
    expect(await found(fw, 'exclusions')).toMatch(/^ok/);
  });
});

test('they are told of when the good orders grow old first, and forgotten after a day', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.report(acme.filled(30, BASE, { at: fw.now() - 23 * HOUR }), mismatched(acme, 25));
  await fw.wait(30 * MINUTE);
  expect(fw.metrics.MostOrdersExcluded).toBeUndefined();
  await fw.wait(HOUR);
  expect(await found(fw, 'exclusions')).toMatch(/^failed: 25 of the 25 orders .* input_mismatch/);
  expect(fw.metrics.MostOrdersExcluded).toContain(1);
  fw.context.clock.at += DAY * 1000;
  await fw.wait(MINUTE);
  expect(await found(fw, 'exclusions')).toMatch(/^ok/);
  expect(
    (await fw.context.table.get([exclusions.key({ solverId: 'acme', of: 'orders' })])).items[0].sparseKey,
  ).toBeUndefined();
});

test('excused orders and destination calls are shown but are no trouble, and damaged counts stop no judging', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  await fw.admin('POST', '/incidents', { from: fw.now() - HOUR, to: fw.now(), note });
  await fw.report(acme.missed(21), mismatched(acme, 20, { outputs: [{ chain: BASE, hasCall: true }] }));
  expect(await found(fw, 'exclusions')).toMatch(/^ok/);
  expect((await acme.reliability()).longTermMisses.excluded).toEqual([
    { reason: 'excused', count: 21 },
    { reason: 'destination_call', count: 20 },
  ]);
  await damage(fw.context, exclusions.key({ solverId: 'acme', of: 'orders' }));
  expect((await fw.report(withdrawn(acme, 1))).at(-1)).toMatchObject({ status: 'recorded', reason: 'withdrawn' });
  expect((await acme.reliability()).longTermMisses.excluded).toEqual([]);
});

test("status and a solver's page mention its excluded orders, and its tampered and failed swaps", async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const swaps = (count, verb, fields) =>
    repeat(count, () => acme.offer()).map((offer) => [offer, acme.answer(offer, verb, 0, fields)]);
  await fw.report(
    mismatched(acme, 3),
    acme.confirmed(1),
    swaps(3, 'failed'),
    swaps(2, 'submitted', { tampered: true }),
  );
  const status = await commandOf(fw).ok('status', 'acme');
  const { text, links } = await (await signedIn(fw, acme)).get('/console');
  for (const shown of [status, text]) {
    expect(shown).toContain('3 orders excluded (3 input mismatch)');
    expect(shown).toContain('5 swaps excluded (3 failed on chain, 2 tampered)');
  }
  expect(status).toContain('no orders that count');
  expect(links).toEqual(
    expect.arrayContaining(['/console/orders?outcome=excluded', '/console/swaps?outcome=excluded']),
  );
});
