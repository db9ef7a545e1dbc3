import type * as z from 'zod';
import type { eventsAnswer } from '../contract/answers.ts';
import { detail } from '../contract/event-fields.ts';
import { type EventInput, event as eventSchema } from '../contract/events.ts';
import { parse } from '../contract/parse.ts';
import { MOST_CHARACTERS } from '../contract/solana.ts';
import { FillwatchError, refusing } from './error.ts';
import { asSent, type Loose } from './wire.ts';

/** An event of the HTTP contract. Numbers may also be bigints, times Dates, and a transaction its bytes. */
export type FillwatchEvent =
  | Loose<EventInput>
  | (Omit<Loose<Extract<EventInput, { type: 'swap.offered' }>>, 'transaction'> & { transaction: Uint8Array });

export type EventResult = z.infer<typeof eventsAnswer>['results'][number];

/** A body is 1 MB at most. The rest is for the envelope and the commas. */
export const MOST_BYTES = 1024 * 1024 - 256;

export interface Encoded {
  /** A copy, so that the caller may go on changing its own object. */
  event: unknown;
  bytes: number;
}

/** Checks an event by the server's own schema, and copies it for sending. */
export function encodeEvent(input: FillwatchEvent): Encoded {
  const event = copy(withinLimits(input));
  // No reply is malformed, and examining one is the dearest part of the schema.
  const checked = input?.type === 'swap.submitted' ? { ...(event as object), transaction: undefined } : event;
  refusing(() => parse(eventSchema, checked, 'event'));
  const bytes = Buffer.byteLength(JSON.stringify(event));
  if (bytes > MOST_BYTES) throw new FillwatchError('event: must be at most 1 MB', { status: 413 });
  return { event, bytes };
}

function copy(event: unknown): unknown {
  try {
    return asSent(event);
  } catch (error) {
    throw new FillwatchError(`event: cannot be written as JSON: ${(error as Error).message}`, { status: 400 });
  }
}

/**
 * A maker's reply and an RPC's error are other people's words, of any size or shape. Each is cut down to what the
 * server would make of it, so that neither can keep its event from being reported.
 */
function withinLimits(event: FillwatchEvent): unknown {
  switch (event?.type) {
    case 'swap.offered':
      return { ...event, transaction: base64(event.transaction) };
    case 'swap.submitted':
      return { ...event, transaction: replyText(event.transaction) };
    case 'swap.failed':
    case 'swap.withdrawn':
      return { ...event, detail: detail.safeParse(event.detail).data ?? event.detail };
    default:
      return event;
  }
}

/** What cannot be a transaction is sent as empty text, which is none either. */
export function replyText(transaction: unknown): string | undefined {
  if (transaction == null) return undefined;
  const text = base64(transaction);
  return typeof text === 'string' && text.length <= MOST_CHARACTERS ? text : '';
}

/** More bytes than a request holds are no transaction, and may be more than a string can hold. */
const base64 = (transaction: unknown) =>
  transaction instanceof Uint8Array ? Buffer.from(transaction.subarray(0, MOST_BYTES)).toString('base64') : transaction;
