import { expect, test } from 'vitest';
import * as z from 'zod';
import { everyItem } from '../../../shared/client/queries.ts';
import { list } from '../../../shared/contract/parse.ts';
import { sweep } from '../../../shared/usecases/sweep/sweep.ts';
import { ARBITRUM, BASE, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

test('a filter with 3 matches among 2,487 orders gives them on one page, or on pages that are all full', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const orders = repeat(2487, (i) => acme.open([900, 1000, 1100].includes(i) ? BASE : ARBITRUM));
  await fw.report(orders);
  const ids = ({ data }) => data.map(({ orderId }) => orderId);

  const whole = await acme.get(`/orders?chain=${BASE}`);
  expect([ids(whole), whole.nextCursor]).toEqual([[1100, 1000, 900].map((i) => orders[i].orderId), null]);
  expect((await acme.get(`/orders?chain=${BASE}&limit=3`)).nextCursor).toBeNull();
  const first = await acme.get(`/orders?chain=${BASE}&limit=2`);
  const second = await acme.get(`/orders?chain=${BASE}&limit=2&cursor=${first.nextCursor}`);
  expect([ids(first), ids(second), second.nextCursor]).toEqual([ids(whole).slice(0, 2), ids(whole).slice(2), null]);
}, 60_000);

test('a list is not examined past its limit, nor a long one past its first fault', () => {
  let examined = 0;
  const entries = z.array(z.unknown().refine((entry) => ++examined && entry === 'good'));
  const input = ['good', ...repeat(100_000, () => 'bad')];
  const limited = list(entries, { most: 10, message: 'too long' });
  expect([limited.safeParse(input).error.issues, examined]).toMatchObject([[{ message: 'too long' }], 0]);
  expect(list(entries).safeParse(input).error.issues).toMatchObject([{ path: [1] }]);
  expect(examined).toBeLessThan(10);
  expect(list(entries).parse(repeat(500, () => 'good'))).toHaveLength(500);
});

test('a megabyte of empty entries in any list of a request is a bad request', async () => {
  const fw = await startFillwatch();
  const empties = repeat(340_000, () => ({}));
  const refusal = async (path, body) => (await fw.call(fw.keys.venue, 'POST', `/api/v1${path}`, body)).body;
  for (const [path, body, message] of [
    ['/events', { events: empties }, 'events: must be at most 100 events a request'],
    ['/select', { destinationChains: [1], quotes: empties }, 'quotes: must be at most 1,000 quotes a selection'],
    ['/select', { destinationChains: empties, quotes: [] }, 'destinationChains: must be at most 100 chains'],
  ]) {
    expect(await refusal(path, body)).toMatchObject({ statusCode: 400, message });
  }
});

const wide = (first = 1000) => ({ outputs: repeat(32, (i) => ({ chain: first + i })) });

test('a megabyte of empty outputs is a bad request, and many good ones are unsupported', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const outputs = repeat(340_000, () => ({}));
  const { quote } = acme.open();
  for (const [fields, field] of [
    [{ outputs }, 'outputs'],
    [{ quote: { ...quote, outputs } }, 'quote.outputs'],
  ]) {
    const { body } = await fw.call(fw.keys.venue, 'POST', '/api/v1/events', { events: [acme.open(BASE, fields)] });
    expect([body.statusCode, [body.message].flat()[0]]).toEqual([400, `events[0].${field}[0].chain: is required`]);
  }
  const many = [33, 500].map((count) => acme.open(BASE, { outputs: repeat(count, () => ({ chain: BASE })) }));
  expect(await fw.report(many)).toMatchObject([{ reason: 'unsupported' }, { reason: 'unsupported' }]);
});

onBothTables('an order to 32 chains, in a segment, fits one transaction', (storage) => {
  const widest = { ...wide(), segment: 'large' };
  async function start() {
    const fw = await startFillwatch({ storage });
    const acme = await fw.solver();
    // Nothing listens for the notices, which are written all the same.
    await fw.ok(acme.key, 'PUT', '/api/v1/solver/webhook', { url: `${fw.url}/hook` });
    fw.context.webhooks = { post: async () => ({ status: 200 }) };
    const states = async () => (await acme.pauses()).map(({ state }) => state);
    return { fw, acme, count: async (state) => (await states()).filter((one) => one === state).length };
  }

  test('when it replaces 34 pauses left over from shadow mode', async () => {
    const { fw, acme, count } = await start();
    await fw.admin('PUT', '/shadow', { enabled: true, note: 'Trying it out' });
    await fw.report(acme.missed(3, BASE, widest));
    await fw.admin('PUT', '/shadow', { enabled: false, note: 'Going live' });
    await fw.report(acme.missed(1, BASE, widest));
    expect(await acme.skipped()).toBe('paused');
    await fw.wait(MINUTE);
    expect([await count('running'), await count('ended')]).toEqual([34, 34]);
  });

  test('when it voids four pauses in each of 34 scopes', async () => {
    const { fw, acme, count } = await start();
    const misses = acme.missed(3, BASE, widest);
    await fw.report(misses);
    for (const hours of [1, 2, 4]) {
      await fw.wait(hours * HOUR);
      await fw.report(acme.missed(1, BASE, widest));
    }
    await fw.report(repeat(32, (outputIndex) => acme.fill(misses[0], { outputIndex })));
    expect([await acme.skipped(1000), (await acme.reliability()).solver.status]).toEqual([null, 'active']);
    const voidedAt = new Date(fw.now() * 1000).toISOString();
    await fw.wait(MINUTE);
    expect(await count('voided')).toBe(136);
    for (const pause of await acme.pauses())
      expect(pause).toMatchObject({ voidedAt, voidedBy: { correctedId: misses[0].orderId } });
  });
});

test('a page ends early when it is large, and the next goes on from there', async () => {
  const fw = await startFillwatch();
  const acme = await fw.solver();
  const ids = repeat(50, (i) => `solver-${i}`);
  const open = (solverId, first) => {
    const order = acme.open(BASE, { ...wide(first), exclusiveFor: null });
    return { ...order, quote: { ...order.quote, solverId } };
  };
  await fw.report(ids.map((id) => repeat(6, (i) => open(id, 1000 + 32 * i))));
  const sizes = [];
  const listed = [];
  const read = async ({ cursor = '' }) => {
    const page = await fw.venue('GET', `/solvers?limit=200&cursor=${cursor}`);
    sizes.push(JSON.stringify(page).length);
    return page;
  };
  for await (const { solverId } of everyItem(read)) listed.push(solverId);
  expect(listed.toSorted()).toEqual(['acme', ...ids].toSorted());
  expect(sizes.length).toBeGreaterThan(1);
  expect(Math.max(...sizes)).toBeLessThan(1.5 * 2 ** 20);
}, 120_000);

test('the share of paused solvers is counted over several sweeps when there are many scopes', async () => {
  const fw = await startFillwatch();
  const solvers = await Promise.all(repeat(10, (i) => fw.solver(`solver-${i}`)));
  await fw.report(solvers.map((solver) => [solver.open(BASE, wide()), solver.open(BASE)]));
  await fw.report(solvers.slice(0, 4).map((solver) => solver.missed(3, BASE)));
  for (let i = 0; i < 4; i++) await sweep(fw.context);
  expect(fw.metrics.PausedShare).toEqual([0, 40, 40, 40]);
});

test('a solver that is paused on all chains counts in the share of those where it is active', async () => {
  const fw = await startFillwatch();
  const solvers = await Promise.all(repeat(7, (i) => fw.solver(`solver-${i}`)));
  await fw.report(solvers.map((solver, i) => solver.filled(1, i < 4 ? BASE : 10)));
  for (const i of [0, 1, 6]) await fw.admin('POST', `/solvers/solver-${i}/pauses`, { seconds: 600, note: 'x' });
  await fw.admin('POST', '/solvers/solver-0/pauses', { chain: BASE, seconds: 600, note: 'x' });
  await sweep(fw.context);
  expect(fw.metrics.PausedShare).toEqual([50]);
});
