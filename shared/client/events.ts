import type * as z from 'zod';
import type { eventsAnswer } from '../contract/answers.ts';
import { detail } from '../contract/event-fields.ts';
import { type EventInput, event as eventSchema } from '../contract/events.ts';
import { parse } from '../contract/parse.ts';
import { MOST_CHARACTERS } from '../contract/solana.ts';
import type { Event } from '../rules/facts.ts';
import { FillwatchError, refusing } from './error.ts';
import { type Loose, toJson } from './wire.ts';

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
  /** As the server will read it, less what a reply's transaction says. */
  read: Event;
}

/** Checks an event by the server's own schema, and copies it for sending. */
export function encodeEvent(input: FillwatchEvent): Encoded {
  const json = jsonOf(input);
  const event = JSON.parse(json);
  const read = refusing(() => parse(eventSchema, event, 'event'));
  let bytes = Buffer.byteLength(json);
  if (input.type === 'swap.submitted') {
    // No reply is malformed, and the schema would check its signatures, which is slow. So it is added last.
    event.transaction = replyText(input.transaction);
    bytes += Buffer.byteLength(JSON.stringify({ transaction: event.transaction }));
  }
  if (bytes > MOST_BYTES) throw new FillwatchError('event: must be at most 1 MB', { status: 413 });
  return { event, bytes, read };
}

function jsonOf(event: FillwatchEvent): string {
  try {
    return toJson(withinLimits(event) ?? null);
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
      return { ...event, transaction: undefined };
    case 'swap.failed':
    case 'swap.withdrawn':
    case 'order.withdrawn':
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
