import { Webhook } from 'standardwebhooks';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect, vi } from 'vitest';
import { BASE, DAY, eventsOf, iso, MINUTE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
import { browserTest, openPhone, signedInPhone } from './chromium.ts';
import { linkFor } from './visitor.ts';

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
  const signature = await wallet.signMessage({ message: await page.locator('.copyable').first().innerText() });
  await submit('Register', { Address: wallet.address, Chain: 'Ethereum', Signature: signature });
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

  const halted = solver.open(137);
  await fillwatch.report(halted, (await fillwatch.solver()).open(137));
  await fillwatch.wait(2 * MINUTE);
  await follow('Reputation');
  expect(await text()).toContain('Blackout on Polygon');
  await follow('See the orders');
  await follow(halted.orderId);
  expect(await text()).toMatch(/seen to fill on Polygon since .* is not blamed.* ends by itself/s);

  await follow('Settings');
  await follow('Create another solver');
  await submit('Email me a link', { 'Solver name': 'Second' });
  await open(await linkFor(fillwatch, email));
  expect(await page.locator('button.primary').allInnerTexts()).toEqual(['Create another solver']);
  await submit('Create another solver');
  expect(await text()).toContain('Your solver has been created.');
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

for (const javaScriptEnabled of [true, false]) {
  browserTest(
    `a double click on Revoke revokes nothing, with scripts ${javaScriptEnabled ? 'on' : 'off'}`,
    async () => {
      const fillwatch = await startFillwatch();
      const acme = await fillwatch.solver();
      const phone = await signedInPhone(fillwatch, acme, { javaScriptEnabled });
      const { page, arrive, follow, submit, text, playAnimationsAt } = phone;
      await follow('Settings');
      for (const name of ['Old', 'New']) {
        await submit('Create key', { 'Key name': name });
        await follow('Back to settings');
      }
      const names = async () => (await fillwatch.admin('GET', '/keys')).data.map(({ name }) => name);

      // Wherever the second click lands, no button takes it. The page's animations stand still meanwhile.
      await playAnimationsAt(0);
      await submit('Revoke Old');
      const { x, y } = await page.getByRole('button', { name: 'Revoke key' }).boundingBox();
      await page.mouse.click(x + 5, y + 5);
      await playAnimationsAt(20);
      await submit('Cancel');
      expect(await names()).toEqual(expect.arrayContaining(['Old', 'New']));

      await submit('Revoke Old');
      await submit('Revoke key');
      expect(await text()).toContain('The key “Old” is revoked.');
      expect((await names()).filter((name) => /Old|New/.test(name))).toEqual(['New']);
      await arrive(() => page.reload());
      expect(await text()).not.toContain('is revoked');
    },
  );
}

browserTest(
  'Enter in the unchanged webhook URL keeps the secret, and an ended session says what was not done',
  async () => {
    const fillwatch = await startFillwatch();
    const acme = await fillwatch.solver();
    const { page, arrive, follow, submit, text } = await signedInPhone(fillwatch, acme);
    const { url, received } = await startReceiver();
    await follow('Settings');
    await submit('Save webhook', { URL: url });
    const secret = await page.locator('.copyable').innerText();
    const isAtWebhook = () =>
      page.evaluate(`scrollY > 0 && document.querySelector('#webhook h2').getBoundingClientRect().top < innerHeight`);
    await follow('Back to settings');
    await expect.poll(isAtWebhook).toBe(true);
    await submit('Replace secret');
    await submit('Cancel');
    await expect.poll(isAtWebhook).toBe(true);
    await arrive(() => page.getByLabel(/^URL/).press('Enter'));
    await submit('Send a test notice');
    expect(await text()).toContain('The test notice was delivered');
    expect(new Webhook(secret).verify(received[0].body, received[0].headers)).toMatchObject({ type: 'test' });

    await fillwatch.wait(14 * DAY);
    await submit('Create key');
    expect(await page.getByRole('alert').innerText()).toContain('so that was not done');
  },
);

browserTest('without scripts, a day of the chart leads to its orders, and an id to its order', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const [first, second] = [acme.filled(1), acme.filled(1, BASE, { at: fillwatch.now() + DAY })];
  await fillwatch.report(first);
  await fillwatch.wait(DAY);
  await fillwatch.report(second);
  const { page, arrive, follow, submit, text } = await signedInPhone(fillwatch, acme, { javaScriptEnabled: false });
  const listed = () => page.locator('td .id').allInnerTexts();

  await arrive(() => page.locator('.chart a[href]').first().click());
  expect(await listed()).toEqual([first[0].orderId]);
  await submit('Filter', { To: iso(fillwatch.now()).slice(0, 10) });
  expect(await listed()).toEqual([second[0].orderId, first[0].orderId]);
  await follow('Clear');
  await submit('Find', { Id: first[0].orderId });
  expect(await text()).toContain('The solver filled every output inside the window.');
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
