import { expect, test } from 'vitest';
import * as z from 'zod';
import { list } from '../../../shared/contract/parse.ts';
import { ARBITRUM, BASE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';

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
