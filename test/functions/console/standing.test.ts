import { expect, test } from 'vitest';
import { BASE, HOUR, MINUTE, repeat } from '../../support/events.ts';
import { pauseOnArbitrum, startSignedIn as start } from './visitor.ts';

test('a trial allows no miss, says when it skips quotes, and never shows more fills than it asks', async () => {
  const { fillwatch, acme, textAt } = await start();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(HOUR);
  await fillwatch.report(acme.filled(19));
  expect(await textAt()).toMatch(
    /Arbitrum On trial 19 .*0 \(on trial, none allowed\) 0 19 of 20 fills, 3 of 3 slots free/,
  );

  const waiting = repeat(3, () => acme.open());
  await fillwatch.report(waiting);
  expect(await acme.skipped()).toBe('trial_full');
  expect(await textAt()).toMatch(/Quotes are being skipped, because 3 orders are waiting.* full: quotes are skipped/);

  await fillwatch.report(acme.fill(waiting[0]), acme.fill(waiting[1]));
  expect((await acme.chain()).trial.fills).toBe(21);
  const text = await textAt();
  expect(text).toMatch(/It passes once 1 pending order is decided.* 20 of 20 fills, 2 of 3 slots free/);
  expect(text).not.toContain('skipped');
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
  expect(text).toMatch(/Also paused on eip155:9023, .* eip155:9032 and 7 more\./);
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

test('a blackout says what it holds and why, and that the solver gives way', async () => {
  const { fillwatch, acme, textAt } = await start();
  const [rival, third] = [await fillwatch.solver('rival'), await fillwatch.solver('third')];
  const order = acme.open();
  await fillwatch.report(order, acme.open(), rival.open());
  await fillwatch.wait(20 * MINUTE);
  expect(await textAt()).toMatch(
    /A blackout of Arbitrum holds 2 orders .* this solver gives way.* Arbitrum Active 2 2 pending, 2 held .* Gives way/,
  );
  expect(await textAt('/orders')).toContain('Held It is held: several solvers');
  expect(await textAt(`/order?id=${order.orderId}`)).toContain('The blackout of Arbitrum holds it');

  await fillwatch.report(third.filled(1));
  await fillwatch.wait(MINUTE);
  expect(await textAt(`/order?id=${order.orderId}`)).toContain('The hold ends');
  await fillwatch.wait(20 * MINUTE);
  expect(await textAt()).not.toMatch(/blackout|gives way/i);
});

test('a solver that gives way for too many overdue orders is told so', async () => {
  const { fillwatch, acme, textAt } = await start({ policy: { orders: { maxOverdue: 2 } } });
  await fillwatch.report(acme.open(), acme.open());
  await fillwatch.wait(3 * MINUTE);
  expect(await textAt()).toMatch(/Giving way on Arbitrum .* too many overdue.* That is no pause/);
});
