import { expect } from 'vitest';
import { chainOf } from '../../shared/usecases/reader/support.ts';
import { BASE, eventsOf, HOUR, MINUTE, randomHex, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { browserTest, openPhone } from './chromium.ts';
import { blackOut, HOME } from './operator.ts';
import { pauseOnArbitrum } from './visitor.ts';

const Note = 'Agreed by phone';

async function signIn(fillwatch, options) {
  const browser = await openPhone(fillwatch.url, options);
  await browser.open(HOME);
  await browser.submit('Sign in', { 'Operator key': fillwatch.keys.operator });
  /** Sends a form, and says yes to its question. */
  async function confirm(name, fields, yes = name) {
    await browser.submit(name, fields);
    await browser.submit(yes);
  }
  return { ...browser, confirm };
}

browserTest('an operator makes every override on a phone', async () => {
  const fillwatch = await startFillwatch();
  const name = 'W'.repeat(100);
  const acme = await fillwatch.solver('acme', { name });
  await blackOut(fillwatch, 137);
  const { orderIds } = await pauseOnArbitrum(fillwatch, acme);
  const swap = acme.unanswered(1);
  const unowned = acme.open(10, { exclusiveFor: randomHex(20) });
  await fillwatch.report(swap, unowned);
  const { page, follow, submit, confirm, text } = await signIn(fillwatch, { colorScheme: 'dark' });

  await follow('Arbitrum');
  await confirm('End pause', { Note });
  await follow('Manage');
  await confirm('Pass trial on Arbitrum', { Note }, 'Pass trial');
  await page.getByLabel(/^Where/).selectOption('Base');
  await confirm('Pause', { Note });
  expect([await acme.skipped(), await acme.skipped(BASE)]).toEqual([null, 'paused']);
  await confirm('Void pause', { Note });

  await follow('Solvers');
  await follow('Only those out or on trial');
  await follow('Overview');
  await follow('See its witnesses');
  await follow('Switches');
  await confirm('Turn shadow mode on', { Note });
  await submit('Close sign-up', { Note });

  for (const [what, id] of [
    ['order', orderIds[0]],
    ['swap', swap[0].swapId],
  ]) {
    await follow('Overview');
    await submit('Find', { Solver: id });
    await confirm(`Excuse ${what}`, { Note });
  }
  await follow('Incidents');
  await confirm('Preview incident', { Chain: 'Arbitrum', Note }, 'Declare incident');
  await confirm('End incident', { Note });
  await follow('Addresses');
  await follow(unowned.exclusiveFor);
  await confirm('Register address', { Solver: 'acme', Note });
  await confirm('Unregister address', { Note });

  await follow('Audit log');
  const actions = await page.locator('tr', { hasText: Note }).locator('strong').allInnerTexts();
  expect(actions.toReversed().join(', ')).toBe(
    'Ended a pause, Passed a trial, Started a pause, Voided a pause, Turned shadow mode on, Closed sign-up, Excused an order, Excused a swap, Declared an incident, Ended an incident, Registered an address, Unregistered an address',
  );
  await submit('Sign out');
  expect(await text()).toContain('You are signed out.');
});

browserTest('without JavaScript, a mistyped incident, setting or reader is caught before it is made', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(20 * MINUTE);
  const { page, follow, submit, confirm, text } = await signIn(fillwatch, { javaScriptEnabled: false });

  await follow('Incidents');
  await submit('Preview incident', { Chain: '42116', Note });
  expect(await text()).toContain('releases nobody');
  await submit('Cancel');
  expect(await page.getByLabel(/^Chain/).inputValue()).toBe('42116');
  await confirm('Preview incident', { Chain: '42161' }, 'Declare incident');
  await fillwatch.wait(MINUTE);
  expect([await acme.skipped(), (await fillwatch.admin('GET', '/incidents')).data.length]).toEqual([null, 1]);

  // A refused reader form has lost its endpoint, and the browser does not send it without one.
  const chain = await chainOf(fillwatch, acme);
  await chain.set();
  await follow('Chains');
  await follow('Arbitrum');
  await follow('Change its reader');
  await submit('Set reader', { RPC: `${chain.url}-2`, Settlers: randomHex(20), Note });
  expect(await page.locator('input:invalid').getAttribute('name')).toBe('url');
  await submit('Set reader', { RPC: `${chain.url}-2`, Settlers: chain.settler });
  expect(await text()).toContain('is set, with the new RPC endpoint');
  await confirm('Stop reader', { Note });
  expect(await text()).toContain('Reader stopped');

  await follow('Policy');
  await submit('Show its settings', { Chain: '42116' });
  expect(await text()).toContain('no name for the chain eip155:42116');
  await submit('Review changes', { 'Share of misses allowed': '5%', Note });
  const marked = page.locator('[aria-invalid]');
  expect([await marked.getAttribute('name'), await marked.inputValue()]).toEqual(['pauses.missPercent', '5%']);
  expect(await page.getByRole('alert').innerText()).toContain('The share of misses allowed must be a percentage');
  await submit('Review changes', { 'Share of misses allowed': '5' });
  expect(await text()).toMatch(/Check its id.*from 12 to 5/s);
  await submit('Cancel');
  await submit('Show its settings', { Chain: 'Arbitrum One' });
  expect(await text()).not.toContain('Check its id');
});

browserTest('among many solvers and chains, the first screen says what is wrong, where, and who is out', async () => {
  const fillwatch = await startFillwatch();
  await pauseOnArbitrum(fillwatch, await fillwatch.solver());
  for (let i = 0; i < 150; i++) await fillwatch.admin('PUT', `/solvers/s${i}`, {});
  const indexed = (chain, ago) => ({ type: 'chain.indexed', chain, at: fillwatch.now() - ago });
  await fillwatch.report(
    repeat(23, (i) => indexed(1000 + i, 0)),
    indexed(BASE, HOUR),
  );
  const { page, follow, text } = await signIn(fillwatch);
  async function expectOnFirstScreen(...texts) {
    for (const viewport of [
      { width: 1280, height: 720 },
      { width: 390, height: 844 },
    ]) {
      await page.setViewportSize(viewport);
      for (const words of texts) {
        const { y, height } = await page.getByText(words).first().boundingBox();
        expect(y + height, words).toBeLessThan(viewport.height);
      }
    }
  }
  await expectOnFirstScreen('Find', 'is 1 hour behind', 'Paused on Arbitrum');

  const shared = { exclusiveFor: undefined, exclusiveUntil: undefined };
  await fillwatch.report(repeat(30, (i) => eventsOf(`s${i}`, undefined, fillwatch.now).open(137, shared)));
  await fillwatch.wait(3 * MINUTE);
  await follow('Chains');
  await expectOnFirstScreen('seen to fill on Polygon', 'Indexer behind');
  expect([await page.locator('.chains li').count(), await page.locator('main form').count()]).toEqual([25, 0]);
  await follow('Overview');
  await follow('See its witnesses');
  await expectOnFirstScreen('ends by itself');
  await page.getByText('Show 18 more witnesses').click();
  expect((await text()).match(/\bs\d+\b/g)).toHaveLength(30);
});
