import { expect, test } from 'vitest';
import { DAY } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { CHANGED, OFFERED } from '../../support/transactions.ts';
import { browserTest, openPhone } from './chromium.ts';
import { signedIn, visitorOf } from './visitor.ts';

const NO_STREAM = 'Rejected: swap streaming is offline. Connect your swap stream to resume quoting.';
const TAMPERED = 'Market maker is not available (status: offline)';
const SUSPENDED = 'Suspended: fill rate below threshold. Quotes rejected during suspension period.';

async function start() {
  const fillwatch = await startFillwatch({ policy: { breaker: { enabled: true } } });
  const acme = await fillwatch.solver();
  const visitor = await signedIn(fillwatch, acme);
  const page = () => visitor.get('/console');
  const messages = async () => {
    const { text } = await page();
    return [NO_STREAM, TAMPERED, SUSPENDED].filter((message) => text.includes(message));
  };
  const connect = () => fillwatch.report(acme.stream('connected', 'main', { at: fillwatch.now() - 60 }));
  async function reply(transaction, after) {
    const offer = acme.offer({ at: fillwatch.now() - 20, transaction: OFFERED });
    await fillwatch.report(offer, acme.answer(offer, 'submitted', after, { transaction }));
    return offer;
  }
  return { fillwatch, acme, visitor, page, messages, connect, reply };
}

test('a maker that tampered is shown the swap, and is not told to connect the stream that it has', async () => {
  const { page, messages, connect, reply } = await start();
  await connect();
  expect(await messages()).toEqual([]);
  const { swapId } = await reply(CHANGED, 1);
  const { text, links } = await page();
  expect(text).toMatch(/Offline for tampering .* the stream that you have now does not clear this/);
  expect(text).not.toMatch(/no stream|also \d/i);
  expect([links.includes(`/console/swap?id=${swapId}`), await messages()]).toEqual([true, [TAMPERED]]);
});

test('a maker that lost its stream is told when, and is accused of nothing', async () => {
  const { fillwatch, acme, page, messages, connect } = await start();
  await connect();
  await fillwatch.report(acme.stream('disconnected'));
  expect((await page()).text).toMatch(/Offline with no stream Your last stream ended on .* Connect your swap stream/);
  expect([(await page()).text.includes('tampering'), await messages()]).toEqual([false, [NO_STREAM]]);
  await fillwatch.wait(28 * DAY);
  expect((await (await signedIn(fillwatch, acme)).get('/console')).text).not.toContain('Offline with no stream');
});

test('every cause is named, with the one message that the client gets', async () => {
  const { fillwatch, acme, page, messages, connect, reply } = await start();
  await connect();
  await reply(CHANGED, 12);
  await fillwatch.report(acme.stream('disconnected'));
  expect((await page()).text).toMatch(/also 2 seconds late\. No stream is live either.* Offline with no stream/);
  expect(await messages()).toEqual([NO_STREAM]);

  await fillwatch.report(acme.unanswered(9));
  const { text, links } = await page();
  expect(text.match(/will keep you offline after it/g)).toHaveLength(2);
  expect(await messages()).toEqual([SUSPENDED]);
  expect(links).toContain(`/console/swap?id=${(await acme.pauses())[0].evidence.swapId}`);
});

test('a streaming maker is told that a pause on all chains keeps it out of selection', async () => {
  const { fillwatch, acme, page, connect } = await start();
  await connect();
  expect((await page()).text).not.toContain('out of selection');
  await fillwatch.report(acme.missed(3));
  expect((await page()).text).toMatch(/keeps your quotes out of selection.* accepted, but never selected/);
});

test("a solver that never streamed is no maker once an operator's suspension is voided", async () => {
  const { fillwatch, acme, page } = await start();
  const { id } = await fillwatch.admin('POST', '/solvers/acme/pauses', { maker: true, seconds: 600, note: 'A slip' });
  expect((await page()).text).toContain('Streaming quotes suspended');
  expect((await page()).text).not.toContain('Offline');
  await fillwatch.admin('POST', `/solvers/acme/pauses/${id}/void`, { note: 'Wrong solver' });
  expect((await page()).text).not.toMatch(/Streaming maker|Offline/);
  expect((await acme.reliability()).maker).toBe(null);
});

test("a swap's page shows a missing signature, a withdrawal and the transaction", async () => {
  const { fillwatch, acme, visitor, reply } = await start();
  const offer = await reply(OFFERED, 1);
  await fillwatch.report(
    acme.answer(offer, 'withdrawn', 2, { detail: 'The taker left' }),
    acme.answer(offer, 'confirmed', 3, { txHash: '5VERv8' }),
  );
  expect((await visitor.get(`/console/swap?id=${offer.swapId}`)).text).toMatch(
    /without a valid signature of signer 1.* Withdrawn by the venue .* The taker left Confirmed on chain .* 5VERv8/,
  );
});

test('a maker that is suspended for unsigned replies is told to sign, and one that was silent is not', async () => {
  const { fillwatch, acme, visitor, page, connect, reply } = await start();
  const advice = 'Sign each transaction as signer 1, counting from 0, before you return it.';
  await connect();
  await fillwatch.report(acme.unanswered(1));
  expect((await page()).text).not.toContain(advice);
  for (let i = 0; i < 9; i++) await reply(OFFERED, 1);
  const [pause] = await acme.pauses();
  for (const { text } of [await page(), await visitor.get(`/console/pauses/${pause.id}`)])
    expect(text).toContain(advice);
  await fillwatch.wait(60);
  expect((await acme.mail()).at(-1).text).toContain('sign the transaction before you return it');
});

browserTest('the banners fit a phone, and lead to the swap', async () => {
  const { fillwatch, acme, connect, reply } = await start();
  await connect();
  await reply(CHANGED, 12);
  await fillwatch.report(acme.stream('disconnected'));
  const visitor = visitorOf(fillwatch);
  await visitor.signIn(acme);
  const phone = await openPhone(fillwatch.url);
  await phone.page
    .context()
    .addCookies([...visitor.cookies].map(([name, value]) => ({ name, value, url: fillwatch.url })));
  await phone.open('/console');
  await phone.follow('See the swap');
  expect(await phone.text()).toContain('Answered 2 seconds late, with a changed or unreadable transaction');
});
