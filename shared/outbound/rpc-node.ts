import {
  encodeFunctionData,
  type Hex,
  numberToHex,
  parseAbi,
  ResponseBodyTooLargeError,
  RpcRequestError,
  TimeoutError,
} from 'viem';
import { getHttpRpcClient } from 'viem/utils';
import * as z from 'zod';
import type { Address } from '../rules/ids.ts';
import { SECOND } from '../rules/time.ts';
import { type BlockTag, type ChainNode, NodeFailure } from './chain-node.ts';
import { hash, hex, quantity, type RawLog, rawLog, settlerLogOf, TOPICS } from './settler-logs.ts';

/** A block cannot be split, and anyone can fill one with the settler's logs: 5 MB of them, in hex, would reach viem's limit. */
const LARGEST_ANSWER = 64 * 2 ** 20;

const header = z.object({ number: quantity, hash, timestamp: quantity }).nullable();
const CALLS = parseAbi([
  'function getFillRecord(bytes32 orderId, bytes32 outputHash) view returns (bytes32)',
  'function transfer(address to, uint256 amount) returns (bool)',
]);

const tagOf = (block: BlockTag) => (block === 'latest' ? block : numberToHex(block));

/** A node behind a JSON-RPC endpoint. Calls go singly: some endpoints refuse batches, and others split them among nodes. */
export function rpcNode(
  url: string,
  { signal, timeout = 10 * SECOND }: { signal?: AbortSignal; timeout?: number } = {},
): ChainNode {
  const client = getHttpRpcClient(url, { timeout, maxResponseBodySize: LARGEST_ANSWER, fetchOptions: { signal } });

  async function ask(method: string, ...params: unknown[]): Promise<unknown> {
    // viem's error has no status if the body is not the JSON that its type says.
    let status: number | undefined;
    const onResponse = (response: Response) => {
      if (!response.ok) status = response.status;
    };
    const answer = await client
      .request({ body: { method, params }, onResponse })
      .catch((error) => Promise.reject(failureOf(error, status)));
    if (answer?.error) throw refusalOf(answer.error.code, answer.error.message);
    return answer?.result;
  }

  return {
    chainId: async () => BigInt(read(quantity, await ask('eth_chainId'))),
    hasCode: async (address, block) => read(hex, await ask('eth_getCode', address, tagOf(block))) !== '0x',
    async block(number) {
      const block = read(header, await ask('eth_getBlockByNumber', tagOf(number), false));
      if (!block) throw new NodeFailure('lacking', `does not have block ${number}: it is behind, or has pruned it`);
      return { number: block.number, hash: block.hash, at: block.timestamp * SECOND };
    },
    async logs({ settlers, orderIds }, from, to) {
      const topics = orderIds ? [TOPICS, orderIds] : [TOPICS];
      const filter = { address: settlers, topics, fromBlock: numberToHex(from), toBlock: numberToHex(to) };
      const logs = read(z.array(rawLog).nullable(), await ask('eth_getLogs', filter)) ?? [];
      const isWanted = ({ removed, address, topics: [topic] }: RawLog) =>
        !removed && settlers.includes(address.toLowerCase() as Address) && TOPICS.includes(topic);
      return logs.filter(isWanted).map(settlerLogOf);
    },
    async isFilled(to, orderId, settlerHash, block) {
      const args = [orderId as Hex, settlerHash as Hex] as const;
      const data = encodeFunctionData({ abi: CALLS, functionName: 'getFillRecord', args });
      return BigInt(read(hash, await ask('eth_call', { to, data }, tagOf(block)))) !== 0n;
    },
    async canTransfer(token, from, to, block) {
      const data = encodeFunctionData({ abi: CALLS, functionName: 'transfer', args: [to as Hex, 0n] });
      try {
        const result = read(hex, await ask('eth_call', { from, to: token, data }, tagOf(block)));
        // Some tokens return nothing when they succeed, and some refuse by returning false.
        return result === '0x' || BigInt(result.slice(0, 66)) !== 0n;
      } catch (error) {
        if (error instanceof NodeFailure && error.kind === 'reverted') return false;
        throw error;
      }
    },
  };
}

function read<Value>(schema: z.ZodType<Value>, result: unknown): Value {
  const parsed = schema.safeParse(result);
  if (!parsed.success) throw new NodeFailure('refused', 'gave an answer that cannot be read');
  return parsed.data;
}

const RATE_LIMIT = /rate.?limit|too many requests|request limit|per (sec|min)|\d\s*\/\s*(sec|min)/i;
const REVERT = /revert|(invalid|bad) ?(fe)?(opcode|instruction|jump)|out ?of ?gas|VM (execution error|exception)/i;
const UNKNOWN_BLOCK =
  /(header|block)\b.{0,40}not (be )?found|unknown block|block ?out ?of ?range|beyond .{0,20}head|(future|unfinalized) (block|data)/i;

/** Every provider has its own codes, and some use one code for a rate limit and for a range that is too wide. */
function refusalOf(code: unknown, words: unknown, status = 200): NodeFailure {
  // A contract words its own refusal, so nothing else may be read into that.
  if (code === 3 || REVERT.test(String(words)))
    return new NodeFailure('reverted', 'says that a contract refused a call');
  if (status === 429 || code === 429 || RATE_LIMIT.test(String(words))) {
    return new NodeFailure('limited', 'is limiting the rate of calls');
  }
  if (status >= 500) return new NodeFailure('busy', `answered HTTP ${status}`);
  if (UNKNOWN_BLOCK.test(String(words))) return new NodeFailure('lacking', 'does not have a block that is needed');
  if (/pruned/i.test(String(words))) return new NodeFailure('refused', 'has pruned a block that is needed');
  if (Number.isInteger(code)) return new NodeFailure('refused', `refused a call, with the error code ${code}`);
  return new NodeFailure('refused', status === 200 ? 'refused a call' : `answered HTTP ${status}`);
}

/** viem's errors spell out the URL, credentials and all, so none is kept as the cause. */
function failureOf(error: unknown, status: number | undefined): NodeFailure {
  if (error instanceof TimeoutError) return new NodeFailure('slow', 'did not answer in time');
  if (error instanceof ResponseBodyTooLargeError) return new NodeFailure('refused', 'gave too large an answer');
  if (error instanceof RpcRequestError) return refusalOf(error.code, error.details, status);
  if (status === undefined) return new NodeFailure('busy', 'cannot be reached, or does not speak JSON-RPC');
  return refusalOf(undefined, undefined, status);
}
