import type { SwapAnswer } from '../contract/maker-answers.ts';
import { isTampered, judgeSwap, type SwapReason } from '../rules/makers/swap.ts';
import type { FillwatchEvent } from './events.ts';
import type { OwnSwap, OwnSwaps } from './own-swaps.ts';
import type { Receipt } from './receipts.ts';
import type { Reporter } from './reporter.ts';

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
  reporter: Reporter;
  swap(swapId: string): Promise<SwapAnswer>;
}

/** Reports a maker's reply, and judges it here if this client made the offer. Otherwise it waits up to `timeoutMs` for Fillwatch. */
export async function lastLook(client: Client, swaps: OwnSwaps, reply: Reply, timeoutMs: number): Promise<LastLook> {
  // A missing transaction is sent as empty text. Left out, it would tell the server that the venue had checked it.
  const { swapId, at, transaction } = reply;
  const receipt = client.reporter.report({ type: 'swap.submitted', swapId, at, transaction: transaction ?? '' });
  const swap = swaps.swapOf(receipt);
  if (swap === 'conflict') return 'unknown';
  const own = swap ? ownVerdict(swap) : 'unknown';
  if (swap?.hasSettings || own !== 'unknown') return own;

  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeoutMs, 'unknown');
    receipt
      .then((result) => verdictOf(result, () => client.swap(String(swapId))))
      .then(resolve, () => resolve('unknown'))
      .finally(() => clearTimeout(timer));
  });
}

/** Until a poll has brought the maker's settings, it gives only verdicts that would hold whatever they are. */
function ownVerdict(swap: OwnSwap): LastLook {
  const verdict = VERDICTS[judgeSwap(swap).reason];
  if (swap.hasSettings) return verdict;
  if (isTampered(swap)) return 'tampered';
  return verdict === 'accepted' && !swap.submitted?.missingSigners?.length ? verdict : 'unknown';
}

async function verdictOf({ status, reason }: Receipt, read: () => Promise<SwapAnswer>): Promise<LastLook> {
  // A conflict carries the verdict on an earlier reply, and says nothing of these bytes.
  if ((status !== 'recorded' && status !== 'duplicate') || !reason) return 'unknown';
  if (reason !== 'excused') return VERDICTS[reason] ?? 'unknown';
  // The reason `excused` does not say whether the reply was late or unsigned, so the swap's record is read.
  const { submitted, deadline } = await read();
  return submitted && submitted.at > deadline ? 'late' : 'not_signed';
}
