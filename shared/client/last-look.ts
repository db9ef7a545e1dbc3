import type { SwapAnswer } from '../contract/maker-answers.ts';
import { judgeSwap, type SwapReason } from '../rules/makers/swap.ts';
import type { FillwatchEvent } from './events.ts';
import type { Gate } from './gate.ts';
import type { Receipt } from './receipts.ts';
import type { VenueReporter } from './venue-reporter.ts';

export type Reply = Pick<Extract<FillwatchEvent, { type: 'swap.submitted' }>, 'swapId' | 'at'> & {
  /** Whatever the maker returned. */
  transaction: unknown;
};

/** Only `accepted` means that the transaction is the offered one, signed by the maker, and in time. */
export type LastLook = 'accepted' | 'late' | 'tampered' | 'not_signed' | 'unknown';

const VERDICTS: Record<SwapReason, LastLook> & Partial<Record<string, LastLook>> = {
  accepted: 'accepted',
  late_response: 'late',
  tampered: 'tampered',
  not_signed: 'not_signed',
  confirmed: 'unknown',
  withdrawn: 'unknown',
  failed_on_chain: 'unknown',
  no_response: 'unknown',
  venue_lost: 'unknown',
  waiting: 'unknown',
  excused: 'unknown',
};

interface Client {
  gate: Gate;
  swap(swapId: string): Promise<SwapAnswer>;
}

/** Reports a maker's reply, and judges it here if this client made the offer. Otherwise it waits up to `timeoutMs` for Fillwatch. */
export async function lastLook(
  client: Client,
  reporter: VenueReporter,
  reply: Reply,
  timeoutMs: number,
): Promise<LastLook> {
  // To the server an absent transaction means that the venue has compared it. Here it is what the maker sent.
  const { swapId, at, transaction } = reply;
  const { receipt, swap } = reporter.follow({ type: 'swap.submitted', swapId, at, transaction: transaction ?? '' });
  if (swap === 'conflict') return 'unknown';
  const own = swap ? VERDICTS[judgeSwap(swap).reason] : 'unknown';
  if (swap && (!swap.guessed || client.gate.failing)) return own;

  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, own);
    receipt
      .then((result) =>
        result.status === 'dropped' || result.status === 'set_aside'
          ? own
          : verdictOf(result, () => client.swap(String(swapId))),
      )
      .then(resolve, () => resolve(own))
      .finally(() => clearTimeout(timer));
  });
}

async function verdictOf({ status, reason }: Receipt, read: () => Promise<SwapAnswer>): Promise<LastLook> {
  // A conflict carries the verdict on an earlier reply, and says nothing of these bytes.
  if ((status !== 'recorded' && status !== 'duplicate') || !reason) return 'unknown';
  if (reason !== 'excused') return VERDICTS[reason] ?? 'unknown';
  // An excuse hides which fault it was.
  const { submitted, deadline } = await read();
  return submitted && submitted.at > deadline ? 'late' : 'not_signed';
}
