import { expect, test } from 'vitest';
import { withChain, withReader } from '../../shared/usecases/reader/support.ts';
import { MINUTE, RIVAL } from '../../support/events.ts';
import { operatorOf } from './visitor.ts';

const CHAINS = '/console/operator/chains';
const PAGE = `${CHAINS}/readers`;

test('an operator sets a reader with one form, watches it, and stops it', async () => {
  const { fillwatch, chain } = await withChain();
  const operator = await operatorOf(fillwatch);
  const form = { chain: 'arbitrum', url: chain.url, settlers: ` ${chain.settler}, `, confirmations: '3', note: 'Go' };

  const refused = await operator.post(PAGE, 'set', { ...form, settlers: `${chain.settler} ${RIVAL}` });
  expect([refused.status, refused.text]).toEqual([400, expect.stringContaining(`${RIVAL} has no code`)]);
  const set = await operator.post(PAGE, 'set', form);
  expect(set.text).toContain('The reader of Arbitrum is set');

  await fillwatch.wait(2 * MINUTE);
  const block = (chain.head() - 63).toLocaleString('en-US');
  expect((await operator.get(PAGE)).text).toContain(`Current Last block ${block} Behind by 1 minute`);
  chain.fault = () => ({ status: 401 });
  await fillwatch.wait(MINUTE);
  const failing = await operator.get(PAGE);
  expect(failing.text).toMatch(/Reader failing .* Last error The RPC endpoint answered HTTP 401/);
  for (const { html } of [refused, set, failing]) expect(html).not.toContain('secret-key');

  const stop = { chain: 'eip155:42161', note: 'Enough' };
  expect((await operator.post(PAGE, 'stop', stop)).text).toContain('Stop the reader of Arbitrum?');
  expect(await chain.reader()).toBeDefined();
  await operator.confirm(PAGE, 'stop', stop);
  expect(await chain.reader()).toBeUndefined();

  expect((await operator.post(CHAINS, 'forget', stop)).text).toContain('Stop waiting for Arbitrum?');
  expect((await operator.get(CHAINS)).text).toContain('Stop waiting');
  await operator.confirm(CHAINS, 'forget', stop);
  expect((await fillwatch.admin('GET', '/chains')).data).toEqual([]);
});

test.each([
  [() => ({ fault: () => ({ status: 401 }) }), /Reader failing .*answered HTTP 401/],
  [(now) => ({ haltedAt: now }), /No new blocks .*no new block since/],
])('every page gives a chain the same state and cause, %#', async (trouble, words) => {
  const { fillwatch, chain } = await withReader();
  const operator = await operatorOf(fillwatch);
  Object.assign(chain, trouble(fillwatch.now()));
  await fillwatch.wait(2 * MINUTE);
  for (const page of [PAGE, CHAINS, '/console/operator']) expect((await operator.get(page)).text).toMatch(words);
});
