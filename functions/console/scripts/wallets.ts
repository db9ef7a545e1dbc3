/**
 * Adds a button for each wallet that the browser has: EIP-6963 on EVM chains, Wallet Standard on Solana. A button only
 * fills in and sends the form that can be filled in by hand.
 */
export const WALLETS_SCRIPT = `
const section = document.getElementById('wallets');
const problem = section.querySelector('[role=alert]');
const form = document.querySelector('[name=message]').form;
const message = new TextEncoder().encode(form.elements.message.value);
const offered = new Set();

const hex = (bytes) => '0x' + Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

function base58(bytes) {
  let text = '';
  for (let rest = BigInt(hex(bytes)); rest > 0n; rest /= 58n) {
    text = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'[rest % 58n] + text;
  }
  return '1'.repeat(Math.max(0, bytes.findIndex(Boolean))) + text;
}

async function signOnEvm(provider) {
  const [account] = await provider.request({ method: 'eth_requestAccounts' });
  if (!account) throw new Error('It shared no account.');
  const signature = await provider.request({ method: 'personal_sign', params: [hex(message), account] });
  return { account, chain: String(BigInt(await provider.request({ method: 'eth_chainId' }))), signature };
}

async function signOnSolana({ features }) {
  const { accounts } = await features['standard:connect'].connect();
  const account = accounts.find(({ chains }) => chains.some((chain) => chain.startsWith('solana:')));
  if (!account) throw new Error('It shared no Solana account.');
  const [{ signature }] = await features['solana:signMessage'].signMessage({ account, message });
  return { account: account.address, chain: 'Solana', signature: base58(signature) };
}

function offer(wallet, name, sign) {
  if (offered.has(wallet)) return;
  offered.add(wallet);
  const button = Object.assign(document.createElement('button'), { className: 'primary', textContent: name });
  button.addEventListener('click', async () => {
    button.disabled = problem.hidden = true;
    try {
      for (const [field, value] of Object.entries(await sign())) form.elements[field].value = value;
      form.requestSubmit();
    } catch (error) {
      problem.textContent = name + ' did not sign. ' + (error?.message ?? '');
      button.disabled = problem.hidden = false;
    }
  });
  section.querySelector('.buttons').append(button);
  section.hidden = false;
}

addEventListener('eip6963:announceProvider', ({ detail: { info, provider } }) =>
  offer(info.uuid, info.name + ' (EVM)', () => signOnEvm(provider)),
);
dispatchEvent(new Event('eip6963:requestProvider'));

function register(...wallets) {
  for (const wallet of wallets) {
    if (wallet.features['solana:signMessage']) offer(wallet, wallet.name + ' (Solana)', () => signOnSolana(wallet));
  }
  return () => {};
}
addEventListener('wallet-standard:register-wallet', ({ detail }) => detail({ register }));
dispatchEvent(new CustomEvent('wallet-standard:app-ready', { detail: { register } }));
`;
