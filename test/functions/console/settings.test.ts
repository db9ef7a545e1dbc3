import { Webhook } from 'standardwebhooks';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect, test } from 'vitest';
import { MOST_OWN_KEYS } from '../../../shared/usecases/access/settings.ts';
import { suppress } from '../../../shared/usecases/access/suppressions.ts';
import { timeInWords } from '../../../shared/views/words.ts';
import { DAY, HOUR, MINUTE, randomHex } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { startReceiver } from '../../support/receiver.ts';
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

  test('a key is shown once, works, and stops once its revocation is confirmed by name', async () => {
    const { fillwatch, visitor } = await start({ storage });
    const [key] = /fw_[\w-]+/.exec((await visitor.post(SETTINGS, 'create-key', { name: 'Production' })).text);
    const read = () => fillwatch.call(key, 'GET', '/api/v1/solver/reliability');
    expect((await read()).body.solverId).toBe('acme');
    const { html, text } = await visitor.get(SETTINGS);
    expect(html).not.toContain(key);

    const [, id] = /Production (\w+)/.exec(text);
    expect((await visitor.post(SETTINGS, 'revoke-key', { id })).text).toContain('Revoke the key “Production”?');
    expect((await visitor.post(SETTINGS, 'revoke-key', { id, confirmed: 'no' })).text).toContain('API keys');
    expect((await read()).status).toBe(200);

    expect((await visitor.confirm(SETTINGS, 'revoke-key', { id })).text).toContain('The key “Production” is revoked.');
    expect((await visitor.get(SETTINGS)).text).not.toContain('Production');
    expect((await read()).status).toBe(401);
  });
});

test('whoever gets a mistyped confirmation cannot take the solver with it', async () => {
  const { fillwatch, account, askToMove, acme } = await start();
  const link = await askToMove('typo@example.com');
  const [stranger, rival] = [visitorOf(fillwatch), await signedIn(fillwatch, await fillwatch.solver('rival'))];
  expect((await stranger.get(link)).text).toContain('Sign in first');
  expect((await stranger.post(link, 'change-email')).status).toBe(401);
  expect((await rival.get(link)).text).toMatch(/This link is for another solver (?!.*acme)/);
  expect((await rival.post(link, 'change-email')).status).toBe(400);
  expect((await account()).email).toBe(acme.email);
});

test('a waiting change of address is shown until it is replaced, cancelled or expired', async () => {
  const { fillwatch, visitor, askToMove } = await start();
  const waiting = async () => /A change to (\S+) is waiting/.exec((await visitor.get(SETTINGS)).text)?.[1];
  const works = async (link) => (await visitor.get(link)).text.includes('Confirm the new address');
  const typo = await askToMove('typo@example.com');
  expect([await waiting(), await works(typo)]).toEqual(['typo@example.com', true]);
  const meant = await askToMove('meant@example.com');
  expect([await waiting(), await works(typo), await works(meant)]).toEqual(['meant@example.com', false, true]);
  await visitor.post(SETTINGS, 'cancel-email', { to: 'meant@example.com' });
  expect([await waiting(), await works(meant)]).toEqual([undefined, false]);

  await askToMove('late@example.com');
  await fillwatch.wait(30 * MINUTE);
  expect(await waiting()).toBe(undefined);
});

test('a stale form cancels neither a later change nor one that went through, and says so', async () => {
  const { visitor, account, askToMove } = await start();
  const cancel = (to) => visitor.post(SETTINGS, 'cancel-email', { to });
  await askToMove('typo@example.com');
  const link = await askToMove('meant@example.com');
  expect((await cancel('typo@example.com')).text).toMatch(/nothing was cancelled.* A change to meant@\S+ is waiting/);
  await visitor.post(link, 'change-email');
  const late = await cancel('meant@example.com');
  expect([late.status, (await account()).email]).toEqual([409, 'meant@example.com']);
  expect(late.text).toContain('so nothing was cancelled. The address is meant@example.com.');
});

test('no link is promised to an address that has bounced, before the change or after it', async () => {
  const { fillwatch, visitor, askToMove } = await start();
  await askToMove('meant@example.com');
  await suppress(fillwatch.context, 'dead@example.com', 'bounce');
  const refused = await visitor.post(SETTINGS, 'change-email', { email: 'Dead@example.com' });
  expect(refused.status).toBe(409);
  expect(refused.text).toMatch(/mail to this address has stopped.* A change to meant@\S+ is waiting. Open the link/);
  await suppress(fillwatch.context, 'meant@example.com', 'bounce');
  expect((await visitor.get(SETTINGS)).text).toContain('is waiting. Mail to that address has stopped');
});

test("a change's link offers to switch to its solver, and says so once the address has changed otherwise", async () => {
  const { fillwatch, acme, visitor, askToMove } = await start();
  await fillwatch.solver('sibling', { email: acme.email });
  const link = await askToMove('new@example.com');
  await visitor.post('/console/solvers', 'switch', { solverId: 'sibling' });
  const offer = await visitor.get(link);
  expect(offer.text).toContain('signed in to sibling , which did not ask for this change');
  const [, target] = /action="(\/console\/solvers[^"]*)"/.exec(offer.html);
  expect((await visitor.post(target, 'switch', { solverId: 'acme' })).text).toContain('for acme will go to new@');

  await fillwatch.admin('PUT', '/solvers/acme', { email: 'other@example.com' });
  expect((await visitor.get(link)).text).toContain("The solver's address has changed since it was sent.");
  await visitor.signIn({ id: 'acme', email: 'other@example.com' });
  expect((await visitor.get(SETTINGS)).text).not.toContain('is waiting');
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
  expect((await visitor.get(SETTINGS)).text).toContain('Mail to acme@example.com has stopped');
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

const messageOn = ({ html }) => /name="message" value="([^"]+)"/.exec(html)[1];

test('an address is registered by signing, and neither a reload nor a mistake costs the message', async () => {
  const { fillwatch, acme, visitor } = await start();
  const wallet = privateKeyToAccount(generatePrivateKey());
  const address = wallet.address.toLowerCase();
  const message = messageOn(await visitor.get(REGISTER));
  const signed = { message, signature: await wallet.signMessage({ message }), account: wallet.address };
  const attempt = (fields) => visitor.post(REGISTER, 'register', { ...signed, chain: 'arbitrum', ...fields });
  const registered = async () =>
    (await fillwatch.admin('GET', '/solvers/acme/addresses')).data.map(({ address }) => address);

  expect(messageOn(await visitor.get(REGISTER))).toBe(message);
  for (const [mistake, words] of [
    [{ account: '0x12' }, 'Address must be'],
    [{ chain: 'Solana' }, 'Chain is Solana, but'],
    [{ chain: 'Arbitrium' }, 'Chain must be'],
    [{ signature: await wallet.signMessage({ message: 'another' }) }, "Signature is not this account's"],
  ]) {
    const refused = await attempt(mistake);
    expect([refused.text, messageOn(refused)]).toEqual([expect.stringContaining(words), message]);
  }
  expect((await attempt()).text).toContain(`The address ${address} is registered.`);
  expect(messageOn(await visitor.get(REGISTER))).not.toBe(message);

  expect((await visitor.post(SETTINGS, 'unregister', { account: acme.address })).text).toContain(
    `Unregister ${acme.address}?`,
  );
  expect(await registered()).toHaveLength(2);
  await visitor.confirm(SETTINGS, 'unregister', { account: acme.address });
  expect(await registered()).toEqual([address]);
});

test('an address stays with its solver during an enforced pause, unless an operator removes it', async () => {
  const { fillwatch, acme, visitor } = await start();
  const [second, third] = [randomHex(20), randomHex(20)];
  for (const account of [second, third])
    await fillwatch.admin('POST', '/solvers/acme/addresses', { account, chain: 1 });
  const unregister = async (account) =>
    (await fillwatch.call(acme.key, 'POST', '/api/v1/solver/unregister', { account, chain: 1 })).status;
  const { pause } = await pauseOnArbitrum(fillwatch, acme);

  expect([await unregister(second), await unregister(randomHex(20))]).toEqual([409, 404]);
  for (const send of [visitor.post, visitor.confirm]) {
    const { status, text } = await send(SETTINGS, 'unregister', { account: second });
    expect([status, text]).toEqual([
      409,
      expect.stringContaining(`Try again at ${timeInWords(Date.parse(pause.endsAt))}`),
    ]);
  }
  await fillwatch.admin('DELETE', `/solvers/acme/addresses/${second}`);
  await fillwatch.wait(HOUR - 1);
  expect(await unregister(third)).toBe(409);
  await fillwatch.wait(1);
  expect(await unregister(third)).toBe(200);

  await fillwatch.report(acme.missed(1));
  expect(await unregister(acme.address)).toBe(409);
  await fillwatch.admin('PUT', '/shadow', { enabled: true, note: 'Watching' });
  expect(await unregister(acme.address)).toBe(200);
});

test('a message that has expired is replaced, and the page says so', async () => {
  const { fillwatch, acme, visitor } = await start();
  const message = messageOn(await visitor.get(REGISTER));
  await fillwatch.wait(DAY);
  const page = await visitor.post(REGISTER, 'register', { message, account: acme.address, chain: 1, signature: '0x' });
  expect(page.text).toContain('Sign this new one');
  expect(messageOn(page)).not.toBe(message);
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

  expect((await visitor.post(SETTINGS, 'remove-webhook')).text).toContain('Remove the webhook at hooks.example.com?');
  expect(await acme.get('/webhook')).toMatchObject({ url });
  await visitor.confirm(SETTINGS, 'remove-webhook');
  expect(await acme.get('/webhook')).toMatchObject({ url: null });
});

test('a test notice shows its result, and the secret changes only when that is confirmed', async () => {
  const { visitor } = await start();
  const statuses = [410, 204, 204];
  const { url, port, received } = await startReceiver((response, count) =>
    response.writeHead(statuses[count - 1]).end(),
  );
  const secretOn = ({ text }) => /whsec_\S+/.exec(text)?.[0];
  async function testWith(secret) {
    const { text } = await visitor.post(SETTINGS, 'test-webhook');
    expect(new Webhook(secret).verify(received.at(-1).body, received.at(-1).headers)).toMatchObject({ type: 'test' });
    return text;
  }
  const first = secretOn(await visitor.post(SETTINGS, 'set-webhook', { url }));
  expect(await testWith(first)).toMatch(/The test notice was not delivered to .*410.* gets no notices now/);

  const unchanged = await visitor.post(SETTINGS, 'set-webhook', { url });
  expect(unchanged.text).toMatch(/with the same URL and secret as before(?!.*gets no notices now)/);
  expect((await visitor.post(SETTINGS, 'set-webhook', { url: `${url}2` })).text).toContain('Move the webhook to');
  expect((await visitor.post(SETTINGS, 'replace-secret')).text).toContain('Replace the secret of the webhook at');
  expect(await testWith(first)).toContain(`The test notice was delivered to 127.0.0.1:${port}: HTTP 204.`);

  const second = secretOn(await visitor.confirm(SETTINGS, 'replace-secret'));
  expect(second).not.toBe(first);
  await testWith(second);
});

test("a form from one solver's page changes nothing once the browser is signed in to another", async () => {
  const { fillwatch, visitor } = await start();
  const [, as] = /name="as" value="([^"]*)"/.exec((await visitor.get(SETTINGS)).html);
  await visitor.signIn(await fillwatch.solver('other'));
  expect((await visitor.post(SETTINGS, 'rename', { as, name: 'Stale' })).status).toBe(409);
  expect((await fillwatch.admin('GET', '/solvers')).data).toMatchObject([{ name: null }, { name: null }]);
});
