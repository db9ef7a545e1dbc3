import { generateKeyPairSync, sign } from 'node:crypto';
import { base58 } from '@scure/base';
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts';
import { expect } from 'vitest';
import { startFillwatch } from '../../support/fillwatch.ts';
import { browserTest, signedInPhone } from './chromium.ts';

const REGISTER = '/console/settings/register';

async function start() {
  const fillwatch = await startFillwatch();
  const phone = await signedInPhone(fillwatch, await fillwatch.solver());
  const registered = async () => (await fillwatch.admin('GET', '/solvers/acme/addresses')).data;
  return { ...phone, registered };
}

/** Runs in the page, as an extension's would. It announces itself again when asked, as EIP-6963 says. */
function evmWallet(name) {
  const provider = {
    async request(call) {
      const { result, error } = await globalThis.askWallet(call);
      if (error) throw error;
      return result;
    },
  };
  const detail = { info: { uuid: 'c0ffee', name, rdns: 'com.example', icon: 'data:,' }, provider };
  const announce = () => dispatchEvent(new CustomEvent('eip6963:announceProvider', { detail }));
  addEventListener('eip6963:requestProvider', announce);
  addEventListener('load', announce);
}

/** Runs in the page. Wallet Standard lets a wallet come before the page's script or after it. */
function solanaWallet(address) {
  const accounts = [
    { address: '0x1', chains: ['sui:mainnet'] },
    { address, chains: ['solana:mainnet'] },
  ];
  const signMessage = async ({ account, message }) => [
    { signedMessage: message, signature: Uint8Array.from(await globalThis.askWallet(account.address, [...message])) },
  ];
  const features = { 'standard:connect': { connect: async () => ({ accounts }) } };
  const wallets = [
    { name: 'Stand-in', features: { ...features, 'solana:signMessage': { signMessage } } },
    { name: 'Cannot sign', features },
  ];
  const detail = ({ register }) => register(...wallets);
  dispatchEvent(new CustomEvent('wallet-standard:register-wallet', { detail }));
  addEventListener('wallet-standard:app-ready', (event) => detail(event.detail));
}

browserTest('an EVM wallet registers its address, after a first refusal', async () => {
  const { page, open, submit, text, registered } = await start();
  await open(REGISTER);
  expect(await text()).not.toContain('Sign with a wallet');

  const wallet = privateKeyToAccount(generatePrivateKey());
  const refusals = [{ code: 4001, message: 'User rejected the request.' }];
  await page.exposeFunction('askWallet', async ({ method, params }) => {
    if (method === 'eth_requestAccounts') return { result: [wallet.address] };
    if (method === 'eth_chainId') return { result: '0x2105' };
    expect([method, params[1]]).toEqual(['personal_sign', wallet.address]);
    const error = refusals.pop();
    return error ? { error } : { result: await wallet.signMessage({ message: { raw: params[0] } }) };
  });
  await page.addInitScript(evmWallet, '<b>Stand-in</b>');
  await open(REGISTER);
  const buttons = page.locator('#wallets button');
  expect(await buttons.allInnerTexts()).toEqual(['<b>Stand-in</b> (EVM)']);

  await buttons.click();
  expect(await page.getByRole('alert').innerText()).toContain('did not sign. User rejected the request.');
  await submit('<b>Stand-in</b> (EVM)');
  expect(await registered()).toContainEqual(
    expect.objectContaining({ address: wallet.address.toLowerCase(), chain: 'eip155:8453' }),
  );
});

/** One signature in 256 begins with a zero byte, which base58 writes apart. This key's does. */
function keyWithLeadingZero(message) {
  for (;;) {
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    if (sign(null, Buffer.from(message), privateKey)[0] !== 0) continue;
    return { privateKey, address: base58.encode(Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url')) };
  }
}

browserTest.each(['before', 'after'])('a Solana wallet that comes %s the page registers its address', async (when) => {
  const { page, open, submit, text } = await start();
  await open(REGISTER);
  const { privateKey, address } = keyWithLeadingZero(await page.locator('.copyable').first().innerText());
  await page.exposeFunction('askWallet', (signer, message) => {
    expect(signer).toBe(address);
    return [...sign(null, Buffer.from(message), privateKey)];
  });
  if (when === 'before') await page.addInitScript(solanaWallet, address);
  await open(REGISTER);
  if (when === 'after') await page.evaluate(solanaWallet, address);

  expect(await page.locator('#wallets button').allInnerTexts()).toEqual(['Stand-in (Solana)']);
  await submit('Stand-in (Solana)');
  expect(await text()).toContain(`The address ${address} is registered.`);
});
