import { expect, test } from 'vitest';
import { withChain, withReader } from '../../shared/usecases/reader/support.ts';
import { ARBITRUM, MINUTE, RIVAL } from '../../support/events.ts';
import { chainPage, HOME } from './operator.ts';
import { operatorOf } from './visitor.ts';

const PAGE = chainPage(ARBITRUM);
const FORM = `${HOME}/chains/readers`;

test('an operator sets a reader with one form, watches it, and stops it', async () => {
  const { fillwatch, chain } = await withChain();
  const operator = await operatorOf(fillwatch);
  const form = { chain: 'arbitrum', url: chain.url, settlers: ` ${chain.settler}, `, confirmations: '3', note: 'Go' };

  const refused = await operator.post(FORM, 'set', { ...form, settlers: `${chain.settler} ${RIVAL}` });
  expect([refused.status, refused.text]).toEqual([400, expect.stringContaining(`${RIVAL} has no code`)]);
  const set = await operator.post(FORM, 'set', form);
  expect(set.text).toContain('The reader of Arbitrum is set');

  await fillwatch.wait(2 * MINUTE);
  const block = (chain.head() - 63).toLocaleString('en-US');
  expect((await operator.get(PAGE)).text).toMatch(new RegExp(`Current .* Behind by 1 minute Last block ${block}`));
  chain.fault = () => ({ status: 401 });
  await fillwatch.wait(MINUTE);
  const failing = await operator.get(PAGE);
  expect(failing.text).toMatch(/Reader failing .* Last error The RPC endpoint answered HTTP 401/);
  for (const { html } of [refused, set, failing]) expect(html).not.toContain('secret-key');

  const stop = { note: 'Enough' };
  expect((await operator.post(PAGE, 'stop', stop)).text).toContain('Stop the reader of Arbitrum?');
  expect(await chain.reader()).toBeDefined();
  const stopped = await operator.confirm(PAGE, 'stop', stop);
  expect(stopped.text).toMatch(/Arbitrum Reader stopped .* Read by Nobody/);
  expect((await operator.get(HOME)).text).toContain('Its reader was stopped');
  await fillwatch.report({ type: 'chain.indexed', chain: ARBITRUM, at: fillwatch.now() });
  expect((await operator.get(PAGE)).text).toMatch(/Arbitrum Current .* Read by The venue's indexer/);

  expect((await operator.post(PAGE, 'forget', stop)).text).toContain('Stop waiting for Arbitrum?');
  await operator.confirm(PAGE, 'forget', stop);
  expect((await fillwatch.admin('GET', '/chains')).data).toEqual([]);
});

test('a refused form cannot be sent again without its new endpoint', async () => {
  const { fillwatch, chain } = await withReader();
  const operator = await operatorOf(fillwatch);
  const form = { chain: 'arbitrum', settlers: chain.settler, confirmations: '3', note: 'The key has leaked' };
  const marker = 'name="hadUrl"';
  expect((await operator.post(FORM, 'set', { ...form, settlers: RIVAL })).html).not.toContain(marker);
  expect((await operator.post(FORM, 'set', { ...form, url: chain.url, settlers: RIVAL })).html).toContain(marker);

  const again = await operator.post(FORM, 'set', { ...form, hadUrl: 'yes' });
  expect([again.status, again.html]).toEqual([400, expect.stringContaining(marker)]);
  expect(again.text).toContain('URL must be entered again');
  expect((await operator.post(FORM, 'set', form)).text).toContain('with the RPC endpoint that was already stored');
});

test.each([
  [() => ({ fault: () => ({ status: 401 }) }), /Reader failing .*answered HTTP 401/],
  [(now) => ({ haltedAt: now }), /No new blocks .*no new block since/],
])('every page gives a chain the same state and cause, %#', async (trouble, words) => {
  const { fillwatch, chain } = await withReader();
  const operator = await operatorOf(fillwatch);
  Object.assign(chain, trouble(fillwatch.now()));
  await fillwatch.wait(2 * MINUTE);
  for (const page of [PAGE, `${HOME}/chains`, HOME]) expect((await operator.get(page)).text).toMatch(words);
});
