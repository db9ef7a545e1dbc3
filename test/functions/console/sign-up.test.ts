import { expect, test } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { linkFor, signedIn, visitorOf } from './visitor.ts';

const NEW = { name: 'Night Desk', email: 'night@example.com' };

async function askToSignUp(fillwatch, fields = NEW) {
  const visitor = visitorOf(fillwatch);
  await visitor.post('/console/sign-up', 'sign-up', fields);
  return { visitor, link: await linkFor(fillwatch, fields.email) };
}

const solversOf = async (fillwatch) => (await fillwatch.admin('GET', '/solvers')).data;

onBothTables('sign-up', (storage) => {
  test('there is no solver until the link is used, and then exactly one', async () => {
    const fillwatch = await startFillwatch({ storage });
    const { visitor, link } = await askToSignUp(fillwatch);
    expect((await visitor.get(link)).text).toContain('Night Desk');
    expect(await solversOf(fillwatch)).toEqual([]);

    await Promise.all([visitor.post(link, 'sign-up'), visitor.post(link, 'sign-up')]);
    expect(await solversOf(fillwatch)).toMatchObject([{ ...NEW, emailConfirmed: true }]);
    expect((await visitor.get('/console')).text).toContain('Get started');
  });

  test('closing it is audited, stops links that are already out, and leaves sign-in alone', async () => {
    const fillwatch = await startFillwatch({ storage });
    const acme = await fillwatch.solver();
    const { visitor, link } = await askToSignUp(fillwatch);
    expect(await fillwatch.admin('GET', '/sign-up')).toEqual({ open: true });
    expect(
      (await fillwatch.call(fillwatch.keys.operator, 'PUT', '/api/v1/admin/sign-up', { open: false })).status,
    ).toBe(400);
    await fillwatch.admin('PUT', '/sign-up', { open: false, note: 'By invitation' });

    expect((await fillwatch.admin('GET', '/audit')).data[0]).toMatchObject({
      action: 'signup.close',
      note: 'By invitation',
    });
    expect((await visitor.get('/console/sign-up')).text).toContain('Sign-up is closed');
    expect((await visitor.post('/console/sign-up', 'sign-up', NEW)).status).toBe(403);
    expect((await visitor.post(link, 'sign-up')).status).toBe(403);
    expect(await solversOf(fillwatch)).toHaveLength(1);
    expect(await (await signedIn(fillwatch, acme)).isSignedIn()).toBe(true);

    await fillwatch.admin('PUT', '/sign-up', { open: true, note: 'Open again' });
    expect((await visitor.post(link, 'sign-up')).text).toContain('Your solver has been created');
  });
});

test('an id that the venue tracks is never taken over, whether named or drawn by chance', async () => {
  const fillwatch = await startFillwatch();
  const tracked = 's-800000000000';
  await fillwatch.report({ type: 'stream.connected', solverId: tracked, streamId: 'main', at: fillwatch.now() });
  const { visitor, link } = await askToSignUp(fillwatch, { ...NEW, name: tracked, solverId: tracked });
  const draws = [0.5, 0.25];
  fillwatch.context.random = () => draws.shift() ?? Math.random();
  await visitor.post(link, 'sign-up', { solverId: tracked });

  const emails = Object.fromEntries((await solversOf(fillwatch)).map(({ solverId, email }) => [solverId, email]));
  expect(emails).toEqual({ [tracked]: null, 's-400000000000': NEW.email });
});

test('a sign-in link creates no solver', async () => {
  const fillwatch = await startFillwatch();
  const [acme, visitor] = [await fillwatch.solver(), visitorOf(fillwatch)];
  await visitor.askForLink(acme.email);
  expect((await visitor.post(await linkFor(fillwatch, acme.email), 'sign-up', { another: 'yes' })).status).toBe(400);
  expect(await visitor.isSignedIn()).toBe(false);
});

test('an address that has a solver is offered that one, and gets another only by asking', async () => {
  const fillwatch = await startFillwatch();
  const [acme, rival] = [await fillwatch.solver(), await fillwatch.solver('rival')];
  const { visitor, link } = await askToSignUp(fillwatch, { ...NEW, email: acme.email });
  expect((await visitor.get(link)).text).toMatch(/This address already has a solver .* and create nothing. acme/);
  expect((await visitor.post(link, 'sign-up')).status).toBe(409);
  expect((await visitor.post(link, 'sign-in', { solverId: rival.id })).status).toBe(400);
  const page = await visitor.post(link, 'sign-in', { solverId: acme.id });
  expect([page.text.includes('Reputation acme'), page.links.includes('/console/solvers')]).toEqual([true, false]);
  expect(await solversOf(fillwatch)).toHaveLength(2);

  const again = await askToSignUp(fillwatch, { ...NEW, email: acme.email });
  expect((await visitor.post(again.link, 'sign-up', { another: 'yes' })).links).toContain('/console/solvers');
  expect(await solversOf(fillwatch)).toHaveLength(3);
});

test('the email holds none of the words that a stranger typed', async () => {
  const fillwatch = await startFillwatch();
  await askToSignUp(fillwatch, { ...NEW, name: 'Claim your prize' });
  expect(JSON.stringify(await fillwatch.mail())).not.toContain('prize');
});

test('a refused form names the cause and keeps what was typed', async () => {
  const fillwatch = await startFillwatch();
  const page = await visitorOf(fillwatch).post('/console/sign-up', 'sign-up', { name: 'Night Desk', email: 'night' });
  expect(page.status).toBe(400);
  expect(page.text).toContain('Email must be an email address');
  expect(page.html).toMatch(/value="Night Desk".*value="night"[^>]*aria-invalid="true"/);
  expect(await fillwatch.mail()).toEqual([]);
});
