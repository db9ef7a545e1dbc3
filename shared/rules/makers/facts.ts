export interface Offer {
  at: number;
  solverId: string;
  streamId?: string;
  messageHash?: string;
  /** Its transaction is of a version that cannot be read, so the reply is not examined. */
  laterVersion?: true;
}

export interface Submission {
  at: number;
  messageHash?: string;
  /** The signers, counting from 0, whose signature is absent or wrong. */
  missingSigners?: readonly number[];
  /** What the maker returned could not be read as a transaction. */
  unreadable?: true;
  /** The venue's own verdicts. */
  tampered?: true;
  unsigned?: true;
}

export interface Ending {
  at: number;
  detail?: string;
  txHash?: string;
}

export interface StreamFact {
  type: 'stream.connected' | 'stream.heartbeat' | 'stream.disconnected';
  at: number;
  leaseSeconds?: number;
}

export type SwapEvent = { swapId: string } & (
  | ({ type: 'swap.offered' } & Offer)
  | ({ type: 'swap.submitted' } & Submission)
  | ({ type: 'swap.confirmed' | 'swap.expired' | 'swap.failed' | 'swap.withdrawn' } & Ending)
);

export type StreamEvent = { solverId: string; streamId: string } & StreamFact;
