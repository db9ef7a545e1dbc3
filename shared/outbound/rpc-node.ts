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
import { type ChainNode, NodeFailure } from './chain-node.ts';
import { hash, hex, quantity, type RawLog, rawLog, settlerLogOf, TOPICS } from './settler-logs.ts';

/** A block cannot be split, and anyone can fill one with the settler's logs: 5 MB of them, in hex, would reach viem's limit. */
const LARGEST_ANSWER = 64 * 2 ** 20;

const header = z.object({ number: quantity, hash, timestamp: quantity }).nullable();
const SETTLER_RECORDS = parseAbi([
  'function getFillRecord(bytes32 orderId, bytes32 outputHash) view returns (bytes32)',
  'function orderStatus(bytes32 orderId) view returns (uint8)',
]);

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

  /** The block is named, so that a node which lags gives an error and not an old record. */
  async function hasRecord(to: Address, data: Hex, block: number): Promise<boolean> {
    return BigInt(read(hash, await ask('eth_call', { to, data }, numberToHex(block)))) !== 0n;
  }

  return {
    chainId: async () => BigInt(read(quantity, await ask('eth_chainId'))),
    hasCode: async (address) => read(hex, await ask('eth_getCode', address, 'latest')) !== '0x',
    async block(number) {
      const tag = number === 'latest' ? number : numberToHex(number);
      const block = read(header, await ask('eth_getBlockByNumber', tag, false));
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
    isFilled(settler, orderId, settlerHash, block) {
      const args = [orderId as Hex, settlerHash as Hex] as const;
      const data = encodeFunctionData({ abi: SETTLER_RECORDS, functionName: 'getFillRecord', args });
      return hasRecord(settler, data, block);
    },
    isDeposited(escrow, orderId, block) {
      const data = encodeFunctionData({ abi: SETTLER_RECORDS, functionName: 'orderStatus', args: [orderId as Hex] });
      return hasRecord(escrow, data, block);
    },
  };
}

function read<Value>(schema: z.ZodType<Value>, result: unknown): Value {
  const parsed = schema.safeParse(result);
  if (!parsed.success) throw new NodeFailure('refused', 'gave an answer that cannot be read');
  return parsed.data;
}

const RATE_LIMIT = /rate.?limit|too many requests|request limit|per (sec|min)|\d\s*\/\s*(sec|min)/i;

/** Every provider has its own codes, and some use one code for a rate limit and for a range that is too wide. */
function refusalOf(code: unknown, words: unknown, status = 200): NodeFailure {
  if (status === 429 || code === 429 || RATE_LIMIT.test(String(words))) {
    return new NodeFailure('limited', 'is limiting the rate of calls');
  }
  if (status >= 500) return new NodeFailure('busy', `answered HTTP ${status}`);
  if (/pruned/i.test(String(words))) return new NodeFailure('lacking', 'has pruned a block that is needed');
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
