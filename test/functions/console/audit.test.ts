import { expect, test } from 'vitest';
import { auditEntries } from '../../../shared/store/kinds/audit.ts';
import { transact } from '../../../shared/store/transact.ts';
import { audit } from '../../../shared/usecases/audit.ts';
import { damage } from '../../support/damage.ts';
import { ARBITRUM, DAY, iso, MINUTE } from '../../support/events.ts';
import { startReceiver } from '../../support/receiver.ts';
import { ACME, HOME, startAsOperator as start } from './operator.ts';
import { linkFor, pauseOnArbitrum, visitorOf } from './visitor.ts';

const AUDIT = `${HOME}/audit`;
const note = 'Agreed by phone';

test('entries are in words, and link to what they acted on, even once that is gone', async () => {
  const { fillwatch, acme, visitor } = await start();
  const { pause, orderIds } = await pauseOnArbitrum(fillwatch, acme);
  await fillwatch.admin('PUT', '/solvers/acme', { name: 'Acme', policy: { pauses: { extraMisses: 4 } } });
  await fillwatch.admin('POST', `/solvers/acme/pauses/${pause.id}/void`, { note });
  await fillwatch.admin('POST', '/excused-orders', { orderId: orderIds[0], note });
  const incident = await fillwatch.admin('POST', '/incidents', { chain: 10, from: fillwatch.now(), note });
  await fillwatch.admin('DELETE', `/incidents/${incident.id}?note=Mistyped`);
  await fillwatch.admin('PUT', '/policy', { policy: { trials: { slots: 5 } }, note });
  await fillwatch.admin('PUT', '/webhook', { url: (await startReceiver()).url });

  const { text, links } = await visitor.get(AUDIT);
  expect(text).toContain(`Declared an incident chain: Optimism from: ${iso(fillwatch.now()).slice(0, 10)} 00:00:00`);
  expect(text).toMatch(/Changed the policy changes: trials.slots\D+3\D+5 operator/);
  expect(text).toContain("Set the venue's webhook host: 127.0.0.1");
  expect(text).toContain('Voided a pause chain: Arbitrum Acme (acme)');
  expect(text).toContain('policy.pauses.extraMisses: 4');
  const [removed, order] = [`${HOME}/incidents/${incident.id}`, `${ACME}/order?id=${orderIds[0]}`];
  expect(links).toEqual(expect.arrayContaining([removed, order, `${ACME}/pauses/${encodeURIComponent(pause.id)}`]));
  for (const link of new Set(links.filter((link) => link.startsWith(HOME) && link !== removed)))
    expect([link, (await visitor.get(link)).status]).toEqual([link, 200]);
  expect((await visitor.get(removed)).text).toContain('an operator has removed it');

  await fillwatch.wait(31 * DAY);
  await visitor.signInAsOperator();
  expect((await visitor.get(order)).text).toContain('Records of orders expire 30 days after their last fact');
});

test('an action of an earlier version is in words, and one of a later version is shown as it is', async () => {
  const { fillwatch, key, visitor } = await start();
  await transact(fillwatch.context, (tx) => {
    audit(fillwatch.context, tx, { key }, 'blackout.release', { chain: ARBITRUM, heldOrders: 4 });
    audit(fillwatch.context, tx, { key }, 'later.action', { id: 'x1' });
  });
  const { text } = await visitor.get(AUDIT);
  expect(text).toMatch(/Released a blackout(?=.*chain: Arbitrum)(?=.*held orders: 4)/);
  expect(text).toContain('later.action id: x1');
});

test('a sign-up is audited with the solvers of its address, and the venue is told nothing that was typed', async () => {
  const { fillwatch, acme, visitor } = await start();
  const { url, received } = await startReceiver();
  await fillwatch.admin('PUT', '/webhook', { url });
  const newcomer = visitorOf(fillwatch);
  await newcomer.post('/console/sign-up', 'sign-up', { name: '<!channel> Phoenix', email: acme.email });
  await newcomer.post(await linkFor(fillwatch, acme.email), 'sign-up', { another: 'yes' });
  await fillwatch.wait(MINUTE);

  const [{ action, solverId, details }] = (await fillwatch.admin('GET', '/audit')).data;
  expect([action, details]).toEqual([
    'solver.signup',
    { name: '<!channel> Phoenix', email: acme.email, sameEmailAs: ['acme'] },
  ]);
  expect((await visitor.get(AUDIT)).text).toMatch(/Signed up .*same email as: acme .*The solver itself/);
  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject([{ type: 'signed_up', data: { solverId } }]);
  expect(received[0].body).not.toMatch(/Phoenix|example\.com/);
});

test("the policy's history says that it leaves out a damaged entry", async () => {
  const { fillwatch, visitor } = await start();
  await fillwatch.admin('PUT', '/policy', { policy: { trials: { slots: 5 } }, note });
  const [change] = (await fillwatch.admin('GET', '/policy/changes')).data;
  await damage(fillwatch.context, auditEntries.key(change));
  expect((await visitor.get(`${HOME}/policy`)).text).toContain('Left out: 1 record that cannot be read.');
});
