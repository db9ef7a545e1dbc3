import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { pad } from 'viem';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_POLICY } from '../../shared/rules/policy.ts';
import { outputOf, standardOrderOf } from '../shared/client/support.ts';
import { SETTLER, startAnvil } from '../support/anvil.ts';
import { MINUTE, RIVAL, randomHex } from '../support/events.ts';
import { startFillwatch } from '../support/fillwatch.ts';

const read = (path) => readFileSync(path, 'utf8');

test("all TypeScript on the client's page is an example, whole", () => {
  const blocks = [...read('docs/client.md').matchAll(/^```ts\n(?:\/\/ )?(.*)\n([\s\S]*?)^```$/gm)];
  expect(blocks).not.toEqual([]);
  for (const [, path, code] of blocks) expect(code, path).toBe(read(path));
});

test("the rules' page shows the default policy", () => {
  const [, shown] = /^These are the defaults\..*?```json\n(.*?)```/ms.exec(read('docs/rules.md'));
  expect(DEFAULT_POLICY).toEqual(JSON.parse(shown));
});

test("the guide's requests get the answers that it shows", async () => {
  const fillwatch = await startFillwatch();
  const shown = /^curl \$FILLWATCH_URL(\S+) .*<<JSON\n([^`]*)\nJSON\n```\n\n```json\n([^`]*)```/gm;
  const exchanges = [...read('docs/integration.md').matchAll(shown)];
  expect(exchanges).toHaveLength(2);
  for (const [, path, request, answer] of exchanges) {
    const body = request.replace(/\$NOW|\$\(\(NOW \+ (\d+)\)\)/g, (_, later = 0) => fillwatch.now() + Number(later));
    expect(await fillwatch.ok(fillwatch.keys.venue, 'POST', path, body)).toEqual(JSON.parse(answer));
  }
});

test('first-steps.ts prints what its comment says', async () => {
  const { url, keys } = await startFillwatch();
  const env = { FILLWATCH_URL: url, VENUE_API_KEY: keys.venue, TSX_TSCONFIG_PATH: 'examples/tsconfig.json' };
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/first-steps.ts'], {
    env,
  });
  expect(read('examples/first-steps.ts')).toContain(`); // ${stdout}`);
});

test("the guide's short way gets orders judged from a real node's logs, and an unfunded one is no miss", async () => {
  const [, command, code] = /^## The short way$.*?```sh\n([^`]*)```.*?```js\n(.*?)```/ms.exec(
    read('docs/integration.md'),
  );
  const { url, node, deploy, stop } = await startAnvil();
  onTestFinished(stop);
  const [outputSettler, inputSettler] = [await deploy(SETTLER), await deploy(SETTLER)];
  const fillwatch = await startFillwatch();
  // The guide's code dates the order by the real clock.
  fillwatch.context.clock.at = Math.floor(Date.now() / 1000) * 1000;
  const acme = await fillwatch.solver();
  const env = {
    FILLWATCH_URL: fillwatch.url,
    OPERATOR_API_KEY: fillwatch.keys.operator,
    VENUE_API_KEY: fillwatch.keys.venue,
    RPC_URL: url,
    CHAIN_ID: '31337',
    OUTPUT_SETTLER: outputSettler.address,
    INPUT_SETTLER: inputSettler.address,
    TSX_TSCONFIG_PATH: 'examples/tsconfig.json',
  };
  const run = (...args) => promisify(execFile)(args[0], args.slice(1), { env });
  await run('/bin/sh', '-c', command.replace('npx fillwatch', `"${process.execPath}" --import tsx cli/main.ts`));

  const [orderId, unfundedId, output, at] = [
    randomHex(32),
    randomHex(32),
    outputOf({ chainId: 31337, settler: pad(outputSettler.address) }),
    fillwatch.now(),
  ];
  const outputs = [{ chain: 31337, token: output.token, amount: output.amount }];
  const quote = { solverId: 'acme', issuedAt: at, expiresAt: at + 5 * MINUTE, inputAmount: '1000', outputs };
  const order = standardOrderOf([output], { originChainId: 31337 });
  const use = `
    console.log(pickWinner(31337, [{ quoteId: 'q', solverId: 'acme', amount: '990' }]));
    for (const id of ${JSON.stringify([orderId, unfundedId])}) await reportOrder(id, ...${JSON.stringify([order, quote])});
    await fillwatch.close();`;
  await fillwatch.admin('PUT', '/solvers/acme', { policy: { orders: { evmWindowSeconds: 5 * MINUTE } } });
  expect((await run(process.execPath, '--import', 'tsx', '--input-type=module', '-e', code + use)).stdout).toBe('q\n');
  await inputSettler.send('open', orderId);
  await outputSettler.send('fill', orderId, output, pad(acme.address));
  await node.mine({ blocks: 3 });
  await fillwatch.wait(3 * MINUTE);
  expect(await acme.get(`/orders/${orderId}`)).toMatchObject({ reason: 'on_time', deposits: [{}] });

  // The user fills the other order himself once the window is over, and never deposits.
  await fillwatch.wait(4 * MINUTE);
  await node.setNextBlockTimestamp({ timestamp: BigInt(fillwatch.now()) });
  await outputSettler.send('fill', unfundedId, output, pad(RIVAL));
  await node.mine({ blocks: 3 });
  await fillwatch.wait(3 * MINUTE);
  expect(await acme.get(`/orders/${unfundedId}`)).toMatchObject({ reason: 'withdrawn', fills: [{ own: false }] });
});
