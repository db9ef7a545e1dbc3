import { expect, test } from 'vitest';
import { readChainOrName } from '../../../shared/contract/chain.ts';
import { line, note } from '../../../shared/contract/scalars.ts';
import { ARBITRUM, HOUR, MINUTE, randomHex } from '../../support/events.ts';
import { HOME, startAsOperator } from './operator.ts';
import { startSignedIn } from './visitor.ts';

test.for([
  ['Arbitrum One', 42161],
  ['OP Mainnet', 10],
  ['ethereum mainnet', 1],
  ['BNB Smart Chain', 56],
  ['Gnosis Chain', 100],
  ['Unichain', 130],
])('%s is a chain', ([name, id]) => expect(readChainOrName(name)).toBe(`eip155:${id}`));

test.for([
  ['\u200b', false],
  ['\u3164 \u2060\u2800', false],
  ['\u200b株', true],
  ['👩‍🚀', true],
])('a name or a note must show something: %j', ([text, isTaken]) =>
  expect([line(100), note].map((schema) => schema.safeParse(text).success)).toEqual([isTaken, isTaken]),
);

test('an order invites its solver to register only an address that nobody has', async () => {
  const { fillwatch, acme, textAt } = await startSignedIn();
  const [rival, wallet] = [await fillwatch.solver('rival'), randomHex(20)];
  const [taken, own] = [acme.open(), acme.open()];
  await fillwatch.report(taken, rival.fill(taken), own, acme.fill(own, { filler: wallet }));
  const pageOf = ({ orderId }) => textAt(`/order?id=${orderId}`);
  expect(await pageOf(taken)).not.toMatch(/register/i);
  expect(await pageOf(own)).toContain('register the address');
  await fillwatch.admin('POST', '/solvers/acme/addresses', { account: wallet, chain: 1 });
  expect(await pageOf(own)).toContain(`This solver registered ${wallet} after the fill was reported. Registering`);
});

test('an excused swap is called so in its list and on its page, and names its incident', async () => {
  const { fillwatch, acme, textAt } = await startSignedIn();
  await fillwatch.admin('POST', '/incidents', { from: fillwatch.now() - HOUR, note: 'Why' });
  const events = acme.unanswered(1);
  await fillwatch.report(events);
  for (const path of ['/swaps', `/swap?id=${events[0].swapId}`])
    expect(await textAt(path)).toMatch(/Excused .*excused by an incident that began at \S+ 23:00:00 UTC/);
});

test('ending and voiding a pause are audited with its place, and a second pause is refused with a plain time', async () => {
  const { fillwatch } = await startAsOperator();
  const body = { chain: ARBITRUM, seconds: 30 * MINUTE, note: 'Why' };
  const { id } = await fillwatch.admin('POST', '/solvers/acme/pauses', body);
  const again = await fillwatch.call(fillwatch.keys.operator, 'POST', '/api/v1/admin/solvers/acme/pauses', body);
  expect(String(again.body.message)).toMatch(/until \S+ 00:30:00 UTC\./);
  for (const how of ['end', 'void']) {
    await fillwatch.admin('POST', `/solvers/acme/pauses/${id}/${how}`, { note: 'Why' });
    const [entry] = (await fillwatch.admin('GET', '/audit')).data;
    expect(entry).toMatchObject({ action: `pause.${how}`, details: { chain: ARBITRUM } });
  }
});

test('the Policy page takes a word as its hint shows it, and doubts a mistyped chain that has limits', async () => {
  const { fillwatch, visitor } = await startAsOperator();
  await fillwatch.admin('PUT', '/policy', { policy: { chains: { 42116: { trials: { slots: 1 } } } }, note: 'Why' });
  const { text, html } = await visitor.get(`${HOME}/policy`);
  expect(text).toContain('no name for the chain eip155:42116');
  const [, seen] = /name="seen" value="([^"]+)"/.exec(html);
  await visitor.confirm(`${HOME}/policy`, 'change', { seen, 'email.cap': '"trial_failures"', note: 'Why' });
  expect((await fillwatch.admin('GET', '/policy')).effective.email.cap).toBe('trial_failures');
});
