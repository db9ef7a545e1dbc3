import { base58 } from '@scure/base';
import {
  BaseError,
  compactSignatureToSignature,
  createClient,
  encodeDeployData,
  encodeFunctionData,
  erc6492SignatureValidatorAbi,
  erc6492SignatureValidatorByteCode,
  type Hex,
  hashMessage,
  http,
  isErc6492Signature,
  parseAbi,
  parseCompactSignature,
  RpcRequestError,
  recoverAddress,
  size,
} from 'viem';
import { addressBytes, isTwentyBytes } from '../contract/address.ts';
import { chainName } from '../contract/chain-names.ts';
import { Refusal } from '../errors.ts';
import { type Address, type Chain, isEvm } from '../rules/ids.ts';
import { SECOND } from '../rules/time.ts';
import { isSolanaSignature } from './solana-signatures.ts';

interface Signed {
  account: Address;
  chain: Chain;
  message: string;
  signature: string;
}

const HEX = /^(?:0x)?((?:[0-9a-f]{2})*)$/i;
const RPC_TIMEOUT = 5 * SECOND;
const EIP_1271 = parseAbi(['function isValidSignature(bytes32 hash, bytes signature) view returns (bytes4)']);
// The whole word is compared: the identity precompile echoes the call, which begins with these same four bytes.
const VALID = '0x1626ba7e'.padEnd(66, '0');

const wrong = (more = '') => new Refusal(401, `signature: is not this account's signature of this message${more}`);

/** Resolves if the account signed the message. `rpcUrl` is asked for only when ECDSA alone cannot tell. */
export async function checkSignature(signed: Signed, rpcUrl: () => Promise<string | undefined>): Promise<void> {
  const { account, chain, signature } = signed;
  const isSolana = chain.startsWith('solana:');
  const wrongChain = (whose: string) =>
    new Refusal(400, `chain: is ${chainName(chain)}, but the address and the signature are ${whose}`);
  if (!isSolana && !isTwentyBytes(account) && solanaBytes(signature)) throw wrongChain("Solana's");
  if (isSolana && isTwentyBytes(account) && HEX.test(signature)) throw wrongChain("an EVM chain's");

  if (isEvm(chain)) return checkEvm(signed, rpcUrl);
  if (isSolana) return checkSolana(signed);
  throw new Refusal(
    400,
    `chain: signatures are checked on EVM chains and Solana only; ask the operator to add this address`,
  );
}

function solanaBytes(signature: string): Uint8Array | undefined {
  const bytes = /^[1-9A-HJ-NP-Za-km-z]{64,88}$/.test(signature) ? base58.decode(signature) : undefined;
  return bytes?.length === 64 ? bytes : undefined;
}

function checkSolana({ account, message, signature }: Signed): void {
  const bytes = solanaBytes(signature);
  if (!bytes) throw new Refusal(400, 'signature: must be 64 bytes in base58');
  if (!isSolanaSignature(addressBytes(account), message, bytes)) throw wrong();
}

async function checkEvm(
  { account, chain, message, signature: text }: Signed,
  rpcUrl: () => Promise<string | undefined>,
) {
  const digits = HEX.exec(text)?.[1]?.toLowerCase();
  if (digits === undefined) throw new Refusal(400, 'signature: must be hex');
  if (!isTwentyBytes(account)) throw new Refusal(400, 'account: an EVM address has 20 bytes');
  const [hash, signature] = [hashMessage(message), `0x${digits}` as const];
  if ((await ecdsaSigner(hash, signature))?.toLowerCase() === account) return;

  const url = await rpcUrl();
  if (!url)
    throw wrong(`. A contract wallet's cannot be checked, since the operator has set no RPC endpoint for ${chain}`);
  if (!(await contractAccepts(url, account as Hex, hash, signature, chain))) {
    throw wrong(` on ${chainName(chain)}. A contract wallet's holds only on the chain that it signed for`);
  }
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

/** The call that asks a wallet. One that is not deployed yet (ERC-6492) is deployed inside the call, which leaves no trace. */
function questionTo(wallet: Hex, hash: Hex, signature: Hex) {
  if (!isErc6492Signature(signature)) {
    const data = encodeFunctionData({ abi: EIP_1271, args: [hash, signature] });
    return { call: { to: wallet, data }, isYes: (answer: Hex) => answer.startsWith(VALID) };
  }
  const validator = { abi: erc6492SignatureValidatorAbi, bytecode: erc6492SignatureValidatorByteCode } as const;
  const data = encodeDeployData({ ...validator, args: [wallet, hash, signature] });
  return { call: { data }, isYes: (answer: Hex) => /^0x0*1$/.test(answer) };
}

async function contractAccepts(url: string, wallet: Hex, hash: Hex, signature: Hex, chain: Chain): Promise<boolean> {
  // The signal also covers a body that trickles in, which viem's own time-out does not.
  const fetchOptions = { signal: AbortSignal.timeout(RPC_TIMEOUT) };
  const client = createClient({ transport: http(url, { retryCount: 0, fetchOptions }) });
  const { call, isYes } = questionTo(wallet, hash, signature);
  try {
    return isYes(await client.request({ method: 'eth_call', params: [call, 'latest'] }));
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
