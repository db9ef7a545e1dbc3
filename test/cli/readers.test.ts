import { expect, test } from 'vitest';
import { withChain } from '../shared/usecases/reader/support.ts';
import { MINUTE } from '../support/events.ts';
import { operatorOf, shell } from './command.ts';

test('one command sets a reader, and others list and stop it', async () => {
  const { fillwatch, chain } = await withChain();
  const operator = operatorOf(fillwatch);
  const set = ['readers', 'set', '42161', chain.settler, '--confirmations', '3'];
  expect(await operator.refused(...set)).toContain('FILLWATCH_RPC_URL: is required');
  const env = { FILLWATCH_URL: fillwatch.url, OPERATOR_API_KEY: fillwatch.keys.operator, FILLWATCH_RPC_URL: chain.url };
  expect(await shell(env).ok(...set)).toContain('The reader of Arbitrum follows 1 settler');

  await fillwatch.wait(2 * MINUTE);
  const block = (chain.head() - 63).toLocaleString('en-US');
  chain.fault = () => ({ status: 401 });
  await fillwatch.wait(MINUTE);
  expect(await operator.ok('readers')).toMatch(new RegExp(`Arbitrum +failing +${block} +2 minutes.*HTTP 401`));
  expect(await operator.ok('chains')).toMatch(/Arbitrum +failing .*HTTP 401/);
  await operator.ok('readers', 'stop', '42161');
  expect(await chain.reader()).toBeUndefined();
});
