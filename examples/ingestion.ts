import { randomUUID } from 'node:crypto';
import type { VenueClient } from 'fillwatch/client';

/** The venue's own transport to a maker, such as a gRPC swap stream. */
export interface SwapStream {
  /** Sends the maker a transaction in base64, and gives whatever it sends back. */
  sign(transaction: string): Promise<unknown>;
}

export interface Venue {
  fillwatch: VenueClient;
  /** Sends a transaction to Solana, and gives its signature. It rejects if the transaction fails there. */
  land(transaction: string): Promise<string | undefined>;
  /** How long to wait for a reply. Default: the maker's own `breaker.swapTimeoutSeconds`. */
  lastLookMs?: number;
}

/** Call it when a maker opens a swap stream. */
export function connectMaker({ fillwatch, land, lastLookMs }: Venue, solverId: string, stream: SwapStream) {
  const { gate, reporter } = fillwatch;
  const now = () => new Date(gate.now());

  // 1. Connect. The lease is kept alive until `disconnect`, or until this process dies.
  const lease = fillwatch.lease({ solverId });

  // 2. Gate each quote, with no call to Fillwatch.
  function quote() {
    const { quotesAccepted, statusMessage } = gate.maker(solverId);
    return quotesAccepted
      ? { updateType: 'UPDATE_TYPE_UPDATED' }
      : { updateType: 'UPDATE_TYPE_REJECTED', statusMessage };
  }

  async function swap(transaction: string) {
    const { receivesSwaps, swapHttpStatus, status } = gate.maker(solverId);
    if (!receivesSwaps) return { httpStatus: swapHttpStatus, result: status };

    // 3. Offer. The client remembers it for the last look, and names the lease's stream in it.
    const swapId = randomUUID();
    void reporter.report({ type: 'swap.offered', swapId, solverId, at: now(), transaction });
    const settings = gate.lastLookSettings(solverId);
    const waitMs = lastLookMs ?? (settings?.swapTimeoutSeconds ?? 10) * 1000;
    const reply = await replyWithin(waitMs, stream.sign(transaction));
    if (!reply) {
      // Until a poll has succeeded the maker's own time-out is unknown, so giving up is not the maker's fault.
      void reporter.report({ type: settings ? 'swap.expired' : 'swap.withdrawn', swapId, at: now() });
      return { httpStatus: 504, swapId, result: 'no_response' };
    }

    // 4. Submit, again with no call to Fillwatch. Anything but `accepted` keeps the transaction off the chain.
    const verdict = await fillwatch.lastLook({ swapId, at: now(), transaction: reply.transaction });
    if (verdict !== 'accepted') return { httpStatus: 502, swapId, result: verdict };

    // 5. Confirm. A failure on chain never counts against the maker.
    try {
      const txHash = await land(reply.transaction as string);
      void reporter.report({ type: 'swap.confirmed', swapId, at: now(), txHash });
      return { httpStatus: 200, swapId, result: 'confirmed' };
    } catch (error) {
      void reporter.report({ type: 'swap.failed', swapId, at: now(), detail: String(error) });
      return { httpStatus: 502, swapId, result: 'failed_on_chain' };
    }
  }

  return { quote, swap, disconnect: lease.end };
}

/** A stream that breaks has given no answer. */
function replyWithin(ms: number, reply: Promise<unknown>): Promise<{ transaction: unknown } | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, undefined);
    reply
      .then((transaction) => resolve({ transaction }))
      .catch(() => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}
