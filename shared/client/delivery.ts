import * as z from 'zod';
import { MOST_AHEAD } from '../contract/events.ts';
import type { EventFailure } from '../contract/failed-events.ts';
import { MINUTE } from '../rules/time.ts';
import type { Buffered } from './buffer.ts';
import { FillwatchError } from './error.ts';
import type { EventResult } from './events.ts';
import type { Connection } from './http.ts';

/** What Fillwatch itself said of one event. */
export type EventAnswer =
  | EventResult
  | EventFailure
  | { status: 'malformed'; message: string }
  | { status: 'ahead'; message: string; waitMs: number };

/** An event dated further ahead than this has a wrong date, not a fast clock, and is dropped. */
const MOST_WAITED_FOR = 30 * MINUTE;

// Loose, since a later server may know more outcomes and reasons.
const answered = z.object({ results: z.array(z.looseObject({ status: z.string() })) });
const dated = z.object({ now: z.iso.datetime() });

/** Sends a batch. It throws unless the answer is Fillwatch's own, and is about the events rather than the request. */
export async function deliver(
  connection: Connection,
  batch: readonly Buffered[],
  { backfill, signal }: { backfill: boolean | undefined; signal: AbortSignal },
): Promise<EventAnswer[]> {
  const resultsIn = (answer: unknown) => {
    const results = answered.safeParse(answer).data?.results;
    return results?.length === batch.length ? (results as EventAnswer[]) : undefined;
  };
  try {
    const body = { events: batch.map(({ event }) => event), backfill };
    const results = resultsIn((await connection.attempt('POST', '/api/v1/events', { body, signal })).answer);
    if (results) return results;
    throw new FillwatchError(`${connection.url} did not give one result for each event`);
  } catch (error) {
    if (!(error instanceof FillwatchError && error.answer)) throw error;
    const results = resultsIn(error.answer);
    if (results) return results;
    const refusals = batch.map((entry, i) => (error.status === 400 ? refusalOf(entry, i, error) : undefined));
    const rest = batch.filter((_, i) => !refusals[i]);
    if (rest.length === batch.length) throw error;
    // The rest are sent again at once and alone. With newer events added, each next request might be refused too.
    const answers = rest.length > 0 ? await deliver(connection, rest, { backfill, signal }) : [];
    return refusals.map((refusal) => refusal ?? (answers.shift() as EventAnswer));
  }
}

/** In the words that `encodeEvent` would have used. */
function refusalOf(entry: Buffered, index: number, { messages, answer }: FillwatchError): EventAnswer | undefined {
  const field = `events[${index}].`;
  const message = messages.flatMap((said) => (said.startsWith(field) ? said.slice(field.length) : [])).join('\n');
  if (!message) return undefined;
  const now = dated.safeParse(answer).data?.now;
  const ahead = now === undefined ? Number.POSITIVE_INFINITY : entry.read.at - Date.parse(now);
  if (ahead > MOST_WAITED_FOR) return { status: 'malformed', message };
  return { status: 'ahead', message, waitMs: ahead - MOST_AHEAD };
}
