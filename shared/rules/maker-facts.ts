export interface Offer {
  at: number;
  solverId: string;
  messageHash?: string;
}

export interface Submission {
  at: number;
  messageHash?: string;
  /** The venue said so, or what the maker returned was no transaction. */
  tampered?: true;
}

export interface StreamFact {
  type: 'stream.connected' | 'stream.heartbeat' | 'stream.disconnected';
  at: number;
  leaseSeconds?: number;
}

export type SwapEvent = { swapId: string } & (
  | ({ type: 'swap.offered' } & Offer)
  | ({ type: 'swap.submitted' } & Submission)
  | { type: 'swap.confirmed' | 'swap.expired' | 'swap.failed'; at: number; detail?: string }
);

export type StreamEvent = { solverId: string; streamId: string } & StreamFact;
