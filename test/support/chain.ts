import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { encodeAbiParameters, encodeEventTopics, numberToHex, pad } from 'viem';
import { SETTLER_EVENTS } from '../../shared/outbound/settler-logs.ts';
import { randomHex } from './events.ts';

const FILL_DATA = SETTLER_EVENTS[0].inputs.slice(1);

/**
 * A simulated EVM node on loopback, which makes a block each second of `now` (Unix seconds). Call `close` when done.
 * Set `fault` to `(call, answer, head) => …` to answer in its place, with `{result}`, `{error}`, `{status}` or a promise.
 */
export async function startChain({ chainId = 42161, now, genesis = now() - 3 * 86_400 }) {
  const settler = randomHex(20);
  const forks = [];
  let logs = [];
  const head = () => now() - genesis;
  const forkOf = (number) => forks.findLastIndex((first) => first <= number) + 1;
  const hashOf = (number) => numberToHex(forkOf(number) * 2 ** 40 + number, { size: 32 });

  const methods = {
    eth_chainId: () => numberToHex(chainId),
    eth_getCode: (address) => (chain.contracts.includes(address) ? '0x00' : '0x'),
    eth_getBlockByNumber(tag) {
      const number = tag === 'latest' ? head() : Number(tag);
      if (number > head()) return null;
      return { number: numberToHex(number), hash: hashOf(number), timestamp: numberToHex(genesis + number) };
    },
    eth_getLogs: ({ address, fromBlock, toBlock }) =>
      logs.filter(
        (log) =>
          address.includes(log.address) &&
          Number(log.blockNumber) >= Number(fromBlock) &&
          Number(log.blockNumber) <= Math.min(Number(toBlock), head()),
      ),
  };

  async function answer(call) {
    chain.calls.push(call);
    const own = { result: methods[call.method](...call.params) };
    return { jsonrpc: '2.0', id: call.id, ...((await chain.fault?.(call, own, head())) ?? own) };
  }
  const server = createServer(async (request, response) => {
    const body = await json(request);
    if (Array.isArray(body) && chain.batchRefusal) return response.end(JSON.stringify(chain.batchRefusal));
    const answers = await Promise.all([body].flat().map(answer));
    const status = answers.find((one) => one.status)?.status;
    response
      .writeHead(status ?? 200, { 'content-type': 'application/json' })
      .end(status ? `No way to ${request.url}` : JSON.stringify(Array.isArray(body) ? answers : answers[0]));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function emit(eventName, orderId, data, { at = now(), address = settler }) {
    const topics = encodeEventTopics({ abi: SETTLER_EVENTS, eventName, args: { orderId } });
    const [blockNumber, blockTimestamp] = [numberToHex(at - genesis), numberToHex(at)];
    logs.push({ address, topics, data, blockNumber, blockTimestamp, transactionHash: randomHex(32), removed: false });
  }

  const chain = {
    url: `http://127.0.0.1:${server.address().port}/secret-key`,
    settler,
    contracts: [settler],
    calls: [],
    fault: undefined,
    /** If set, its answer to every batch. */
    batchRefusal: undefined,
    head,
    close: () => server.close().closeAllConnections(),
    /** An output that this chain's settler can fill. */
    output: (fields = {}) => ({
      oracle: pad('0x0a'),
      settler: pad(settler),
      chainId: String(chainId),
      token: pad('0x70'),
      amount: '990',
      recipient: pad('0xcd'),
      callbackData: '0x',
      context: '0x',
      ...fields,
    }),
    fill(orderId, output, solver, where = {}) {
      const values = [pad(solver), where.at ?? now(), output, output.amount];
      emit('OutputFilled', orderId, encodeAbiParameters(FILL_DATA, values), where);
    },
    refund: (orderId, where = {}) => emit('Refunded', orderId, '0x', where),
    /** Replaces the blocks from this time on with empty ones. */
    reorganise(since) {
      forks.push(since - genesis);
      logs = logs.filter((log) => Number(log.blockTimestamp) < since);
    },
  };
  return chain;
}
