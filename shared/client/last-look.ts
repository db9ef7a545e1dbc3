import type { FillwatchEvent } from './events.ts';
import type { Receipt, Reporter } from './reporter.ts';

export type Reply = Pick<Extract<FillwatchEvent, { type: 'swap.submitted' }>, 'swapId' | 'at'> & {
  /** Whatever the maker returned. */
  transaction: unknown;
};

/** Only `accepted` means that the transaction is the offered one, and in time. */
export type LastLook = 'accepted' | 'late' | 'tampered' | 'unknown';

/** Reports a maker's reply. With no verdict in time the answer is `unknown`, and the event stays queued. */
export function lastLook(reporter: Reporter, { swapId, at, transaction }: Reply, timeoutMs: number): Promise<LastLook> {
  // To the server an absent transaction means that the venue has compared it. Here it is what the maker sent.
  const receipt = reporter.report({ type: 'swap.submitted', swapId, at, transaction: transaction ?? '' });
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, 'unknown');
    receipt.then((result) => {
      clearTimeout(timer);
      resolve(verdictOf(result));
    });
  });
}

function verdictOf({ status, reason }: Receipt): LastLook {
  // A conflict carries the verdict on an earlier reply, and says nothing of these bytes.
  if (status !== 'recorded' && status !== 'duplicate') return 'unknown';
  if (reason === 'late_response' || reason === 'excused') return 'late';
  return reason === 'accepted' || reason === 'tampered' ? reason : 'unknown';
}
