import type { Address, Chain, Segment } from '../ids.ts';

export interface QuotedOutput {
  chain: Chain;
  token: string;
  amount: string;
}

export interface Quote {
  solverId: string;
  issuedAt: number;
  expiresAt: number;
  inputAmount: string;
  quoteId?: string;
  exclusiveFor?: Address;
  outputs?: readonly QuotedOutput[];
}

export interface Output {
  chain: Chain;
  hasCall?: true;
  token?: string;
  amount?: string;
  recipient?: Address;
  /** The contract that emits its fill. */
  settler?: Address;
  /** What a fill may name it by. */
  hash?: string;
  /** Its key in the settler's record of fills. */
  settlerHash?: string;
}

export interface Opening {
  at: number;
  originChain: Chain;
  fillDeadline: number;
  outputs: readonly Output[];
  segment?: Segment;
  /** Both or neither. */
  exclusiveFor?: Address;
  exclusiveUntil?: number;
  inputAmount?: string;
  /** The escrow on the origin chain that the user deposits the inputs with. */
  inputSettler?: Address;
  /** The further chains on which that escrow takes inputs of the order. */
  otherOrigins?: readonly Chain[];
  quote?: Quote;
  txHash?: string;
}

/** It is of the output at `outputIndex` or, without one, of every output with `outputHash`. */
export interface Fill {
  at: number;
  filler: Address;
  outputIndex?: number;
  outputHash?: string;
  txHash?: string;
}

/** An escrow has taken the order's inputs on this chain. Only a reader reports it. */
export interface Deposit {
  at: number;
  chain: Chain;
  escrow: Address;
  txHash?: string;
}

export interface Refund {
  at: number;
  txHash?: string;
}

export interface Withdrawal {
  at: number;
  detail?: string;
}

export type OpenedEvent = Opening & {
  type: 'order.opened';
  orderId: string;
  /** For imported history: whether the venue was known to report this solver's quotes by then. */
  quoteRequired?: boolean;
};

export type FilledEvent = Fill & {
  type: 'output.filled';
  orderId: string;
  /** A reader found it on the chain, where anyone can have a settler emit a log that names any order. */
  fromLog?: true;
};

export type OrderEvent =
  | OpenedEvent
  | FilledEvent
  | ({ type: 'order.deposited'; orderId: string } & Deposit)
  | ({ type: 'order.refunded'; orderId: string } & Refund)
  | ({ type: 'order.withdrawn'; orderId: string } & Withdrawal);
