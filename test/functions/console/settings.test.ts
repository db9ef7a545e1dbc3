import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect, test } from 'vitest';
import { MOST_OWN_KEYS } from '../../../shared/usecases/settings.ts';
import { suppress } from '../../../shared/usecases/suppressions.ts';
import { MINUTE } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { linkFor, pauseOnArbitrum, signedIn, visitorOf } from './visitor.ts';

const SETTINGS = '/console/settings';
const REGISTER = '/console/settings/register';

async function start(options) {
  const fillwatch = await startFillwatch(options);
  const acme = await fillwatch.solver();
  const visitor = await signedIn(fillwatch, acme);
  const account = () => fillwatch.admin('GET', '/solvers/acme');
  async function askToMove(email, from = visitor) {
    await from.post(SETTINGS, 'change-email', { email });
    return linkFor(fillwatch, email);
  }
  return { fillwatch, acme, visitor, account, askToMove };
}

onBothTables('settings', (storage) => {
  test('an address changes only once confirmed, and no session or link of the old one outlives it', async () => {
    const { fillwatch, acme, visitor, account, askToMove } = await start({ storage });
    const other = await signedIn(fillwatch, acme);
    await other.askForLink(acme.email);
    const [oldSignIn, oldMove] = [await linkFor(fillwatch, acme.email), await askToMove('third@example.com', other)];
    const move = await askToMove('new@example.com');
    await visitor.get(move);
    expect((await account()).email).toBe(acme.email);

    await fillwatch.wait(1);
    expect((await visitor.post(move, 'change-email')).text).toContain('The email address is changed');
    expect(await account()).toMatchObject({ email: 'new@example.com', emailConfirmed: true });
    expect((await acme.mail()).at(-1).text).toContain('now go to new@example.com');

    const whatIsLeft = async () => [
      await other.isSignedIn(),
      (await other.post(oldSignIn, 'sign-in', { solverId: acme.id })).status,
      (await visitor.post(oldMove, 'change-email')).status,
    ];
    expect(await whatIsLeft()).toEqual([false, 400, 400]);
    await visitor.post(await askToMove(acme.email), 'change-email');
    expect((await account()).email).toBe(acme.email);
    expect(await whatIsLeft()).toEqual([false, 400, 400]);
  });

  test('a key is shown once, works, and stops when revoked', async () => {
    const { fillwatch, visitor } = await start({ storage });
    const [key] = /fw_[\w-]+/.exec((await visitor.post(SETTINGS, 'create-key', { name: 'Production' })).text);
    const read = () => fillwatch.call(key, 'GET', '/api/v1/solver/reliability');
    expect((await read()).body.solverId).toBe('acme');
    const { html, text } = await visitor.get(SETTINGS);
    expect(html).not.toContain(key);

    await visitor.post(SETTINGS, 'revoke-key', { id: /Production (\w+)/.exec(text)[1] });
    expect((await read()).status).toBe(401);
  });
});

test('whoever gets a mistyped confirmation cannot take the solver with it', async () => {
  const { fillwatch, account, askToMove, acme } = await start();
  const link = await askToMove('typo@example.com');
  const [stranger, rival] = [visitorOf(fillwatch), await signedIn(fillwatch, await fillwatch.solver('rival'))];
  expect((await stranger.get(link)).text).toContain('Sign in first');
  expect((await stranger.post(link, 'change-email')).status).toBe(401);
  expect((await rival.post(link, 'change-email')).status).toBe(400);
  expect((await account()).email).toBe(acme.email);
});

test("the operator's change of address ends the old one's sessions and links, even if it is changed back", async () => {
  const { fillwatch, acme, visitor } = await start();
  await visitor.askForLink(acme.email);
  const link = await linkFor(fillwatch, acme.email);
  await fillwatch.wait(1);
  for (const email of ['new@example.com', acme.email]) {
    await fillwatch.admin('PUT', '/solvers/acme', { email });
    expect(await visitor.isSignedIn()).toBe(false);
    expect((await visitor.post(link, 'sign-in', { solverId: acme.id })).status).toBe(400);
  }
});

test('a solver is told that its address is suppressed', async () => {
  const { fillwatch, acme, visitor } = await start();
  expect((await visitor.get(SETTINGS)).text).not.toContain('has stopped');
  await suppress(fillwatch.context, acme.email, 'complaint');
  expect((await visitor.get(SETTINGS)).text).toContain('Mail to this address has stopped');
});

test('a new name leaves the rest of the account alone', async () => {
  const { visitor, account } = await start();
  const before = await account();
  await visitor.post(SETTINGS, 'rename', { name: ' Acme Zürich ', email: 'new@example.com' });
  expect(await account()).toEqual({ ...before, name: 'Acme Zürich' });
});

test('keys are capped, and the form cannot ask for another role', async () => {
  const { fillwatch, visitor } = await start();
  const create = () => visitor.post(SETTINGS, 'create-key', { role: 'operator', solverId: 'rival' });
  for (let keys = 1; keys < MOST_OWN_KEYS; keys++) expect((await create()).status).toBe(200);
  expect((await create()).text).toContain('A solver can have 10 keys');
  const { data } = await fillwatch.admin('GET', '/keys');
  expect(data.filter(({ role, solverId }) => role === 'solver' && solverId === 'acme')).toHaveLength(MOST_OWN_KEYS);
});

test('an address is registered by signing; a typing mistake keeps the message and a wrong signature replaces it', async () => {
  const { fillwatch, acme, visitor } = await start();
  const wallet = privateKeyToAccount(generatePrivateKey());
  const messageOn = ({ html }) => /name="message" value="([^"]+)"/.exec(html)[1];
  const attempt = async (message, fields) => {
    const signature = await wallet.signMessage({ message });
    return visitor.post(REGISTER, 'register', { message, signature, account: wallet.address, chain: '1', ...fields });
  };
  const registered = async () =>
    (await fillwatch.admin('GET', '/solvers/acme/addresses')).data.map(({ address }) => address);

  const first = messageOn(await visitor.get(REGISTER));
  expect(messageOn(await attempt(first, { account: '0x12' }))).toBe(first);
  const refused = await attempt(first, { signature: await wallet.signMessage({ message: 'another' }) });
  expect(refused.text).toContain('Sign this new one');
  expect(refused.html).toContain(`value="${wallet.address}"`);
  expect(await registered()).toEqual([acme.address]);

  expect((await attempt(messageOn(refused))).text).toContain('The address is registered');
  await visitor.post(SETTINGS, 'unregister', { account: acme.address });
  expect(await registered()).toEqual([wallet.address.toLowerCase()]);
});

test('a posted message that was not issued is never shown for signing', async () => {
  const { visitor } = await start();
  const page = await visitor.post(REGISTER, 'register', { message: 'Transfer everything' });
  expect(page.status).toBe(400);
  expect(page.html).not.toContain('Transfer everything');
});

test("a webhook's secret is shown once, and its deliveries are listed", async () => {
  const { fillwatch, acme, visitor } = await start();
  const posts = [];
  fillwatch.context.webhooks.post = async (webhook) => {
    posts.push(webhook);
    return 502;
  };
  const refused = await visitor.post(SETTINGS, 'set-webhook', { url: 'ftp://hooks.example.com' });
  expect(refused.text).toContain('URL must be a URL that starts with https://');
  expect(refused.html).toContain('value="ftp://hooks.example.com"');

  const url = 'https://hooks.example.com/';
  const [secret] = /whsec_\S+/.exec((await visitor.post(SETTINGS, 'set-webhook', { url })).text);
  await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.wait(MINUTE);
  expect(posts[0]).toEqual({ url, secret });
  const { text } = await visitor.get(SETTINGS);
  expect(text).toMatch(/Arbitrum .* Pending 1 attempt, last result: .*502/);
  expect(text).not.toContain(secret);

  await visitor.post(SETTINGS, 'remove-webhook');
  expect(await acme.get('/webhook')).toEqual({ url: null });
});

test("a form from one solver's page changes nothing once the browser is signed in to another", async () => {
  const { fillwatch, visitor } = await start();
  const [, as] = /name="as" value="([^"]*)"/.exec((await visitor.get(SETTINGS)).html);
  await visitor.signIn(await fillwatch.solver('other'));
  expect((await visitor.post(SETTINGS, 'rename', { as, name: 'Stale' })).status).toBe(409);
  expect((await fillwatch.admin('GET', '/solvers')).data).toMatchObject([{ name: null }, { name: null }]);
});
