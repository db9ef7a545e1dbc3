import * as z from 'zod';
import type { Offer, Submission } from '../rules/makers/facts.ts';
import { DAY, SECOND } from '../rules/time.ts';
import { detail, isTrue, txHash, whole } from './event-fields.ts';
import { optional, scalar, Unreadable } from './parse.ts';
import { id, solverId } from './scalars.ts';
import { LaterVersion, messageHash, missingSigners, readTransaction } from './solana.ts';
import { time } from './time.ts';

const stream = { solverId, streamId: id, at: time };
const swap = { swapId: id, at: time };

function examineOffer(transaction: unknown): Pick<Offer, 'messageHash' | 'laterVersion'> {
  try {
    return { messageHash: messageHash(readTransaction(transaction)) };
  } catch (error) {
    if (!(error instanceof LaterVersion)) throw error;
    return { laterVersion: true };
  }
}

/**
 * Whatever a maker sent back is a verdict on that maker, and never fails the venue's request. A reply may be reported
 * before its offer, so every signature is checked, unless the caller knows which is the maker's.
 */
export function examineReply(transaction: unknown, makerSigner?: number | false): Omit<Submission, 'at'> {
  if (transaction == null) return {};
  try {
    const read = readTransaction(transaction);
    return { messageHash: messageHash(read), missingSigners: missingSigners(read, makerSigner) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { unreadable: true };
  }
}

const swapOffered = z
  .object({
    type: z.literal('swap.offered'),
    ...swap,
    solverId,
    streamId: optional(id),
    transaction: optional(scalar('a Solana transaction in base64', examineOffer)),
  })
  .transform(({ transaction, ...event }) => Object.assign(event, transaction));

const swapSubmitted = z
  .object({
    type: z.literal('swap.submitted'),
    ...swap,
    transaction: z.unknown().optional().describe('what the maker returned: a Solana transaction in base64'),
    tampered: isTrue.describe('for a venue that compares the message by itself'),
    unsigned: isTrue.describe("for a venue that checks the maker's signature by itself"),
  })
  .transform(({ transaction, ...event }) => Object.assign(event, examineReply(transaction)));

export const makerEvents = [
  z.object({ type: z.literal('stream.connected'), ...stream, leaseSeconds: optional(whole(1, (7 * DAY) / SECOND)) }),
  z.object({ type: z.literal('stream.heartbeat'), ...stream }),
  z.object({ type: z.literal('stream.disconnected'), ...stream }),
  swapOffered,
  swapSubmitted,
  z.object({ type: z.literal('swap.confirmed'), ...swap, txHash }),
  z.object({ type: z.literal('swap.expired'), ...swap }),
  z.object({ type: z.literal('swap.failed'), ...swap, detail: optional(detail) }),
  z.object({ type: z.literal('swap.withdrawn'), ...swap, detail: optional(detail) }),
] as const;
