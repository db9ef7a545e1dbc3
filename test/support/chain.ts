import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import {
  decodeFunctionData,
  encodeAbiParameters,
  encodePacked,
  keccak256,
  numberToHex,
  pad,
  parseAbi,
  size,
  toEventSelector,
} from 'viem';
import { SETTLER_EVENTS } from '../../shared/outbound/settler-logs.ts';
import { randomHex } from './events.ts';

const FILL_DATA = SETTLER_EVENTS[0].inputs.slice(1);
const [FILLED, REFUNDED] = SETTLER_EVENTS.map((event) => toEventSelector(event));
const CALLS = parseAbi(['function getFillRecord(bytes32, bytes32)', 'function transfer(address, uint256)']);
/** The topics of `Open`, as the real escrows emit them. */
export const OPEN = {
  standard: '0x9ff74bd56d00785b881ef9fa3f03d7b598686a39a9bcff89a6008db588b18a7b',
  multichain: '0xf04c8c2bbc4615307a4fd1bb1348feffc61a6407b1342c86f80c0ceeffd352eb',
};
const [YES, NO] = [{ result: pad('0x01') }, { result: pad('0x00') }];
/** The ways in which a token refuses a transfer. */
export const TOKEN_REFUSALS = {
  revert: { error: { code: 3, message: 'execution reverted: Blacklistable: account is blacklisted' } },
  assert: { error: { code: -32000, message: 'invalid opcode: INVALID' } },
  false: NO,
};

export const settlerHashOf = ({ oracle, settler, chainId, token, amount, recipient, callbackData, context }) =>
  keccak256(
    encodePacked(
      ['bytes32', 'bytes32', 'uint256', 'bytes32', 'uint256', 'bytes32', 'uint16', 'bytes', 'uint16', 'bytes'],
      [
        oracle,
        settler,
        BigInt(chainId),
        token,
        BigInt(amount),
        recipient,
        size(callbackData),
        callbackData,
        size(context),
        context,
      ],
    ),
  );

/**
 * A simulated EVM node on loopback, which makes a block each `blockSeconds` of `now` (Unix seconds). Call `close` when done.
 * Set `fault` to `(call, answer, head) => …` to answer in its place, with `{result}`, `{error}`, `{status}` or a promise.
 */
export async function startChain({
  chainId = 42161,
  now,
  genesis = now() - 3 * 86_400,
  blockSeconds = 1,
  settler = randomHex(20),
}) {
  const forks = [];
  let logs = [];
  const numberAt = (at) => Math.floor((at - genesis) / blockSeconds);
  const head = () => numberAt(chain.haltedAt ?? now());
  const forkOf = (number) => forks.findLastIndex((first) => first <= number) + 1;
  const hashOf = (number) => numberToHex(forkOf(number) * 2 ** 40 + number, { size: 32 });

  const methods = {
    eth_chainId: () => numberToHex(chainId),
    eth_getCode: (address) => (chain.contracts.includes(address) ? '0x00' : '0x'),
    eth_getBlockByNumber(tag) {
      const number = tag === 'latest' ? head() : Number(tag);
      if (number > head()) return null;
      return {
        number: numberToHex(number),
        hash: hashOf(number),
        timestamp: numberToHex(genesis + number * blockSeconds),
      };
    },
    eth_getLogs: ({ address, topics: [events, orderIds], fromBlock, toBlock }) =>
      logs.filter(
        (log) =>
          address.includes(log.address) &&
          events.includes(log.topics[0]) &&
          (orderIds?.includes(log.topics[1]) ?? true) &&
          Number(log.blockNumber) >= Number(fromBlock) &&
          Number(log.blockNumber) <= Math.min(Number(toBlock), head()),
      ),
  };

  function runCall({ data }, tag) {
    const { functionName, args } = decodeFunctionData({ abi: CALLS, data });
    if (functionName === 'transfer') return TOKEN_REFUSALS[chain.blocked[args[0].toLowerCase()]] ?? YES;
    const block = tag === 'latest' ? head() : Number(tag);
    return logs.some((log) => log.record === args.join('') && Number(log.blockNumber) <= block) ? YES : NO;
  }

  async function answer(call) {
    chain.calls.push(call);
    const own = call.method === 'eth_call' ? runCall(...call.params) : { result: methods[call.method](...call.params) };
    return { jsonrpc: '2.0', id: call.id, ...((await chain.fault?.(call, own, head())) ?? own) };
  }
  const server = createServer(async (request, response) => {
    const { status = 200, ...body } = await answer(await json(request));
    response
      .writeHead(status, { 'content-type': 'application/json' })
      .end(status === 200 || body.error ? JSON.stringify(body) : `No way to ${request.url}`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function emit(topic, orderId, data, { at = now(), address = settler }, record) {
    const [blockNumber, blockTimestamp] = [numberToHex(numberAt(at)), numberToHex(at)];
    logs.push({
      address,
      topics: [topic, orderId],
      data,
      blockNumber,
      blockTimestamp,
      transactionHash: randomHex(32),
      removed: false,
      record,
    });
  }

  const chain = {
    url: `http://127.0.0.1:${server.address().port}/secret-key`,
    settler,
    /** The addresses that have code. */
    contracts: [settler],
    calls: [],
    fault: undefined,
    /** While it is set, the newest block is of that time. */
    haltedAt: undefined,
    /** The recipients whom every token refuses, each with one of the `TOKEN_REFUSALS`. */
    blocked: {},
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
      emit(FILLED, orderId, encodeAbiParameters(FILL_DATA, values), where, orderId + settlerHashOf(output));
    },
    deposit: (orderId, { topic = OPEN.standard, ...where } = {}) => emit(topic, orderId, '0x', where),
    refund: (orderId, where = {}) => emit(REFUNDED, orderId, '0x', where),
    /** Replaces the blocks from this time on with empty ones. */
    reorganise(since) {
      forks.push(numberAt(since));
      logs = logs.filter((log) => Number(log.blockTimestamp) < since);
    },
  };
  return chain;
}
