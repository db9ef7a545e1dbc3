import { expect, test } from 'vitest';
import { BASE, DAY, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { onBothTables } from '../../support/tables.ts';
import { pauseOnArbitrum, startSignedIn as start } from './visitor.ts';

const idsOf = (events) => [...new Set(events.map(({ orderId }) => orderId))];

/** The newest pause of a chain, with the orders in each of its two lists, oldest first. */
async function newestPause({ acme, textAt }) {
  const text = await textAt(`/pauses/${(await acme.pauses('chain'))[0].id}`);
  const [causes, later = []] = text
    .split(/The misses that caused it|Later misses These/)
    .slice(1)
    .map((list) => (list.match(/0x\w{64}/g) ?? []).toReversed());
  return { text, causes, later };
}

onBothTables('the misses behind a pause', (storage) => {
  test("are its chain's of the span counted, and no others", async () => {
    const started = await start({ storage });
    const { fillwatch, acme } = started;
    await fillwatch.report(acme.missed(1), acme.filled(1));
    await fillwatch.wait(3 * DAY);
    await fillwatch.report(acme.missed(1, BASE));
    const { orderIds } = await pauseOnArbitrum(fillwatch, acme);
    await fillwatch.wait(MINUTE);
    const later = acme.missed(1);
    await fillwatch.report(later);
    await fillwatch.wait(HOUR);
    await fillwatch.admin('POST', '/solvers/acme/trial/pass', { chain: 42161, note: 'Why' });
    await fillwatch.report(acme.missed(1));
    expect(await newestPause(started)).toMatchObject({ causes: orderIds, later: idsOf(later) });
  });

  test('are told from those that the same sweep found a moment later', async () => {
    const started = await start({ storage });
    const { fillwatch, acme } = started;
    const orders = repeat(30, () => acme.open());
    await fillwatch.report(orders);
    await fillwatch.wait(15 * MINUTE);
    const { text, causes, later } = await newestPause(started);
    expect([causes, later]).toEqual([idsOf(orders).slice(0, 6), idsOf(orders).slice(6)]);
    for (const told of [text, (await acme.mail()).at(-1).text])
      expect(told).toContain('Missed 6 of 30 orders, with 24 still pending');
  });
});

test('a pause whose causes were corrected says that its later misses keep it running', async () => {
  const started = await start();
  const { fillwatch, acme } = started;
  const orders = repeat(12, () => acme.open());
  await fillwatch.report(acme.filled(100, BASE), orders);
  await fillwatch.wait(15 * MINUTE);
  await fillwatch.report(orders.slice(0, 4).map((order) => acme.fill(order)));
  const { text, causes, later } = await newestPause(started);
  expect([causes, later, await acme.skipped()]).toEqual([[], idsOf(orders).slice(4), 'paused']);
  expect(text).toMatch(/It still stands because of the later misses.* but they count/);
  expect(text).not.toContain('None are left');
});

test.each(['a sweep', 'one report'])(
  'a suspension lists the 10 swaps that it counted apart from 5 more of %s',
  async (how) => {
    const { fillwatch, acme, textAt } = await start({ policy: { breaker: { enabled: true } } });
    const events = how === 'a sweep' ? repeat(15, () => acme.offer()) : acme.unanswered(15);
    await fillwatch.report(events);
    await fillwatch.wait(MINUTE);
    const ids = [...new Set(events.map(({ swapId }) => swapId))];
    const [why, causes, later] = (await textAt(`/pauses/${(await acme.pauses())[0].id}`)).split(
      /The unfilled swaps that caused it|Later unfilled swaps/,
    );
    expect(why).toContain('Filled 0 of 10 swaps');
    expect([causes, later].map((list) => ids.filter((id) => list.includes(id)))).toEqual([
      ids.slice(0, 10),
      ids.slice(10),
    ]);
  },
);

test('an email that was held back says that the trial has since been passed, and not how to pass it', async () => {
  const { fillwatch, acme } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.missed(1));
  await fillwatch.wait(2 * HOUR);
  await fillwatch.report(acme.filled(20));
  await fillwatch.wait(DAY);
  const { text } = (await acme.mail()).at(-1);
  expect(text).toMatch(/now over.*You passed the trial that followed/s);
  expect(text).not.toContain('To pass it');
});

test('a run lists its own misses, however old, and none on the other side of a fill', async () => {
  const started = await start({ policy: { pauses: { missesInARow: 3, extraMisses: 20 } } });
  const { fillwatch, acme } = started;
  const [old, last] = [acme.missed(2), acme.open()];
  await fillwatch.report(acme.missed(2), acme.filled(1), old);
  await fillwatch.wait(3 * DAY);
  await fillwatch.report(acme.open(undefined, { orderId: last.orderId }), acme.filled(1), acme.missed(1));
  await fillwatch.wait(1);
  await fillwatch.report(acme.refund(last));
  const { text, causes } = await newestPause(started);
  expect(text).toContain('Missed 3 orders in a row');
  expect(causes).toEqual([...idsOf(old), last.orderId]);
});

test('a pause that is over says what has followed: a trial, and then a new pause', async () => {
  const started = await start();
  const { fillwatch, acme, visitor } = started;
  const path = `/console/pauses/${(await pauseOnArbitrum(fillwatch, acme)).pause.id}`;
  await fillwatch.admin('POST', '/solvers/acme/pauses', { chain: 10, seconds: DAY, note: 'Elsewhere' });
  expect((await visitor.get(path)).text).toMatch(/Running Solver acme Why/);
  await fillwatch.wait(HOUR);
  expect((await visitor.get(path)).text).toContain('The solver is on trial on Arbitrum');

  const failure = acme.missed(1);
  await fillwatch.report(failure);
  const page = await visitor.get(path);
  expect(page.text).toContain('This one is over, but another is running: Arbitrum , for 2 hours more.');
  expect(page.links).toContain(`/console/pauses/${encodeURIComponent((await acme.chain()).pause.id)}`);
  expect((await newestPause(started)).causes).toEqual(idsOf(failure));
});

test.each([
  [
    'an operator',
    "The venue's operator voided it.",
    ({ admin }, _, { pause }) => admin('POST', `/solvers/acme/pauses/${pause.id}/void`, { note: 'Why' }),
  ],
  [
    'a late report',
    'Later reports corrected',
    ({ report, now }, acme, { orderIds }) => report(acme.fill({ orderId: orderIds[0], at: now() - 10 * MINUTE })),
  ],
])('a pause voided by %s says so, and how long it ran', async (_, words, voidIt) => {
  const { fillwatch, acme, textAt } = await start();
  const paused = await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(10 * MINUTE);
  await voidIt(fillwatch, acme, paused);
  for (const text of [await textAt('/pauses'), await textAt(`/pauses/${paused.pause.id}`)]) {
    expect(text).toContain(words);
    expect(text).toContain('10 minutes (1 hour planned)');
  }
});
