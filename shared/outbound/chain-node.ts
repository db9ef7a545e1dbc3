import type { Address } from '../rules/ids.ts';

export interface Block {
  number: number;
  hash: string;
  at: number;
}

export type BlockTag = number | 'latest';

export type SettlerLog = { block: number; orderId: string; txHash: string } & (
  | { type: 'output.filled'; at: number; filler: Address; outputHash: string }
  // Some nodes do not date their logs.
  | { type: 'order.deposited'; at: number | undefined; escrow: Address }
  | { type: 'order.refunded'; at: number | undefined }
);

export interface LogFilter {
  settlers: readonly Address[];
  /** Absent: every order's. */
  orderIds?: readonly string[];
}

/** What a reader asks of an EVM node. A call that fails rejects with a NodeFailure. */
export interface ChainNode {
  chainId(): Promise<bigint>;
  hasCode(address: Address, block: BlockTag): Promise<boolean>;
  block(number: BlockTag): Promise<Block>;
  /** The logs of these blocks, both included. A node may leave some out, and give no error. */
  logs(filter: LogFilter, from: number, to: number): Promise<SettlerLog[]>;
  /** Whether an output settler has a record of the output's fill, as of that block. */
  isFilled(settler: Address, orderId: string, settlerHash: string, block: BlockTag): Promise<boolean>;
  /** Whether a token would take a transfer of nothing from one address to another, as of that block. */
  canTransfer(token: Address, from: Address, to: Address, block: BlockTag): Promise<boolean>;
}

export type Connect = (url: string, timeout?: number) => ChainNode;

/** Its message is safe to show: it holds nothing of the URL or of the node's own words. */
export class NodeFailure extends Error {
  /**
   * After `busy`, or `limited` by a rate limit, the same call may work in a moment. With `lacking`, the node has pruned
   * the block or does not have it yet. With `reverted`, the node did its part and a contract refused the call.
   */
  readonly kind: 'busy' | 'limited' | 'lacking' | 'slow' | 'refused' | 'reverted';

  constructor(kind: NodeFailure['kind'], what: string) {
    super(`The RPC endpoint ${what}`);
    this.kind = kind;
  }
}
