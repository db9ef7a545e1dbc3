import { spawn } from 'node:child_process';
import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { base58 } from '@scure/base';
import solc from 'solc';
import {
  concat,
  createWalletClient,
  http,
  parseSignature,
  publicActions,
  serializeCompactSignature,
  signatureToCompactSignature,
} from 'viem';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { foundry } from 'viem/chains';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../support/dynamodb-local.ts';
import { DAY } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';

const newWallet = () => privateKeyToAccount(generatePrivateKey());

async function start(storage, solverId) {
  const fw = await startFillwatch({ storage });
  const acme = await fw.solver(solverId);
  const message = async (solver = acme) => (await solver.get('/register/message')).data.message;
  const send = (body, solver = acme) =>
    fw.call(solver.key, 'POST', '/api/v1/solver/register', { chain: 'eip155:31337', ...body });
  /** A request with a fresh message, signed by `signer`. */
  async function signed(account, signer, solver) {
    const text = await message(solver);
    return { account, message: text, signature: await signer(text) };
  }
  const byWallet = (wallet, solver) => signed(wallet.address, (text) => wallet.signMessage({ message: text }), solver);
  return {
    fw,
    acme,
    send,
    signed,
    byWallet,
    identities: async () => (await fw.ok(acme.key, 'GET', '/solver-api/solver/identities')).data,
  };
}

onBothTables('registration', (storage) => {
  test('ECDSA is taken as wallets produce it', async () => {
    const { send, byWallet } = await start(storage);
    const spellings = [
      (signature) => signature,
      (signature) => `${signature.slice(0, -2)}0${parseSignature(signature).yParity}`,
      (signature) => serializeCompactSignature(signatureToCompactSignature(parseSignature(signature))),
      (signature) => ` ${signature.slice(2).toUpperCase()}\n`,
    ];
    for (const spell of [...spellings, ...spellings]) {
      const request = await byWallet(newWallet());
      expect(await send({ ...request, signature: spell(request.signature) })).toMatchObject({
        status: 201,
        body: { success: true },
      });
    }
  });

  test("ed25519 registers a Solana address, which is listed in its chain's spelling", async () => {
    const { fw, send, signed, identities } = await start(storage, '42');
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const account = base58.encode(publicKey.export({ format: 'der', type: 'spki' }).subarray(-32));
    const request = (suffix) =>
      signed(account, (text) => base58.encode(sign(null, Buffer.from(text + suffix), privateKey)));
    await fw.wait(1);
    expect((await send({ ...(await request('!')), chain: '1151111081099710' })).status).toBe(401);
    expect((await send({ ...(await request('')), chain: '1151111081099710' })).status).toBe(201);
    expect((await identities())[0]).toMatchObject({ id: expect.any(Number), address: account, solverId: 42 });
  });

  test.each([
    [400, { signature: 'not hex' }],
    [400, { account: 'nobody' }],
    [400, { chain: 'tron:728126428' }],
    [401, { account: newWallet().address }],
  ])('an attempt that is a %i uses up the message', async (status, fields) => {
    const { send, byWallet } = await start(storage);
    const request = await byWallet(newWallet());
    expect((await send({ ...request, ...fields })).status).toBe(status);
    expect((await send(request)).body.message).toMatch(/^message: /);
  });

  test('a message is for one solver and one day, and an address for one solver', async () => {
    const { fw, acme, send, byWallet } = await start(storage);
    const [rival, wallet] = [await fw.solver('rival'), newWallet()];
    const [request, stale] = [await byWallet(wallet), await byWallet(wallet)];
    expect((await send(request, rival)).status).toBe(400);
    expect((await send(request)).status).toBe(201);
    expect((await send(await byWallet(wallet, rival), rival)).status).toBe(403);

    const unregister = async ({ key }) =>
      (await fw.call(key, 'POST', '/api/v1/solver/unregister', { account: wallet.address, chain: 1 })).status;
    expect([await unregister(rival), await unregister(acme), await unregister(acme)]).toEqual([404, 200, 404]);
    await fw.wait(DAY);
    expect((await send(stale)).status).toBe(400);
  });
});

const TWO_OF_TWO = `pragma solidity ^0.8.20;
contract Wallet {
  address[2] owners;
  constructor(address first, address second) { owners = [first, second]; }
  function isValidSignature(bytes32 hash, bytes calldata signatures) external view returns (bytes4) {
    require(signatures.length == 130, "two signatures");
    for (uint i = 0; i < 2; i++) {
      bytes calldata one = signatures[i * 65:(i + 1) * 65];
      if (ecrecover(hash, uint8(one[64]), bytes32(one[:32]), bytes32(one[32:64])) != owners[i]) return 0xffffffff;
    }
    return 0x1626ba7e;
  }
}`;

describe('a contract wallet on a local EVM node', () => {
  const owners = [newWallet(), newWallet()];
  const by = (signers) => async (message) =>
    concat(await Promise.all(signers.map((owner) => owner.signMessage({ message }))));
  let [anvil, rpcUrl, wallet] = [];

  beforeAll(async () => {
    const port = await freePort();
    // The package's own launcher would leave the node running when it is killed.
    const build = `@foundry-rs/anvil-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
    const binary = createRequire(import.meta.url).resolve(
      `${build}/bin/anvil${process.platform === 'win32' ? '.exe' : ''}`,
    );
    anvil = spawn(binary, ['--host', '127.0.0.1', '--port', String(port)], { stdio: 'ignore' });
    rpcUrl = `http://127.0.0.1:${port}`;

    const input = {
      language: 'Solidity',
      sources: { 'w.sol': { content: TWO_OF_TWO } },
      settings: { evmVersion: 'shanghai', outputSelection: { '*': { '*': ['abi', 'evm.bytecode'] } } },
    };
    const { abi, evm } = JSON.parse(solc.compile(JSON.stringify(input))).contracts['w.sol'].Wallet;
    const node = createWalletClient({ chain: foundry, transport: http(rpcUrl), pollingInterval: 50 }).extend(
      publicActions,
    );
    const [account] = await vi.waitFor(() => node.getAddresses(), { timeout: 60_000 });
    const hash = await node.deployContract({
      account,
      abi,
      bytecode: `0x${evm.bytecode.object}`,
      args: owners.map(({ address }) => address),
    });
    wallet = (await node.waitForTransactionReceipt({ hash })).contractAddress;
  });
  afterAll(() => anvil.kill());

  test('is asked over RPC, and decides', async () => {
    const { fw, send, signed } = await start();
    expect((await send(await signed(wallet, by(owners)))).body).toMatchObject({
      statusCode: 401,
      message: expect.stringContaining('no RPC endpoint for eip155:31337'),
    });
    await fw.admin('PUT', '/rpc-endpoints/31337', { url: rpcUrl });

    const identityPrecompile = `0x${'04'.padStart(40, '0')}`;
    const attempts = [
      [wallet, [owners[0], newWallet()]],
      [wallet, [owners[0]]],
      [newWallet().address, owners],
      [identityPrecompile, owners],
      [wallet, owners],
    ];
    const statuses = [];
    for (const [account, signers] of attempts) statuses.push((await send(await signed(account, by(signers)))).status);
    expect(statuses).toEqual([401, 401, 401, 401, 201]);
  });

  test.each([
    { code: -32015, message: 'VM execution error.', data: 'revert' },
    { code: -32000, message: 'invalid jump destination' },
  ])('refuses when another kind of node answers $message', async (error) => {
    const { fw, send, signed } = await start();
    const node = createServer((_request, response) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ id: 1, error })),
    ).listen(0, '127.0.0.1');
    await once(node, 'listening');
    onTestFinished(() => node.close().closeAllConnections());
    await fw.admin('PUT', '/rpc-endpoints/31337', { url: `http://127.0.0.1:${node.address().port}` });
    expect((await send(await signed(wallet, by(owners)))).status).toBe(401);
  });

  test.each([
    ['hangs', () => {}],
    ['fails', (response) => response.writeHead(502).end()],
    [
      'is over its quota',
      (response) =>
        response
          .setHeader('content-type', 'application/json')
          .end('{"id":1,"error":{"code":-32005,"message":"rate limit"}}'),
    ],
  ])('an endpoint that %s is a 503 that keeps the message and leaks no URL', async (_, answer) => {
    const { fw, send, signed, byWallet } = await start();
    const handler = vi.fn((_request, response) => answer(response));
    const broken = createServer(handler).listen(0, '127.0.0.1');
    await once(broken, 'listening');
    onTestFinished(() => broken.close().closeAllConnections());
    await fw.admin('PUT', '/rpc-endpoints/31337', { url: `http://127.0.0.1:${broken.address().port}/s3cr3t` });

    expect((await send(await byWallet(newWallet()))).status).toBe(201);
    expect(handler).not.toHaveBeenCalled();
    const request = await signed(wallet, by(owners));
    const { status, headers, body } = await send(request);
    expect([status, headers.has('retry-after'), handler.mock.calls.length]).toEqual([503, true, 1]);
    expect(
      inspect([body, fw.logs, await fw.admin('GET', '/audit'), await fw.admin('GET', '/rpc-endpoints')], { depth: 20 }),
    ).not.toContain('s3cr3t');

    await fw.admin('PUT', '/rpc-endpoints/31337', { url: rpcUrl });
    expect((await send(request)).status).toBe(201);
  });
});
