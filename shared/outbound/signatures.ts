import { createPublicKey, verify } from 'node:crypto';
import { base58 } from '@scure/base';
import {
  BaseError,
  compactSignatureToSignature,
  createClient,
  encodeFunctionData,
  type Hex,
  hashMessage,
  http,
  parseAbi,
  parseCompactSignature,
  RpcRequestError,
  recoverAddress,
  size,
} from 'viem';
import { addressBytes, isTwentyBytes } from '../contract/address.ts';
import { Refusal } from '../errors.ts';
import { type Address, type Chain, isEvm } from '../rules/ids.ts';
import { SECOND } from '../rules/time.ts';

interface Signed {
  account: Address;
  chain: Chain;
  message: string;
  signature: string;
}

const RPC_TIMEOUT = 5 * SECOND;
const EIP_1271 = parseAbi(['function isValidSignature(bytes32 hash, bytes signature) view returns (bytes4)']);
// The whole word is compared: the identity precompile echoes the call, which begins with these same four bytes.
const VALID = '0x1626ba7e'.padEnd(66, '0');

const wrong = (more = '') => new Refusal(401, `signature: is not this account's signature of this message${more}`);

/** Resolves if the account signed the message. `rpcUrl` is asked for only when ECDSA does not settle it. */
export async function checkSignature(signed: Signed, rpcUrl: () => Promise<string | undefined>): Promise<void> {
  if (isEvm(signed.chain)) return checkEvm(signed, rpcUrl);
  if (signed.chain.startsWith('solana:')) return checkSolana(signed);
  throw new Refusal(
    400,
    `chain: signatures are checked on EVM chains and Solana only; ask the operator to add this address`,
  );
}

function checkSolana({ account, message, signature }: Signed): void {
  const bytes = /^[1-9A-HJ-NP-Za-km-z]{64,88}$/.test(signature) ? base58.decode(signature) : undefined;
  if (bytes?.length !== 64) throw new Refusal(400, 'signature: must be 64 bytes in base58');
  const x = addressBytes(account).toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  if (!verify(null, Buffer.from(message), key, bytes)) throw wrong();
}

async function checkEvm(
  { account, chain, message, signature: text }: Signed,
  rpcUrl: () => Promise<string | undefined>,
) {
  const digits = text.replace(/^0x/i, '');
  if (/[^0-9a-f]/i.test(digits) || digits.length % 2 === 1) throw new Refusal(400, 'signature: must be hex');
  if (!isTwentyBytes(account)) throw new Refusal(400, 'account: an EVM address has 20 bytes');
  const [hash, signature] = [hashMessage(message), `0x${digits}` as const];
  if ((await ecdsaSigner(hash, signature))?.toLowerCase() === account) return;

  const url = await rpcUrl();
  if (!url)
    throw wrong(`. A contract wallet's cannot be checked, since the operator has set no RPC endpoint for ${chain}`);
  if (!(await contractAccepts(url, account as Hex, hash, signature, chain))) throw wrong();
}

async function ecdsaSigner(hash: Hex, bytes: Hex): Promise<string | undefined> {
  try {
    const signature = size(bytes) === 64 ? compactSignatureToSignature(parseCompactSignature(bytes)) : bytes;
    return await recoverAddress({ hash, signature });
  } catch {
    // A contract wallet's signature can be any bytes at all.
    return undefined;
  }
}

async function contractAccepts(url: string, to: Hex, hash: Hex, signature: Hex, chain: Chain): Promise<boolean> {
  // The signal also covers a body that trickles in, which viem's own time-out does not.
  const fetchOptions = { signal: AbortSignal.timeout(RPC_TIMEOUT) };
  const client = createClient({ transport: http(url, { retryCount: 0, fetchOptions }) });
  const data = encodeFunctionData({ abi: EIP_1271, args: [hash, signature] });
  try {
    return (await client.request({ method: 'eth_call', params: [{ to, data }, 'latest'] })).startsWith(VALID);
  } catch (error) {
    const answer = error instanceof BaseError && error.walk((cause) => cause instanceof RpcRequestError);
    if (
      answer instanceof RpcRequestError &&
      (answer.code === 3 || /revert|invalid ?((fe)?opcode|jump)|out ?of ?gas|vm execution/i.test(answer.details))
    )
      return false;
    // viem's errors spell out the URL, credentials and all, so none is kept as the cause.
    throw new Refusal(503, `The RPC endpoint for ${chain} did not answer. Send the same request again.`);
  }
}
