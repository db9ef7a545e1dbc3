import {
  decodeEventLog,
  type Hex,
  HttpRequestError,
  numberToHex,
  parseAbi,
  ResponseBodyTooLargeError,
  RpcRequestError,
  TimeoutError,
  toEventSelector,
} from 'viem';
import { getHttpRpcClient } from 'viem/utils';
import * as z from 'zod';
import { readAddress } from '../contract/address.ts';
import { outputHash } from '../contract/output-hash.ts';
import { SECOND } from '../rules/time.ts';
import { type Block, type ChainNode, NodeFailure, type SettlerLog } from './chain-node.ts';

export const SETTLER_EVENTS = parseAbi([
  'struct MandateOutput { bytes32 oracle; bytes32 settler; uint256 chainId; bytes32 token; uint256 amount; bytes32 recipient; bytes callbackData; bytes context; }',
  'event OutputFilled(bytes32 indexed orderId, bytes32 solver, uint32 timestamp, MandateOutput output, uint256 finalAmount)',
  'event Refunded(bytes32 indexed orderId)',
]);
const TOPICS = [SETTLER_EVENTS.map((event) => toEventSelector(event))];

const hex = z.custom<Hex>((value) => typeof value === 'string' && /^0x[0-9a-f]*$/i.test(value));
const quantity = hex.transform(Number).pipe(z.int());
const hash = z.string().regex(/^0x[0-9a-f]{64}$/i);
const header = z.object({ number: quantity, hash, timestamp: quantity }).nullable();
const rawLog = z.object({
  topics: z.tuple([hex], hex),
  data: hex,
  blockNumber: quantity,
  blockTimestamp: quantity.nullish(),
  transactionHash: hash,
  removed: z.boolean().nullish(),
});

type Call = [method: string, ...params: unknown[]];

const blockCall = (number: number | 'latest'): Call => [
  'eth_getBlockByNumber',
  number === 'latest' ? number : numberToHex(number),
  false,
];

/** A node behind a JSON-RPC endpoint. */
export function rpcNode(
  url: string,
  { signal, timeout = 10 * SECOND }: { signal?: AbortSignal; timeout?: number } = {},
) {
  const client = getHttpRpcClient(url, { timeout, fetchOptions: { signal } });

  /** Even a single call goes as a batch, so that an endpoint which takes none shows it as the reader is set. */
  async function ask(...calls: Call[]): Promise<unknown[]> {
    const body = calls.map(([method, ...params], index) => ({ id: index + 1, method, params }));
    const answers = await client.request({ body }).catch((error) => Promise.reject(failureOf(error)));
    const error = answers.find((answer) => answer?.error)?.error;
    if (error) throw refusalOf(error.code, error.message);
    return body.map(({ id }) => answers.find((answer) => Number(answer?.id) === id)?.result);
  }

  return {
    chainId: async () => BigInt(read(quantity, (await ask(['eth_chainId']))[0])),
    hasCode: async (address) => read(hex, (await ask(['eth_getCode', address, 'latest']))[0]) !== '0x',
    block: async (number) => blockOf((await ask(blockCall(number)))[0], number),
    async logs(settlers, from, to) {
      // A node that is behind may answer with the logs that it has. A load balancer sends a batch to one node, so the
      // last block's header shows that this one was not.
      const filter = { address: settlers, topics: TOPICS, fromBlock: numberToHex(from), toBlock: numberToHex(to) };
      const [last, logs] = await ask(blockCall(to), ['eth_getLogs', filter]);
      const standing = read(z.array(rawLog), logs).filter((log) => !log.removed);
      return { last: blockOf(last, to), logs: standing.map(settlerLogOf) };
    },
  } satisfies ChainNode;
}

function read<Value>(schema: z.ZodType<Value>, result: unknown): Value {
  const parsed = schema.safeParse(result);
  if (!parsed.success) throw new NodeFailure('refused', 'gave an answer that cannot be read');
  return parsed.data;
}

function blockOf(result: unknown, wanted: number | 'latest'): Block {
  const block = read(header, result);
  if (!block) throw new NodeFailure('behind', `is behind: it does not have block ${wanted}`);
  return { number: block.number, hash: block.hash, at: block.timestamp * SECOND };
}

function settlerLogOf(log: z.output<typeof rawLog>): SettlerLog {
  const event = decoded(log);
  const common = { block: log.blockNumber, orderId: event.args.orderId.toLowerCase(), txHash: log.transactionHash };
  switch (event.eventName) {
    case 'OutputFilled': {
      const { solver, timestamp, output } = event.args;
      const { oracle, settler, token, recipient } = output;
      const addresses = {
        oracle: readAddress(oracle),
        settler: readAddress(settler),
        token: readAddress(token),
        recipient: readAddress(recipient),
      };
      const fill = { at: timestamp * SECOND, filler: readAddress(solver) };
      return { type: 'output.filled', ...common, ...fill, outputHash: outputHash({ ...output, ...addresses }) };
    }
    case 'Refunded':
      return { type: 'order.refunded', ...common, at: log.blockTimestamp ? log.blockTimestamp * SECOND : undefined };
  }
}

function decoded({ topics, data, blockNumber }: z.output<typeof rawLog>) {
  try {
    return decodeEventLog({ abi: SETTLER_EVENTS, topics, data });
  } catch {
    throw new NodeFailure('refused', `gave a log of block ${blockNumber} that is no Open Intents settler's`);
  }
}

/** Every provider has its own codes, and some use one code for a rate limit and for a range that is too wide. */
function refusalOf(code: unknown, words: unknown, status?: number): NodeFailure {
  if (status === 429 || code === 429 || /rate.?limit|too many requests|per second/i.test(String(words))) {
    return new NodeFailure('busy', 'is limiting the rate of calls');
  }
  if (/batch/i.test(String(words))) return new NodeFailure('refused', 'refused a batch of two calls or fewer');
  return new NodeFailure('refused', `refused a call${Number.isInteger(code) ? `, with the error code ${code}` : ''}`);
}

/** viem's errors spell out the URL, credentials and all, so none is kept as the cause. */
function failureOf(error: unknown): NodeFailure {
  if (error instanceof TimeoutError) return new NodeFailure('slow', 'did not answer in time');
  if (error instanceof ResponseBodyTooLargeError) return new NodeFailure('refused', 'gave too large an answer');
  if (error instanceof RpcRequestError) return refusalOf(error.code, error.details, error.status);
  const status = error instanceof HttpRequestError ? error.status : undefined;
  if (status === undefined) return new NodeFailure('busy', 'cannot be reached, or does not speak JSON-RPC');
  return new NodeFailure(status === 429 || status >= 500 ? 'busy' : 'refused', `answered HTTP ${status}`);
}
