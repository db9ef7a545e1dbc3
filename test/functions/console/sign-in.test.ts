import { expect, test, vi } from 'vitest';
import { MailRefused } from '../../../shared/outbound/ports.ts';
import { LINK_LIMITS } from '../../../shared/usecases/access/links.ts';
import { SIGN_IN_ANSWERED_AFTER } from '../../../shared/usecases/access/sign-in.ts';
import { suppress } from '../../../shared/usecases/access/suppressions.ts';
import { damage } from '../../support/damage.ts';
import { DAY, MINUTE, repeat } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { linkFor, pauseOnArbitrum, signedIn, visitorOf } from './visitor.ts';

const signUp = (fillwatch, email) => visitorOf(fillwatch).post('/console/sign-up', 'sign-up', { name: 'New', email });

onBothTables('sign-in', (storage) => {
  test('a link survives being opened, signs in once, and confirms the address', async () => {
    const fillwatch = await startFillwatch({ storage });
    const acme = await fillwatch.solver('acme', { emailConfirmed: false });
    const [visitor, scanner] = [visitorOf(fillwatch), visitorOf(fillwatch)];
    await visitor.askForLink(' ACME@Example.com ');
    const link = await linkFor(fillwatch, 'ACME@example.com');

    for (const method of ['HEAD', 'GET']) expect((await scanner.get(link, { method })).status).toBe(200);
    expect(await scanner.isSignedIn()).toBe(false);
    expect((await fillwatch.admin('GET', '/solvers/acme')).emailConfirmed).toBe(false);

    expect((await visitor.post(link, 'sign-in', { solverId: acme.id })).text).toContain('Reputation');
    expect((await fillwatch.admin('GET', '/solvers/acme')).emailConfirmed).toBe(true);
    expect((await scanner.post(link, 'sign-in', { solverId: acme.id })).text).toContain('This link no longer works');
    expect(await scanner.isSignedIn()).toBe(false);
  });

  test('of several who press the button at once, one gets in', async () => {
    const fillwatch = await startFillwatch({ storage });
    const acme = await fillwatch.solver();
    await visitorOf(fillwatch).askForLink(acme.email);
    const link = await linkFor(fillwatch, acme.email);
    const pages = await Promise.all(repeat(6, () => visitorOf(fillwatch).post(link, 'sign-in', { solverId: acme.id })));
    expect(pages.map(({ status }) => status).toSorted()).toEqual([200, 400, 400, 400, 400, 400]);
  });

  test('a link lasts 30 minutes, and a session 14 days', async () => {
    const fillwatch = await startFillwatch({ storage });
    const acme = await fillwatch.solver();
    const [early, late] = [await signedIn(fillwatch, acme), visitorOf(fillwatch)];
    await late.askForLink(acme.email);
    const link = await linkFor(fillwatch, acme.email);

    await fillwatch.wait(30 * MINUTE - 1);
    expect((await late.get(link)).text).toContain('Finish signing in');
    await fillwatch.wait(1);
    expect((await late.post(link, 'sign-in', { solverId: acme.id })).status).toBe(400);

    await fillwatch.wait(14 * DAY - 30 * MINUTE - 1);
    expect(await early.isSignedIn()).toBe(true);
    await fillwatch.wait(1);
    expect(await early.isSignedIn()).toBe(false);
  });

  test('solvers that share an address are offered as a choice, and no other can be named', async () => {
    const fillwatch = await startFillwatch({ storage });
    const email = 'desk@example.com';
    for (const id of ['first', 'second']) await fillwatch.solver(id, { email });
    await fillwatch.solver('rival');
    const visitor = visitorOf(fillwatch);
    await visitor.askForLink(email);
    const link = await linkFor(fillwatch, email);

    const { text } = await visitor.get(link);
    expect(['Choose a solver', 'first', 'second', 'rival'].map((word) => text.includes(word))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect((await visitor.post(link, 'sign-in', { solverId: 'rival' })).status).toBe(400);
    expect((await visitor.post(link, 'sign-in', { solverId: 'second' })).text).toContain('Reputation second');
    expect((await visitor.post('/console/solvers', 'switch', { solverId: 'rival' })).status).toBe(404);
    expect((await visitor.post('/console/solvers', 'switch', { solverId: 'first' })).text).toContain(
      'Reputation first',
    );
  });

  test('simultaneous requests get no more links than the limit, however the address is spelled', async () => {
    const fillwatch = await startFillwatch({ storage });
    const ask = (i) => signUp(fillwatch, `Desk+${i}@example.com`);
    const pages = await Promise.all(repeat(LINK_LIMITS.perAddress + 3, ask));
    expect(pages.filter(({ status }) => status === 429)).toHaveLength(3);
    expect(await fillwatch.mail()).toHaveLength(LINK_LIMITS.perAddress);

    await fillwatch.wait(29 * MINUTE);
    expect((await ask(0)).text).toContain('asked for at this address. Try again in 1 minute.');
    await fillwatch.wait(MINUTE);
    expect((await ask(0)).status).toBe(200);
  });
});

test('strangers can use up the limit on sign-ups, and lock no solver out', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  await Promise.all(repeat(LINK_LIMITS.overall, (i) => visitorOf(fillwatch).askForLink(`acme+${i}@example.com`)));
  for (let i = 0; i < LINK_LIMITS.overall; i++) await signUp(fillwatch, `desk${i}@example.com`);
  expect((await signUp(fillwatch, 'new@example.com')).status).toBe(429);
  expect(await fillwatch.mail()).toHaveLength(LINK_LIMITS.overall);
  expect(await (await signedIn(fillwatch, acme)).isSignedIn()).toBe(true);
});

test('sign-in links have an overall limit too, which the answer does not show', async () => {
  const fillwatch = await startFillwatch();
  const emails = repeat(LINK_LIMITS.overall / LINK_LIMITS.perAddress + 1, (i) => `desk${i}@example.com`);
  for (const [i, email] of emails.entries()) {
    await fillwatch.admin('PUT', `/solvers/s${i}`, { email });
    const pages = await Promise.all(repeat(LINK_LIMITS.perAddress, () => visitorOf(fillwatch).askForLink(email)));
    expect(new Set(pages.map(({ status }) => status))).toEqual(new Set([200]));
  }
  expect(await fillwatch.mail()).toHaveLength(LINK_LIMITS.overall);
  expect(fillwatch.metrics.MailFailed).toHaveLength(LINK_LIMITS.perAddress);
});

test('solvers that signed up and have had no order cannot use up the sign-in links of one that has', async () => {
  const fillwatch = await startFillwatch();
  const emails = repeat(LINK_LIMITS.overall / LINK_LIMITS.perAddress + 1, (i) => `desk${i}@example.com`);
  for (const email of emails) {
    await signUp(fillwatch, email);
    await visitorOf(fillwatch).post(await linkFor(fillwatch, email), 'sign-up');
  }
  const [email, ...strangers] = emails;
  for (const other of strangers) {
    await Promise.all(repeat(LINK_LIMITS.perAddress, () => visitorOf(fillwatch).askForLink(other)));
  }
  const linksAfterAsking = async () => {
    await visitorOf(fillwatch).askForLink(email);
    return (await fillwatch.mail()).filter(({ to }) => to === email).length;
  };
  expect(await linksAfterAsking()).toBe(1);
  const { solverId } = (await fillwatch.admin('GET', '/solvers')).data.find((account) => account.email === email);
  await fillwatch.report({ type: 'swap.offered', swapId: 's', solverId, at: fillwatch.now() });
  expect(await linksAfterAsking()).toBe(2);
});

test.each([
  ['/console/sign-in', 'send-link', [SIGN_IN_ANSWERED_AFTER], ['known']],
  ['/console/sign-up', 'sign-up', [], ['known', 'other']],
])(
  '%s answers, limits and waits the same whether or not an address has an account',
  async (path, action, waits, mailed) => {
    const fillwatch = await startFillwatch();
    await fillwatch.solver('known');
    const sleep = vi.spyOn(fillwatch.context.clock, 'sleep');
    async function trace(email) {
      const seen = [];
      for (let i = 0; i <= LINK_LIMITS.perAddress; i++) {
        const { status, html } = await visitorOf(fillwatch).post(path, action, { email, name: 'Name' });
        seen.push({ status, html: html.replaceAll(email, ''), waits: sleep.mock.calls.splice(0).flat() });
      }
      return seen;
    }
    const known = await trace('known@example.com');
    expect(known).toMatchObject([...Array(LINK_LIMITS.perAddress).fill({ status: 200, waits }), { status: 429 }]);
    expect(await trace('other@example.com')).toEqual(known);
    expect([...new Set((await fillwatch.mail()).map(({ to }) => to.split('@')[0]))]).toEqual(mailed);
  },
);

test('a damaged account keeps no other solver of its address out', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  await fillwatch.solver('sibling', { email: acme.email });
  await damage(fillwatch.context, { pk: 'solver#sibling', sk: 'account' });
  expect((await visitorOf(fillwatch).signIn(acme)).text).toContain('Reputation acme');
});

test('a link whose solver has moved to another address says so', async () => {
  const fillwatch = await startFillwatch();
  const [acme, visitor] = [await fillwatch.solver(), visitorOf(fillwatch)];
  await visitor.askForLink(acme.email);
  await fillwatch.admin('PUT', '/solvers/acme', { email: 'moved@example.com' });
  expect((await visitor.get(await linkFor(fillwatch, acme.email))).text).toContain('No solver has this address');
});

test('a suppressed address gets the usual answer and no mail', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  await suppress(fillwatch.context, acme.email, 'bounce');
  expect((await visitorOf(fillwatch).askForLink(acme.email.toUpperCase())).text).toContain('Check your email');
  expect(await fillwatch.mail()).toEqual([]);
});

test('a mailer that fails is a 503 for a sign-up, and for a sign-in only an alarm', async () => {
  const fillwatch = await startFillwatch();
  fillwatch.context.mailer.send = () => Promise.reject(new MailRefused('identity arn:secret'));
  const page = await signUp(fillwatch, 'desk@example.com');
  expect(page.status).toBe(503);
  expect(page.html).toContain('value="desk@example.com"');
  expect(page.html).not.toContain('arn:secret');
  expect((await visitorOf(fillwatch).askForLink((await fillwatch.solver()).email)).status).toBe(200);
  expect(fillwatch.metrics.MailFailed).toEqual([1, 1]);
});

test('neither a link nor a session is stored or logged, only their hashes', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const [written, sent] = [[], []];
  const { table, mailer } = fillwatch.context;
  const write = table.write.bind(table);
  table.write = (actions) => {
    written.push(actions);
    return write(actions);
  };
  mailer.send = async (mail) => sent.push(mail);
  const visitor = visitorOf(fillwatch);
  await visitor.askForLink(acme.email);
  const [link, token] = /\/console\/link\?token=(\S+)/.exec(sent[0].text);
  await visitor.post(link, 'sign-in', { solverId: acme.id });
  await visitor.signInAsOperator();

  expect([written.length, visitor.cookies.size]).toEqual([4, 2]);
  for (const secret of [token, ...visitor.cookies.values(), fillwatch.keys.operator]) {
    expect(JSON.stringify([written, fillwatch.logs])).not.toContain(secret);
  }
});

test('signing out ends the session on the server too', async () => {
  const fillwatch = await startFillwatch();
  const visitor = await signedIn(fillwatch, await fillwatch.solver());
  const copy = visitorOf(fillwatch);
  for (const cookie of visitor.cookies) copy.cookies.set(...cookie);
  expect(await copy.isSignedIn()).toBe(true);
  expect((await visitor.post('/console/sign-out', 'sign-out')).text).toContain('You are signed out');
  expect(await copy.isSignedIn()).toBe(false);
});

test("a pause email's link leads through sign-in to that pause, though another solver of the address has one of the same id", async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const sibling = await fillwatch.solver('sibling', { email: acme.email });
  const [own, twin] = [await pauseOnArbitrum(fillwatch, acme), await pauseOnArbitrum(fillwatch, sibling)];
  expect(own.pause.id).toBe(twin.pause.id);
  await fillwatch.wait(MINUTE);
  const [path] = /\/console\/pauses\/\S+/.exec((await acme.mail()).find(({ subject }) => /acme/.test(subject)).text);

  const visitor = visitorOf(fillwatch);
  await visitor.askForLink(acme.email, (await visitor.get(path)).path);
  const link = await linkFor(fillwatch, acme.email);
  expect((await visitor.get(link)).text).not.toContain('sibling');
  const page = await visitor.post(link, 'sign-in', { solverId: acme.id });
  expect(page.path).toBe(path);
  expect(page.text).toContain(own.orderIds[0]);

  const elsewhere = await signedIn(fillwatch, { id: 'sibling', email: acme.email });
  const offer = await elsewhere.get(path);
  expect(offer.text).toContain('This link is for another of your solvers');
  const [, target] = /action="(\/console\/solvers[^"]*)"/.exec(offer.html);
  expect((await elsewhere.post(target, 'switch', { solverId: acme.id })).path).toBe(path);
});

test.each([
  'https://elsewhere.example/console',
  '//elsewhere.example/console',
  '/\\elsewhere.example',
  '/console/..//elsewhere.example',
  '/console.elsewhere.example',
  '/console?x\r\nset-cookie: a=b',
  'javascript:alert(1)',
])('next=%j is ignored', async (next) => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const visitor = visitorOf(fillwatch);
  const [query, stay] = [`?${new URLSearchParams({ next })}`, { follow: false }];
  await visitor.askForLink(acme.email, `/console/sign-in${query}`);
  const pages = [
    await visitor.post(await linkFor(fillwatch, acme.email), 'sign-in', { solverId: acme.id }, stay),
    await visitor.post(`/console/solvers${query}`, 'switch', { solverId: acme.id }, stay),
    await visitor.post(`/console/operator/sign-in${query}`, 'sign-in', { key: fillwatch.keys.operator }, stay),
  ];
  expect(pages.map(({ location }) => location)).toEqual(['/console', '/console', '/console/operator']);
});

test('signing in confirms the address for every solver that has it, and for no other', async () => {
  const fillwatch = await startFillwatch();
  const unconfirmed = { email: 'ops@example.com', emailConfirmed: false };
  for (const id of ['one', 'two']) await fillwatch.solver(id, unconfirmed);
  await fillwatch.solver('three', { emailConfirmed: false });
  await visitorOf(fillwatch).signIn({ id: 'one', email: unconfirmed.email });
  for (const id of ['two', 'three'])
    await fillwatch.admin('POST', `/solvers/${id}/pauses`, { seconds: 3600, note: 'Why' });
  await fillwatch.wait(60);
  expect((await fillwatch.mail()).slice(1).map(({ subject }) => subject)).toEqual([
    'Solver two is paused on all chains',
  ]);
});
