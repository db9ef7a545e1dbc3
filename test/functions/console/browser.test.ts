import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect, vi } from 'vitest';
import { BASE, eventsOf, MINUTE, randomHex } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { browserTest, openPhone } from './chromium.ts';
import { linkFor, pauseOnArbitrum } from './visitor.ts';

const LONG_NAME = 'Overnight'.repeat(11);

browserTest('a solver signs up, makes a key, registers an address, is paused, and reads why', async () => {
  const fillwatch = await startFillwatch();
  const { page, open, follow, submit, text } = await openPhone(fillwatch.url, { javaScriptEnabled: false });
  const email = 'night@example.com';
  await open('/');
  await follow('New here? Sign up');
  await submit('Email me a link', { 'Solver name': LONG_NAME, Email: email });
  await open(await linkFor(fillwatch, email));
  await submit('Create my solver');

  await follow('Settings');
  await submit('Create key', { 'Key name': 'Production' });
  const key = await page.locator('.copyable').first().innerText();
  const { solverId } = await fillwatch.venue('POST', '/keys/verify', { key });
  await follow('Back to settings');
  await follow('Register an address');
  const wallet = privateKeyToAccount(generatePrivateKey());
  const signature = await wallet.signMessage({ message: await page.locator('.copyable').innerText() });
  await submit('Register', { Address: wallet.address, Chain: '1', Signature: signature });
  expect(await text()).toContain(wallet.address.toLowerCase());
  await submit('Sign out');

  const solver = eventsOf(solverId, wallet.address, fillwatch.now);
  await fillwatch.report(solver.filled(20, BASE), solver.missed(3));
  await fillwatch.wait(MINUTE);
  const pauseEmail = (await fillwatch.mail()).at(-1);
  await open(/Details: (\S+)/.exec(pauseEmail.text)[1]);
  await submit('Email me a link', { Email: email });
  await open(await linkFor(fillwatch, email));
  await submit(`Sign in: ${LONG_NAME}`);

  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('Paused on Arbitrum');
  for (const words of ['Missed 3 of 3 orders; the limit was 2 misses.', '59 minutes']) {
    const { y, height } = await page.getByText(words).boundingBox();
    expect(y + height, `"${words}" needs no scrolling`).toBeLessThan(page.viewportSize().height);
  }
  await open(await page.locator('td a').first().getAttribute('href'));
  expect(await text()).toContain('It was refunded without being filled on time.');
  for (const tab of ['Pauses', 'Orders', 'Swaps', 'Reputation']) await follow(tab);
  expect(await page.getByRole('img', { name: /20 filled and 3 missed in all, with a pause on 1 day/ }).count()).toBe(1);
});

browserTest('an operator makes every override', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver('acme', { name: LONG_NAME });
  const { orderIds } = await pauseOnArbitrum(fillwatch, acme);
  const swap = acme.unanswered(1);
  const unowned = acme.open(10, { exclusiveFor: randomHex(20), quote: null });
  await fillwatch.report(
    swap,
    unowned,
    [1, 10, 56, 137, 59144].map((chain) => acme.filled(1, chain)),
  );
  const { page, open, follow, submit, text } = await openPhone(fillwatch.url, { colorScheme: 'dark' });
  const Note = 'Agreed by phone';

  await open('/console/operator');
  await submit('Sign in', { 'Operator key': fillwatch.keys.operator });
  await follow('Paused 1 hour left');
  await submit('End pause', { Note });
  await follow('Manage');
  await submit('Pass trial on Arbitrum', { Note });
  await page.getByLabel(/^Where/).selectOption('Base');
  await submit('Pause', { Note });
  expect([await acme.skipped(), await acme.skipped(BASE)]).toEqual([null, 'paused']);

  await follow('Switches');
  await submit('Turn shadow mode on', { Note });
  expect(await acme.skipped(BASE)).toBe(null);
  await submit('Close sign-up', { Note });
  await follow('Overview');
  await follow('Paused, not enforced 1 hour left');
  await submit('Void pause', { Note });

  for (const [what, Id] of [
    ['order', orderIds[0]],
    ['swap', swap[0].swapId],
  ]) {
    await follow('Overview');
    await submit('Find', { Id });
    await submit(`Excuse ${what}`, { Note });
  }
  await follow('Incidents');
  await submit('Declare incident', { Chain: 'Optimism', Note });
  expect(await page.locator(':focus').inputValue()).toBe('Optimism');
  await submit('Declare incident', { Chain: '10' });
  await submit('End incident', { Note });
  await follow('Addresses');
  await submit('Register address', { Address: unowned.exclusiveFor, Chain: '10', Solver: 'acme', Note });

  await follow('Audit log');
  const actions = await page.locator('tr', { hasText: Note }).locator('code.strong').allInnerTexts();
  expect(actions.toReversed().join(' ')).toBe(
    'pause.end trial.pass pause.start shadow.on signup.close pause.void order.excuse swap.excuse incident.declare incident.end address.add',
  );
  await submit('Sign out');
  expect(await text()).toContain('You are signed out.');
});

browserTest('neither a double click nor a reload sends a form twice', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const { page, open, arrive, follow, submit, text } = await openPhone(fillwatch.url);
  await open('/console');
  await submit('Email me a link', { Email: acme.email });
  await open(await linkFor(fillwatch, acme.email));

  // The second click comes once the link is spent, and before the browser has the answer.
  const { table } = fillwatch.context;
  const write = table.write.bind(table);
  const button = await page.getByRole('button').boundingBox();
  const click = () => page.mouse.click(button.x + 5, button.y + 5);
  vi.spyOn(table, 'write').mockImplementationOnce((actions) => write(actions).then(click));
  await arrive(click);
  expect(await text()).toContain('Get started');

  await follow('Settings');
  await submit('Create key');
  await arrive(() => page.reload());
  const keys = (await fillwatch.admin('GET', '/keys')).data;
  expect(keys.filter(({ solverId }) => solverId === acme.id)).toHaveLength(2);
});

browserTest('signing in takes only a keyboard', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const { page, open, arrive, text } = await openPhone(fillwatch.url);
  async function skipToContent() {
    for (const key of ['Tab', 'Enter', 'Tab']) await page.keyboard.press(key);
  }
  await open('/console');
  await skipToContent();
  await page.keyboard.type(acme.email);
  await arrive(() => page.keyboard.press('Enter'));
  await open(await linkFor(fillwatch, acme.email));
  await skipToContent();
  await arrive(() => page.keyboard.press('Enter'));
  expect(await text()).toContain('Get started');
});

browserTest('the page follows the colour scheme, and its policy blocks inline styles', async () => {
  const { url } = await startFillwatch();
  const { page, open, faults } = await openPhone(url);
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  await open('/console');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await background();
  expect(dark).not.toBe(light);

  await page.evaluate(`document.body.setAttribute('style', 'background: red')`);
  expect(await background()).toBe(dark);
  await expect.poll(() => faults.splice(0)).toHaveLength(1);
});
