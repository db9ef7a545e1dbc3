import { expect, test } from 'vitest';
import { BASE, HOUR, repeat } from '../../support/events.ts';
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
