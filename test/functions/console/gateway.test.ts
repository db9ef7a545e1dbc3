import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { describe, expect, test } from 'vitest';
import { goLive } from '../../infra/rehearsal/users.ts';
import { synthesise } from '../../infra/synthesis.ts';
import { ARBITRUM, DAY, HOUR, MINUTE } from '../../support/events.ts';
import { dynamodb } from '../../support/tables.ts';
import { idsOn, visitorOf } from './visitor.ts';

const SETTINGS = '/console/settings';
const stack = synthesise();

/** The portal's bundle, as the template deploys it, with a visitor whose requests become API Gateway's payloads. */
async function start() {
  const live = await goLive(stack);
  const cookiesSet = [];
  async function send(url, { method = 'GET', headers, body }) {
    const form = body && { 'content-type': 'application/x-www-form-urlencoded' };
    const answer = await live.request(method, url, { headers: { ...form, ...headers }, body: body && String(body) });
    // Payload version 2 has cookies apart. In a header, two would be joined into one that no browser can read.
    const { 'set-cookie': _joined, ...others } = answer.headers;
    const cookies = answer.cookies ?? [];
    cookiesSet.push(...cookies);
    const lines = [...Object.entries(others), ...cookies.map((cookie) => ['set-cookie', cookie])];
    return new Response(answer.text, { status: answer.statusCode, headers: lines });
  }
  const site = { url: live.outputs.Url, keys: live.keys, mail: async () => live.mail };
  return { live, acme: await live.solver('acme'), cookiesSet, newVisitor: () => visitorOf(site, send) };
}

describe.skipIf(!dynamodb)('the console behind the gateway', () => {
  test('every cookie is Secure and host-only, and does its job', async () => {
    const { live, acme, cookiesSet, newVisitor } = await start();
    const visitor = newVisitor();
    await visitor.signIn(acme);
    await visitor.signInAsOperator();
    const name = 'Zürich; “夜” & 🦊=%';
    expect((await visitor.post(SETTINGS, 'rename', { name })).text).toContain(`The name is now “${name}”.`);
    expect((await visitor.get(SETTINGS)).text).not.toContain('The name is now');

    const shown = async () =>
      /name="message" value="([^"]+)"/.exec((await visitor.get(`${SETTINGS}/register`)).html)[1];
    const [message, wallet] = [await shown(), privateKeyToAccount(generatePrivateKey())];
    expect(await shown()).toBe(message);
    const signed = {
      message,
      account: wallet.address,
      chain: 'Base',
      signature: await wallet.signMessage({ message }),
    };
    expect((await visitor.post(`${SETTINGS}/register`, 'register', signed)).text).toContain('is registered.');

    expect((await visitor.post('/console/operator/sign-out', 'sign-out')).text).toContain('You are signed out.');
    expect([...visitor.cookies.keys()]).toEqual(['__Host-fillwatch-solver']);
    live.skip(14 * DAY);
    expect((await visitor.confirm(SETTINGS, 'revoke-key', { id: acme.keyId })).text).toContain('that was not done');
    expect((await acme.call('GET', '/reliability')).name).toBe(name);

    for (const cookie of cookiesSet) {
      expect(cookie).toMatch(
        /^__Host-fillwatch-(\w+|message-acme)=[\w-]*; Max-Age=\d+; Path=\/; HttpOnly; Secure; SameSite=Lax$/,
      );
    }
  });

  test("a pause email's link leads through sign-in to the pause, and awkward ids to their orders", async () => {
    const { live, acme, newVisitor } = await start();
    const ids = ['a/../b?c#d', '100% +&=', 'заказ'];
    await live.report(ids.flatMap((orderId) => acme.missed(1, ARBITRUM, { orderId })));
    await live.wait(MINUTE);
    const [path] = /\/console\/pauses\/\S+eip155\S+/.exec(live.mail[0].text);

    const visitor = newVisitor();
    await visitor.askForLink(acme.email, (await visitor.get(path)).path);
    const [link] = /\/console\/link\S+/.exec(live.mail.at(-1).text);
    const page = await visitor.post(link, 'sign-in', { solverId: acme.id });
    expect([page.text.includes('Paused on Arbitrum'), idsOn(page).length]).toEqual([true, 3]);
    for (const id of ids) {
      expect((await visitor.get(`/console/search?${new URLSearchParams({ id })}`)).text).toContain(
        `Order ${id} Missed`,
      );
    }
  });

  test('after a sign-in link bounces, none is sent until the operator allows it, and the solver is told', async () => {
    const { live, acme, newVisitor } = await start();
    const [signedIn, outside] = [newVisitor(), newVisitor()];
    await signedIn.signIn(acme);
    const before = await outside.askForLink(acme.email);
    await live.feedback(live.mail.at(-1), 'bounce', { bounceType: 'Permanent' });

    expect((await outside.askForLink(acme.email)).html).toBe(before.html);
    expect(before.text).toContain('An address that has bounced gets no mail');
    await acme.pause(HOUR);
    await live.wait(MINUTE);
    expect(live.mail).toHaveLength(2);
    expect((await signedIn.get('/console')).text).toContain('has stopped, after a bounce');

    await live.admin('DELETE', `/suppressions/${acme.email}`);
    expect((await outside.signIn(acme)).text).not.toContain('has stopped');
  });
});
