import { decodeEventLog, type Hex, parseAbi, toEventSelector } from 'viem';
import * as z from 'zod';
import { readAddress } from '../contract/address.ts';
import { outputHash } from '../contract/output-hash.ts';
import { SECOND } from '../rules/time.ts';
import { NodeFailure, type SettlerLog } from './chain-node.ts';

// The Open Intents settlers' logs, from a node's hex to facts.

export const SETTLER_EVENTS = parseAbi([
  'struct MandateOutput { bytes32 oracle; bytes32 settler; uint256 chainId; bytes32 token; uint256 amount; bytes32 recipient; bytes callbackData; bytes context; }',
  'event OutputFilled(bytes32 indexed orderId, bytes32 solver, uint32 timestamp, MandateOutput output, uint256 finalAmount)',
  'event Refunded(bytes32 indexed orderId)',
]);

/** Only a deposit's order id and time matter, so its order is not decoded. Each kind of escrow gives that in its own way. */
const DEPOSIT_TOPICS = [
  'Open(bytes32,(address,uint256,uint256,uint32,uint32,address,uint256[2][],(bytes32,bytes32,uint256,bytes32,uint256,bytes32,bytes,bytes)[]))',
  'Open(bytes32,bytes)',
].map((event) => toEventSelector(event));

export const TOPICS = [...SETTLER_EVENTS.map((event) => toEventSelector(event)), ...DEPOSIT_TOPICS];
export const hex = z.custom<Hex>((value) => typeof value === 'string' && /^0x[0-9a-f]*$/i.test(value));
/** Some nodes give a plain number where the standard has hex. */
export const quantity = z.union([hex.transform(Number), z.number()]).pipe(z.int());
export const hash = z.string().regex(/^0x[0-9a-f]{64}$/i);
export const rawLog = z.object({
  address: hex,
  topics: z.tuple([hex], hex),
  data: hex,
  blockNumber: quantity,
  blockTimestamp: quantity.nullish(),
  transactionHash: hash,
  removed: z.boolean().nullish(),
});
export type RawLog = z.output<typeof rawLog>;

export function settlerLogOf(log: RawLog): SettlerLog {
  const [topic, orderId] = log.topics;
  if (!orderId) throw foreign(log);
  const common = { block: log.blockNumber, orderId: orderId.toLowerCase(), txHash: log.transactionHash };
  const at = log.blockTimestamp ? log.blockTimestamp * SECOND : undefined;
  if (DEPOSIT_TOPICS.includes(topic))
    return { type: 'order.deposited', ...common, at, escrow: readAddress(log.address) };
  const event = decoded(log);
  switch (event.eventName) {
    case 'OutputFilled': {
      const { solver, timestamp, output } = event.args;
      const fill = { at: timestamp * SECOND, filler: readAddress(solver) };
      return { type: 'output.filled', ...common, ...fill, outputHash: outputHash(output) };
    }
    case 'Refunded':
      return { type: 'order.refunded', ...common, at };
  }
}

const foreign = ({ blockNumber }: RawLog) =>
  new NodeFailure('refused', `gave a log of block ${blockNumber} that is no Open Intents settler's`);

function decoded(log: RawLog) {
  try {
    return decodeEventLog({ abi: SETTLER_EVENTS, topics: log.topics, data: log.data });
  } catch {
    throw foreign(log);
  }
}
