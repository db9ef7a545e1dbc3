import { numberToHex, ResponseBodyTooLargeError, RpcRequestError, TimeoutError } from 'viem';
import { getHttpRpcClient } from 'viem/utils';
import * as z from 'zod';
import type { Address } from '../rules/ids.ts';
import { SECOND } from '../rules/time.ts';
import { type Block, type ChainNode, NodeFailure } from './chain-node.ts';
import { hash, hex, quantity, type RawLog, rawLog, settlerLogOf, TOPICS } from './settler-logs.ts';

/** A block cannot be split, and anyone can fill one with the settler's logs: 5 MB of them, in hex, would reach viem's limit. */
const LARGEST_ANSWER = 64 * 2 ** 20;

const header = z.object({ number: quantity, hash, timestamp: quantity }).nullable();
type Call = [method: string, ...params: unknown[]];
type Request = { id?: number; method: string; params: unknown[] };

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
  const client = getHttpRpcClient(url, { timeout, maxResponseBodySize: LARGEST_ANSWER, fetchOptions: { signal } });

  function send<Body extends Request | Request[]>(body: Body) {
    // viem's error has no status if the body is not the JSON that its type says.
    let status: number | undefined;
    const onResponse = (response: Response) => {
      if (!response.ok) status = response.status;
    };
    return client.request({ body, onResponse }).catch((error) => Promise.reject(failureOf(error, status)));
  }

  const ask = async ([method, ...params]: Call) => resultOf(await send({ method, params }));

  async function askTogether(...calls: Call[]): Promise<unknown[]> {
    const body = calls.map(([method, ...params], index) => ({ id: index + 1, method, params }));
    const answers = await send(body);
    return body.map(({ id }) => resultOf(answers.find((answer) => Number(answer?.id) === id)));
  }

  let takesBatches: boolean | undefined;
  let lastHeader: Block | undefined;
  const block = async (number: number | 'latest') => blockOf(await ask(blockCall(number)), number);

  /**
   * A node that is behind may answer with the logs that it has. A load balancer sends a batch to one node, so the header
   * shows that this one was not. An endpoint that takes no batch is asked for one after the other.
   */
  async function withHeader(number: number, call: Call): Promise<[Block, unknown]> {
    if (takesBatches === false) {
      // Kept, so that under a rate limit a second try repeats only the call that failed.
      if (lastHeader?.number !== number) lastHeader = await block(number);
      return [lastHeader, await ask(call)];
    }
    const answers = await askTogether(blockCall(number), call).catch(async (failure: NodeFailure) => {
      if (failure.kind === 'slow') throw failure;
      // An error's words do not say whether the range or the batch was refused. A batch that asks for little does.
      takesBatches ??= await askTogether(['eth_chainId'], ['eth_chainId']).then(Boolean, () => false);
      if (takesBatches) throw failure;
    });
    if (!answers) return withHeader(number, call);
    takesBatches = true;
    return [blockOf(answers[0], number), answers[1]];
  }

  return {
    chainId: async () => BigInt(read(quantity, await ask(['eth_chainId']))),
    hasCode: async (address) => read(hex, await ask(['eth_getCode', address, 'latest'])) !== '0x',
    block,
    async logs(settlers, from, to) {
      const filter = { address: settlers, topics: [TOPICS], fromBlock: numberToHex(from), toBlock: numberToHex(to) };
      const [last, logs] = await withHeader(to, ['eth_getLogs', filter]);
      const isWanted = ({ removed, address, topics: [topic] }: RawLog) =>
        !removed && settlers.includes(address.toLowerCase() as Address) && TOPICS.includes(topic);
      return { last, logs: read(z.array(rawLog), logs).filter(isWanted).map(settlerLogOf) };
    },
  } satisfies ChainNode;
}

function resultOf(answer: { result?: unknown; error?: { code: unknown; message: unknown } } | undefined): unknown {
  if (answer?.error) throw refusalOf(answer.error.code, answer.error.message);
  return answer?.result;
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

/** Every provider has its own codes, and some use one code for a rate limit and for a range that is too wide. */
function refusalOf(code: unknown, words: unknown, status?: number): NodeFailure {
  if (status === 429 || code === 429 || /rate.?limit|too many requests|per second/i.test(String(words))) {
    return new NodeFailure('limited', 'is limiting the rate of calls');
  }
  return new NodeFailure('refused', `refused a call${Number.isInteger(code) ? `, with the error code ${code}` : ''}`);
}

/** viem's errors spell out the URL, credentials and all, so none is kept as the cause. */
function failureOf(error: unknown, status: number | undefined): NodeFailure {
  if (error instanceof TimeoutError) return new NodeFailure('slow', 'did not answer in time');
  if (error instanceof ResponseBodyTooLargeError) return new NodeFailure('refused', 'gave too large an answer');
  if (error instanceof RpcRequestError) return refusalOf(error.code, error.details, status);
  if (status === undefined) return new NodeFailure('busy', 'cannot be reached, or does not speak JSON-RPC');
  if (status === 429) return refusalOf(undefined, undefined, status);
  return new NodeFailure(status >= 500 ? 'busy' : 'refused', `answered HTTP ${status}`);
}
