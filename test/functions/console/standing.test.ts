import { expect, test } from 'vitest';
import { ARBITRUM, BASE, DAY, HOUR, iso, MINUTE, repeat } from '../../support/events.ts';
import { operatorOf, pauseOnArbitrum, startSignedIn as start } from './visitor.ts';

test('a trial allows no miss, says when it skips quotes, and never shows more fills than it asks', async () => {
  const { fillwatch, acme, textAt } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.filled(19));
  expect(await textAt()).toMatch(
    /Arbitrum On trial 19 .*0 \(on trial, none allowed\) 0 19 of 20 fills 3 of 3 slots free/,
  );

  const waiting = repeat(3, () => acme.open());
  await fillwatch.report(waiting);
  expect(await acme.skipped()).toBe('trial_full');
  expect(await textAt()).toMatch(
    /Quotes are being skipped, because 3 orders are waiting.* Skipped until a trial slot is free/,
  );

  await fillwatch.report(acme.fill(waiting[0]), acme.fill(waiting[1]));
  expect((await acme.chain()).trial.fills).toBe(21);
  const text = await textAt();
  expect(text).toMatch(/It passes once 1 pending order is decided.* 20 of 20 fills 2 of 3 slots free/);
  expect(text).not.toMatch(/skipped|was passed/i);

  await fillwatch.report(acme.fill(waiting[2]));
  expect(await textAt()).toMatch(/The trial on Arbitrum was passed at .* Arbitrum Active/);
  expect(await textAt(`/pauses/${(await acme.pauses())[0].id}`)).toContain('The trial on Arbitrum was passed at');
  expect((await acme.chain()).trialPassedAt).toBe(iso(fillwatch.now()));
});

test("a chain's row does not promise room that the pause or trial on all chains takes away", async () => {
  const { fillwatch, acme, textAt } = await start();
  await fillwatch.report(acme.filled(1, BASE));
  await fillwatch.admin('POST', '/solvers/acme/pauses', { seconds: HOUR, note: 'Why' });
  expect(await textAt()).toMatch(/Base Active .* Skipped while all chains are paused/);
  await fillwatch.wait(HOUR);
  expect(await textAt()).toMatch(/Base Active .* One miss fails the trial on all chains/);
});

test('with many chains, those in trouble come first and the rest are folded away', async () => {
  const { fillwatch, acme, visitor } = await start();
  await fillwatch.report(repeat(40, (i) => acme.filled(1, 9000 + i)));
  for (let chain = 9020; chain < 9040; chain++) {
    await fillwatch.admin('POST', '/solvers/acme/pauses', { chain, seconds: HOUR, note: 'Why' });
  }
  const { html, text } = await visitor.get('/console');
  expect(html.match(/class="banner /g)).toHaveLength(3);
  expect(text).toContain('Also paused on 17 more chains.');
  expect(text).toMatch(/All chains Active [^:]* eip155:9020 Paused .* Show 29 more chains/);
});

test('late fills show in the share that is on time, and one miss in 1,101 is not 0%', async () => {
  const { fillwatch, acme, textAt } = await start();
  const late = repeat(100, () => acme.open(BASE));
  await fillwatch.report(acme.filled(1000), late, acme.missed(1));
  await fillwatch.wait(9 * MINUTE);
  await fillwatch.report(late.map((order) => acme.fill(order, { at: fillwatch.now() })));
  const text = await textAt();
  expect(text).toContain('Base Active 100 0 (0%) 0 (14 allowed)');
  expect(text).toContain('1,101 orders, 1,000 filled on time (90.8% of those decided), 1 missed (0.09%).');
});

test('a solver that gives way reads why, when it is next tried, and that one fill ends it', async () => {
  const { fillwatch, acme, textAt } = await start();
  await fillwatch.report(repeat(3, () => acme.open()));
  await fillwatch.wait(3 * MINUTE);
  expect(await textAt()).toMatch(
    /Giving way on Arbitrum 3 orders were overdue .* One fill on time there ends this.* Next tried in 2 minutes .* Arbitrum Giving way .* Skipped unless no other quote is left/,
  );
  await fillwatch.report(acme.filled(1));
  expect(await textAt()).not.toMatch(/giving way|skipped/i);
});

const pauseFor = (fillwatch, seconds, fields) =>
  fillwatch.admin('POST', '/solvers/acme/pauses', { seconds, note: 'Why', ...fields });

test.each([
  ['overdue', ({ acme, fillwatch }) => fillwatch.report(repeat(3, () => acme.open()))],
  ['paused', ({ fillwatch }) => pauseFor(fillwatch, HOUR, { chain: 42161 })],
  ['paused', ({ fillwatch }) => pauseFor(fillwatch, HOUR)],
  ['suspended', ({ fillwatch }) => pauseFor(fillwatch, HOUR, { maker: true })],
  ['offline', ({ acme, fillwatch }) => fillwatch.report(acme.stream('connected', 'main', { leaseSeconds: 60 }))],
  [
    'trial_full',
    ({ acme, fillwatch }) =>
      fillwatch.report(repeat(3, () => acme.open(BASE, { exclusiveUntil: fillwatch.now() + HOUR }))),
  ],
])('no row offers free slots while quotes are skipped as %s (%#)', async (reason, holdBack) => {
  const started = await start();
  const { fillwatch, textAt } = started;
  await pauseFor(fillwatch, MINUTE);
  await pauseFor(fillwatch, MINUTE, { chain: 42161 });
  await fillwatch.wait(MINUTE);
  expect((await textAt()).match(/3 of 3 slots free/g)).toHaveLength(2);

  await holdBack(started);
  await fillwatch.wait(3 * MINUTE);
  const quotes = ['acme', 'other'].map((solverId) => ({ quoteId: solverId, solverId, amount: 1 }));
  const { skipped } = await fillwatch.venue('POST', '/select', { destinationChains: [42161], quotes });
  expect(skipped).toEqual([{ quoteId: 'acme', reason }]);
  expect((await started.acme.reliability()).skips[0].reason).toBe(reason);
  expect(await textAt()).not.toContain('slots free');
});

test('a paused row keeps the limit that was broken, while its counts move on', async () => {
  const { fillwatch, acme, textAt } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.report(acme.filled(10));
  expect((await acme.chain()).allowedMisses).toBe(3);
  expect(await textAt()).toMatch(/the limit was 2 misses.* Arbitrum Paused 13 10 \S+ 3 \(the limit was 2\)/);
});

test("a chain's own limits are stated, and its pause, trial, row and email follow them", async () => {
  const { fillwatch, acme, textAt } = await start({
    policy: { chains: { 42161: { trials: { slots: 1, fillsToPass: 5 } } } },
  });
  const { pause } = await pauseOnArbitrum(fillwatch, acme);
  expect(await textAt(`/pauses/${pause.id}`)).toContain('5 orders filled on time, with at most 1 waiting');
  await fillwatch.wait(HOUR);
  expect((await acme.mail()).at(-1).text).toContain('fill 5 orders on time, with at most 1 waiting');
  expect(await textAt()).toMatch(
    /after 5 more orders.* On Arbitrum, the number of trial slots is 1 and the number of fills to pass a trial is 5.* 0 of 5 fills 1 of 1 slot free/,
  );
  await fillwatch.report(acme.open());
  expect(await textAt()).toMatch(/Quotes are being skipped.* Skipped until a trial slot is free/);
});

test('after the number of slots changes, every page says what selection does', async () => {
  const { fillwatch, acme, textAt } = await start();
  const operator = await operatorOf(fillwatch);
  const setSlots = (slots) => fillwatch.admin('PUT', '/policy', { policy: { trials: { slots } }, note: 'Why' });
  const views = async () => [
    await acme.skipped(),
    (await acme.reliability()).skips,
    /skipped/i.test(await textAt()),
    (await operator.get('/console/operator')).text.includes('Trial full on Arbitrum'),
  ];
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.open());
  await setSlots(1);
  expect(await views()).toEqual([null, [], false, false]);

  await fillwatch.report(acme.open());
  await setSlots(5);
  const skip = {
    scope: 'chain',
    chain: ARBITRUM,
    segment: null,
    reason: 'trial_full',
    until: iso(fillwatch.now() + MINUTE + 0.001),
  };
  expect(await views()).toEqual(['trial_full', [skip], true, true]);
});

test('a solver that tampered and never had a stream is not out', async () => {
  const { fillwatch, acme } = await start();
  const swap = acme.offer();
  await fillwatch.report(swap, acme.answer(swap, 'submitted', 0, { tampered: true }));
  const { skips, maker } = await acme.reliability();
  expect([await acme.skipped(), skips, maker.tampering.swapId]).toEqual([null, [], swap.swapId]);
  expect((await (await operatorOf(fillwatch)).get('/console/operator')).text).toContain('Who is out Nobody.');
});

test("a failed trial stays failed, on its pause's page and in a held email, when a later one is passed", async () => {
  const { fillwatch, acme, textAt } = await start();
  await pauseFor(fillwatch, HOUR, { chain: 10 });
  await fillwatch.wait(MINUTE);
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.missed(1));
  await fillwatch.wait(2 * HOUR);
  await fillwatch.report(acme.filled(20));
  const [second, first] = await acme.pauses('chain');
  expect(await textAt(`/pauses/${second.id}`)).toContain('The trial on Arbitrum was passed');
  const earlier = await textAt(`/pauses/${first.id}`);
  expect([earlier.includes('was passed'), earlier.includes('The trial that followed was failed')]).toEqual([
    false,
    true,
  ]);
  await fillwatch.wait(DAY);
  const { text } = (await acme.mail()).at(-1);
  expect(text.match(/You \w+ the trial/g)).toEqual(['You passed the trial', 'You failed the trial']);
});

test('the giving-way banner has the grace that is set', async () => {
  const { fillwatch, acme, textAt } = await start({ policy: { orders: { reportGraceSeconds: 20 } } });
  await fillwatch.report(repeat(3, () => acme.open()));
  await fillwatch.wait(2 * MINUTE);
  expect(await textAt()).toContain('still unfilled 20 seconds after its window');
});
