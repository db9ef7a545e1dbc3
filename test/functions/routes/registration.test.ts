import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { inspect } from 'node:util';
import { base58 } from '@scure/base';
import {
  concat,
  encodeFunctionData,
  parseAbi,
  parseSignature,
  serializeCompactSignature,
  serializeErc6492Signature,
  signatureToCompactSignature,
} from 'viem';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { registerForm } from '../../../shared/contract/registration.ts';
import { registerByForm } from '../../../shared/usecases/accounts/registration.ts';
import { startAnvil } from '../../support/anvil.ts';
import { DAY } from '../../support/events.ts';
import { startFillwatch } from '../../support/fillwatch.ts';
import { onBothTables } from '../../support/tables.ts';
import { browserTest, signedInPhone } from '../console/chromium.ts';

const newWallet = () => privateKeyToAccount(generatePrivateKey());

function solanaWallet() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const bytes = publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  return {
    bytes,
    account: base58.encode(bytes),
    sign: (message) => base58.encode(sign(null, Buffer.from(message), privateKey)),
  };
}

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
    const { account, sign } = solanaWallet();
    const request = (suffix) => signed(account, (text) => sign(text + suffix));
    await fw.wait(1);
    expect((await send({ ...(await request('!')), chain: '1151111081099710' })).status).toBe(401);
    expect((await send({ ...(await request('')), chain: '1151111081099710' })).status).toBe(201);
    expect((await identities())[0]).toMatchObject({ id: expect.any(Number), address: account, solverId: 42 });
  });

  test("an identity has LI.FI's fields, and its solver is a number that stays the same", async () => {
    const [[named], [again]] = [await (await start(storage)).identities(), await (await start(storage)).identities()];
    expect(Object.keys(named).toSorted()).toEqual(['address', 'createdAt', 'id', 'solverId', 'updatedAt']);
    expect([named.solverId, again.solverId]).toEqual([1091934678, 1091934678]);
  });

  test('in a form, a wrong chain is named and costs no new signature', async () => {
    const { fw, signed, byWallet, identities } = await start(storage);
    const solana = solanaWallet();
    const requests = [
      [await signed(solana.account, solana.sign), 'Arbitrum', 'Solana', "are Solana's"],
      [await byWallet(newWallet()), 'Solana', 'Arbitrum', "are an EVM chain's"],
    ];
    for (const [request, wrong, right, cause] of requests) {
      const submit = (chain) => registerByForm(fw.context, 'acme', registerForm.parse({ ...request, chain }));
      await expect(submit(wrong)).rejects.toThrow(new RegExp(`^chain: is ${wrong}, .* ${cause}$`));
      await submit(right);
      await expect(submit(right)).rejects.toThrow('message: is unknown, used');
    }
    expect(await identities()).toHaveLength(3);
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

test.each([
  ["the Solana command line's", (_, length) => `0000${length}`],
  ['that with the UTF-8 format', (_, length) => `0001${length}`],
  ["Ledger's version 0", (key, length) => `00${'00'.repeat(32)}0001${key}${length}`],
  ["@solana/kit's version 1", (key) => `0101${key}`],
  ['version 1 with a length', (key, length) => `0101${key}${length}`],
])('an off-chain envelope is taken, around this message only: %s', async (_, header) => {
  const { send, signed } = await start();
  const { account, bytes, sign } = solanaWallet();
  const enveloped = (text) => {
    const length = Buffer.from([text.length % 256, text.length >> 8]).toString('hex');
    const start = `ff736f6c616e61206f6666636861696e${header(bytes.toString('hex'), length)}`;
    return sign(Buffer.concat([Buffer.from(start, 'hex'), Buffer.from(text)]));
  };
  const attempt = async (signer) =>
    (await send({ ...(await signed(account, signer)), chain: 'solana:mainnet' })).status;
  expect([await attempt((text) => enveloped(`${text}!`)), await attempt(enveloped)]).toEqual([401, 201]);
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

/** Its name sorts first, so it is the one that is deployed. */
const FACTORY = `
contract Factory {
  function make(address first, address second) external returns (Wallet) { return new Wallet{salt: 0}(first, second); }
}`;

describe('a contract wallet on a local EVM node', () => {
  const owners = [newWallet(), newWallet()];
  const by = (signers) => async (message) =>
    concat(await Promise.all(signers.map((owner) => owner.signMessage({ message }))));
  const identityPrecompile = `0x${'04'.padStart(40, '0')}`;
  let [anvil, rpcUrl, wallet, undeployed] = [];

  beforeAll(async () => {
    anvil = await startAnvil();
    rpcUrl = anvil.url;
    const args = owners.map(({ address }) => address);
    wallet = (await anvil.deploy(TWO_OF_TWO, args)).address;
    const { address } = await anvil.deploy(TWO_OF_TWO + FACTORY);
    const make = { address, abi: parseAbi(['function make(address, address) returns (address)']), args };
    undeployed = {
      account: (await anvil.node.simulateContract({ ...make, functionName: 'make' })).result,
      wrap: (signature) => serializeErc6492Signature({ address, data: encodeFunctionData(make), signature }),
    };
  });
  afterAll(() => anvil.stop());

  test('is asked over RPC, and decides', async () => {
    const { fw, send, signed } = await start();
    expect((await send(await signed(wallet, by(owners)))).body).toMatchObject({
      statusCode: 401,
      message: expect.stringContaining('no RPC endpoint for eip155:31337'),
    });
    await fw.admin('PUT', '/rpc-endpoints/31337', { url: rpcUrl });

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

  browserTest('registers through the page, where a refusal costs no new signature', async () => {
    const { fw, acme, identities } = await start();
    const { page, open, submit, text } = await signedInPhone(fw, acme);
    await open('/console/settings/register');
    const message = await page.locator('.copyable').first().innerText();
    await submit('Register', { Address: wallet, Chain: '31337', Signature: await by(owners)(message) });
    expect(await text()).toContain('the operator has set no RPC endpoint');

    await fw.admin('PUT', '/rpc-endpoints/31337', { url: rpcUrl });
    await submit('Register');
    expect(await text()).toContain(`The address ${wallet} is registered.`);
    expect(await identities()).toContainEqual(expect.objectContaining({ address: wallet }));
  });

  test('is asked through ERC-6492, deployed or not', async () => {
    const { fw, send, signed } = await start();
    await fw.admin('PUT', '/rpc-endpoints/31337', { url: rpcUrl });
    const attempts = [
      [undeployed.account, [owners[0], newWallet()]],
      [undeployed.account, [owners[0]]],
      [newWallet().address, owners],
      [identityPrecompile, owners],
      [undeployed.account, owners],
      [wallet, owners],
    ];
    const statuses = [];
    for (const [account, signers] of attempts) {
      statuses.push((await send(await signed(account, (text) => by(signers)(text).then(undeployed.wrap)))).status);
    }
    expect(statuses).toEqual([401, 401, 401, 401, 201, 201]);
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

test('an address stays while an overdue order is pending, unless an operator removes it', async () => {
  const fillwatch = await startFillwatch();
  const acme = await fillwatch.solver();
  const [first, second] = [`0x${'a1'.repeat(20)}`, `0x${'b2'.repeat(20)}`];
  for (const account of [first, second])
    await fillwatch.admin('POST', '/solvers/acme/addresses', { account, chain: 1 });
  const unregister = async (account) =>
    (await fillwatch.call(acme.key, 'POST', '/api/v1/solver/unregister', { account, chain: 1 })).status;
  const order = acme.open();
  await fillwatch.report(order);
  expect(await unregister(first)).toBe(200);

  await fillwatch.wait(180);
  // A fill on time ends the streak, and leaves the order overdue.
  await fillwatch.report(acme.filled(3));
  expect([await unregister(acme.address), await unregister(first)]).toEqual([409, 404]);
  await fillwatch.admin('DELETE', `/solvers/acme/addresses/${second}`);
  await fillwatch.report(acme.fill(order));
  expect(await unregister(acme.address)).toBe(200);
});
