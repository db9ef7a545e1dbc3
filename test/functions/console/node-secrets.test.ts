import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { withReader } from '../../shared/usecases/reader/support.ts';
import { ARBITRUM, MINUTE, randomHex } from '../../support/events.ts';
import { startReceiver } from '../../support/receiver.ts';
import { chainPage, HOME } from './operator.ts';
import { operatorOf, signedIn } from './visitor.ts';

const SECRET = 'k3y-of-the-node';
const REGISTER = '/console/settings/register';
const READERS = `${HOME}/chains/readers`;

const rpcError = (message) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code: -32001, message, data: message } });

test.each([
  ['an RPC error', 200, rpcError],
  ['an RPC error under HTTP 401', 401, rpcError],
  ["a proxy's page", 502, (words) => `<h1>${words}</h1>`],
  ['text that is no JSON', 200, (words) => words],
])('a node that repeats its URL in %s gets it onto no page and into no log', async (_, status, bodyOf) => {
  const { fillwatch, acme, chain } = await withReader();
  const node = await startReceiver((response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(bodyOf(`${SECRET} is refused at ${url}`)),
  );
  const url = `${node.url}/${SECRET}`;
  const [solver, operator] = [await signedIn(fillwatch, acme), await operatorOf(fillwatch)];
  const reader = { chain: ARBITRUM, url, settlers: chain.settler, confirmations: 3, note: 'Another provider' };
  const refused = await operator.post(READERS, 'set', reader);
  await fillwatch.admin('PUT', `/rpc-endpoints/${ARBITRUM}`, { url });

  const [, message] = /name="message" value="([^"]+)"/.exec((await solver.get(REGISTER)).html);
  const claim = { message, account: randomHex(20), chain: ARBITRUM, signature: randomHex(130) };
  const byForm = await solver.post(REGISTER, 'register', claim);
  const byApi = await fillwatch.call(acme.key, 'POST', '/api/v1/solver/register', claim);
  expect([refused.text, byForm.status, byApi.status]).toEqual([expect.stringContaining('URL: The RPC'), 503, 503]);

  await fillwatch.wait(2 * MINUTE);
  const pages = await Promise.all(
    [chainPage(ARBITRUM), `${READERS}?chain=${ARBITRUM}`, HOME, `${HOME}/chains`, `${HOME}/audit`].map((path) =>
      operator.get(path),
    ),
  );
  expect(pages[0].text).toContain('Reader failing');
  const shown = [
    refused.html,
    byForm.html,
    byApi.body,
    pages.map(({ html }) => html),
    await chain.reader(),
    fillwatch.logs,
  ];
  expect(inspect(shown, { depth: 20, maxStringLength: null, maxArrayLength: null })).not.toContain(SECRET);
});
