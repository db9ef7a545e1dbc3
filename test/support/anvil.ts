import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import solc from 'solc';
import { createTestClient, http, publicActions, walletActions } from 'viem';
import { foundry } from 'viem/chains';

/** A real node on loopback, with the chain id 31337. Call `stop` when done. */
export async function startAnvil(...options) {
  // The package's own launcher would leave the node running when it is killed.
  const build = `@foundry-rs/anvil-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const binary = createRequire(import.meta.url).resolve(
    `${build}/bin/anvil${process.platform === 'win32' ? '.exe' : ''}`,
  );
  const anvil = spawn(binary, ['--host', '127.0.0.1', '--port', '0', ...options], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = createInterface(anvil.stdout);
  const url = await Promise.race([
    new Promise((resolve) =>
      lines.on('line', (line) => line.startsWith('Listening on ') && resolve(`http://${line.slice(13)}`)),
    ),
    once(anvil, 'exit').then(() => Promise.reject(new Error('anvil did not start'))),
  ]);
  const node = createTestClient({
    mode: 'anvil',
    chain: foundry,
    transport: http(url),
    pollingInterval: 50,
    cacheTime: 0,
  })
    .extend(publicActions)
    .extend(walletActions);
  const [account] = await node.getAddresses();

  /** Compiles and deploys a source's one contract. */
  async function deploy(source, args = []) {
    const input = {
      language: 'Solidity',
      sources: { 'source.sol': { content: source } },
      settings: { evmVersion: 'shanghai', outputSelection: { '*': { '*': ['abi', 'evm.bytecode'] } } },
    };
    const [{ abi, evm }] = Object.values(JSON.parse(solc.compile(JSON.stringify(input))).contracts['source.sol']);
    const hash = await node.deployContract({ account, abi, bytecode: `0x${evm.bytecode.object}`, args });
    const { contractAddress: address } = await node.waitForTransactionReceipt({ hash });
    async function send(functionName, ...args) {
      const hash = await node.writeContract({ account, address, abi, functionName, args });
      await node.waitForTransactionReceipt({ hash });
      return hash;
    }
    return { address, send };
  }
  return { url, node, deploy, stop: () => anvil.kill() };
}

/** Emits and records what the Open Intents settlers do, and moves no tokens. */
export const SETTLER = `
  pragma solidity ^0.8.0;
  contract Settler {
    struct Output {
      bytes32 oracle; bytes32 settler; uint256 chainId; bytes32 token;
      uint256 amount; bytes32 recipient; bytes callbackData; bytes context;
    }
    event OutputFilled(bytes32 indexed orderId, bytes32 solver, uint32 timestamp, Output output, uint256 finalAmount);
    struct Order {
      address user; uint256 nonce; uint256 originChainId; uint32 expires; uint32 fillDeadline;
      address inputOracle; uint256[2][] inputs; Output[] outputs;
    }
    event Open(bytes32 indexed orderId, Order order);
    event Open(bytes32 indexed orderId, bytes order);
    event Refunded(bytes32 indexed orderId);

    mapping(bytes32 => mapping(bytes32 => bytes32)) public getFillRecord;

    function open(bytes32 orderId) external { Order memory order; emit Open(orderId, order); }
    function openMultichain(bytes32 orderId) external { emit Open(orderId, msg.data); }
    function hashOf(Output memory o) internal pure returns (bytes32) {
      bytes memory words = abi.encodePacked(o.oracle, o.settler, o.chainId, o.token, o.amount, o.recipient);
      return keccak256(abi.encodePacked(words, uint16(o.callbackData.length), o.callbackData, uint16(o.context.length), o.context));
    }
    function fill(bytes32 orderId, Output calldata output, bytes32 solver) external {
      getFillRecord[orderId][hashOf(output)] = keccak256(abi.encodePacked(solver, uint32(block.timestamp)));
      emit OutputFilled(orderId, solver, uint32(block.timestamp), output, output.amount);
    }
    function refund(bytes32 orderId) external { emit Refunded(orderId); }
  }`;

/** A token that has blocked one recipient, and refuses it by the statement given. */
export const tokenThat = (refuses, { returnsNothing = false } = {}) => `
  pragma solidity ^0.8.0;
  contract Token {
    address blocked;
    constructor(address recipient) { blocked = recipient; }
    function transfer(address to, uint256) external view ${returnsNothing ? '' : 'returns (bool)'} {
      if (msg.sender == address(0) || to == blocked) { ${refuses} }
      ${returnsNothing ? '' : 'return true;'}
    }
  }`;
