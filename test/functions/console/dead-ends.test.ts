import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';
import { browserTest, openPhone, signedInPhone } from './chromium.ts';
import { linkFor } from './visitor.ts';

async function start() {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  return { fillwatch, acme, ...(await signedInPhone(fillwatch, acme)) };
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

browserTest("a form's answer is in view after a link to a part of the page", async () => {
  const { page, arrive, open, submit } = await start();
  await open('/console/settings#keys');
  expect(await isInView(page.locator('h1'))).toBe(false);
  await arrive(() => page.getByRole('button', { name: /^Revoke/ }).click());
  await submit('Revoke key');
  expect(await isInView(page.getByRole('status'))).toBe(true);
});

browserTest('a second solver is made from Settings, and each keeps its own message to sign', async () => {
  const { fillwatch, acme, page, open, follow, submit, text } = await start();
  const messageShown = async () => {
    await open('/console/settings/register');
    return page.locator('.copyable').first().innerText();
  };
  const message = await messageShown();
  await follow('Settings');
  await follow('Create another solver');
  await submit('Email me a link', { 'Solver name': 'Second' });
  await open(await linkFor(fillwatch, acme.email));
  await submit('Create another solver');
  expect(await messageShown()).not.toBe(message);

  await open('/console/solvers');
  await submit('Open: acme');
  expect(await messageShown()).toBe(message);
  const wallet = privateKeyToAccount(generatePrivateKey());
  await submit('Register', {
    Address: wallet.address,
    Chain: 'Base',
    Signature: await wallet.signMessage({ message }),
  });
  expect(await text()).toContain(`The address ${wallet.address.toLowerCase()} is registered.`);
});

browserTest('a slip in a filter or a search is named, and the form keeps what was typed', async () => {
  const { page, open, submit, text } = await start();
  const typed = () => Promise.all(['outcome', 'from', 'to'].map((name) => page.locator(`[name=${name}]`).inputValue()));
  await open('/console/orders?outcome=missed');
  await submit('Filter', { From: '2027-02-01', To: '2027-01-01' });
  expect(await page.getByRole('alert').innerText()).toBe('From is 2027-02-01, which is after 2027-01-01.');
  expect(await typed()).toEqual(['missed', '2027-02-01', '2027-01-01']);
  await submit('Filter', { From: '0027-01-01' });
  expect(await text()).toMatch(/From must lie between the years.*The list below is not filtered/s);
  await submit('Filter', { From: '2027-01-01' });
  expect(await text()).toContain('No orders match.');

  const long = 'f'.repeat(200);
  await submit('Find', { Id: long });
  expect([await page.getByRole('alert').innerText(), await page.locator('[name=id]').inputValue()]).toEqual([
    'Id must be 1 to 128 printable characters.',
    long,
  ]);
  await submit('Find', { Id: ' ' });
  expect(await text()).toContain('Find an order or a swap');
});

browserTest("a slip in the operator's Find keeps the form", async () => {
  const fillwatch = await startFillwatch();
  await fillwatch.solver();
  const { page, open, submit } = await openPhone(fillwatch.url);
  await open('/console/operator');
  await submit('Sign in', { 'Operator key': fillwatch.keys.operator });
  await submit('Find', { Solver: 'f'.repeat(200) });
  expect(await page.locator('[name=id]').inputValue()).toBe('f'.repeat(200));
  await submit('Find', { Solver: ' acme ' });
  expect(page.url()).toContain('/solvers/@acme');
});
