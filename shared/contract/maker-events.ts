import * as z from 'zod';
import { DAY, SECOND } from '../rules/time.ts';
import { detail, isTrue, whole } from './event-fields.ts';
import { optional, scalar, Unreadable } from './parse.ts';
import { id, solverId } from './scalars.ts';
import { messageHash } from './solana.ts';
import { time } from './time.ts';

const stream = { solverId, streamId: id, at: time };
const swap = { swapId: id, at: time };

const swapOffered = z
  .object({
    type: z.literal('swap.offered'),
    ...swap,
    solverId,
    transaction: optional(scalar('a Solana transaction in base64', messageHash)),
  })
  .transform(({ transaction, ...event }) => ({ messageHash: transaction, ...event }));

/** Whatever a maker sent back is a verdict on that maker, and never fails the venue's request. */
const swapSubmitted = z
  .object({
    type: z.literal('swap.submitted'),
    ...swap,
    transaction: z.unknown().optional().describe('what the maker returned: a Solana transaction in base64'),
    tampered: isTrue,
  })
  .transform(({ transaction, ...event }) => {
    if (transaction == null) return event;
    try {
      return { ...event, messageHash: messageHash(transaction) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { ...event, tampered: true as const };
    }
  });

export const makerEvents = [
  z.object({ type: z.literal('stream.connected'), ...stream, leaseSeconds: optional(whole(1, (7 * DAY) / SECOND)) }),
  z.object({ type: z.literal('stream.heartbeat'), ...stream }),
  z.object({ type: z.literal('stream.disconnected'), ...stream }),
  swapOffered,
  swapSubmitted,
  z.object({ type: z.literal('swap.confirmed'), ...swap }),
  z.object({ type: z.literal('swap.expired'), ...swap }),
  z.object({ type: z.literal('swap.failed'), ...swap, detail: optional(detail) }),
] as const;
