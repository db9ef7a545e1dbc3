import type { Address } from '../rules/ids.ts';

export interface Block {
  number: number;
  hash: string;
  at: number;
}

export type SettlerLog = { block: number; orderId: string; txHash: string } & (
  | { type: 'output.filled'; at: number; filler: Address; outputHash: string }
  // Some nodes do not date their logs.
  | { type: 'order.refunded'; at: number | undefined }
);

/** What a reader asks of an EVM node. A call that fails rejects with a NodeFailure. */
export interface ChainNode {
  chainId(): Promise<bigint>;
  hasCode(address: Address): Promise<boolean>;
  block(number: number | 'latest'): Promise<Block>;
  /** The logs of these blocks, both included, and the last block as the node that gave the logs has it. */
  logs(settlers: readonly Address[], from: number, to: number): Promise<{ logs: SettlerLog[]; last: Block }>;
}

export type Connect = (url: string, timeout?: number) => ChainNode;

/** Its message is safe to show: it holds nothing of the URL or of the node's own words. */
export class NodeFailure extends Error {
  /** `busy` and `limited`, by rate: the same call may work in a moment. `behind`: it lacks the block. `slow`: it timed out. */
  readonly kind: 'busy' | 'limited' | 'behind' | 'slow' | 'refused';

  constructor(kind: NodeFailure['kind'], what: string) {
    super(`The RPC endpoint ${what}`);
    this.kind = kind;
  }
}
