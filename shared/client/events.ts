import type * as z from 'zod';
import type { eventsAnswer } from '../contract/answers.ts';
import { detail } from '../contract/event-fields.ts';
import { type EventInput, event as eventSchema } from '../contract/events.ts';
import { parse } from '../contract/parse.ts';
import { readId } from '../contract/scalars.ts';
import { base64Of } from '../contract/solana.ts';
import { readTime } from '../contract/time.ts';
import type { Event } from '../rules/facts.ts';
import { SECOND } from '../rules/time.ts';
import { FillwatchError, invalid, refusing } from './error.ts';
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
  event: Record<string, unknown>;
  bytes: number;
  /** As the server will read it, though a reply's transaction may be left unexamined. */
  read: Event;
}

/** Checks an event by the server's own schema, and copies it for sending. */
export function encodeEvent(input: FillwatchEvent): Encoded {
  const reply = plainReply(input);
  if (reply) return reply;
  const json = jsonOf(input);
  const event = JSON.parse(json);
  const read = refusing(() => parse(eventSchema, event, 'event'));
  const bytes = Buffer.byteLength(json);
  if (bytes > MOST_BYTES) throw new FillwatchError('event: must be at most 1 MB', { code: 'too_large', status: 413 });
  return { event, bytes, read };
}

/** More than the JSON of a reply takes besides its id and its transaction. */
const REPLY_BYTES = 100;

/** The schema checks every signature, which alone is over the last look's budget. So ordinary replies go past it. */
function plainReply(input: FillwatchEvent): Encoded | undefined {
  if (input?.type !== 'swap.submitted' || input.tampered != null || input.unsigned != null) return undefined;
  const { type, swapId, at } = input;
  const time = at instanceof Date ? at.getTime() / SECOND : at;
  if (typeof swapId !== 'string' || typeof time === 'bigint' || typeof time === 'object' || Number.isNaN(time))
    return undefined;
  try {
    const read = { type, swapId: readId(swapId), at: readTime(time) };
    const transaction = replyText(input.transaction);
    const bytes = REPLY_BYTES + Buffer.byteLength(JSON.stringify(swapId)) + (transaction?.length ?? 0);
    return { event: { type, swapId, at: read.at / SECOND, transaction }, bytes, read };
  } catch {
    // Input that is not valid goes on to the schema, whose error names the field.
    return undefined;
  }
}

function jsonOf(event: FillwatchEvent): string {
  try {
    return toJson(withinLimits(event) ?? null);
  } catch (error) {
    throw invalid(`event: cannot be written as JSON: ${(error as Error).message}`);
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
    case 'order.withdrawn':
      return { ...event, detail: detail.safeParse(event.detail).data ?? event.detail };
    default:
      return event;
  }
}

/** A reply that cannot be a transaction is sent as empty text, which the server finds unreadable too. */
const replyText = (transaction: unknown): string | undefined =>
  transaction == null ? undefined : base64Of(base64(transaction));

/** Bytes are cut at the size of a request. So many are no transaction anyway, and might not fit in a string. */
const base64 = (transaction: unknown) =>
  transaction instanceof Uint8Array ? Buffer.from(transaction.subarray(0, MOST_BYTES)).toString('base64') : transaction;
