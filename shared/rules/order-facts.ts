import type { Address, Chain } from './ids.ts';

export interface Quote {
  solverId: string;
  issuedAt: number;
  expiresAt: number;
  inputAmount: string;
  quoteId?: string;
  exclusiveFor?: Address;
}

export interface Opening {
  at: number;
  originChain: Chain;
  fillDeadline: number;
  outputs: readonly { chain: Chain; hasCall?: true }[];
  /** Both or neither. */
  exclusiveFor?: Address;
  exclusiveUntil?: number;
  inputAmount?: string;
  quote?: Quote;
  txHash?: string;
}

export interface Fill {
  at: number;
  filler: Address;
  outputIndex: number;
  txHash?: string;
}

export interface Refund {
  at: number;
  txHash?: string;
}

export type OrderEvent = { orderId: string } & (
  | ({ type: 'order.opened' } & Opening)
  | ({ type: 'output.filled' } & Fill)
  | ({ type: 'order.refunded' } & Refund)
);
