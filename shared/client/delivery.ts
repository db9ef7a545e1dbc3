import * as z from 'zod';
import { MOST_AHEAD } from '../contract/events.ts';
import type { EventFailure } from '../contract/failed-events.ts';
import { MINUTE } from '../rules/time.ts';
import { FillwatchError } from './error.ts';
import type { Encoded, EventResult } from './events.ts';
import type { Connection } from './http.ts';

/** What Fillwatch itself said of one event. */
export type EventAnswer =
  EventResult | EventFailure | { status: 'malformed'; message: string } | { status: 'ahead'; message: string };

/** Where a reporter's events go, and how. */
export interface Line {
  connection: Connection;
  backfill: boolean | undefined;
  signal: AbortSignal;
}

/** An event dated further ahead than this has a wrong date, not a fast clock, and is dropped. */
const MOST_WAITED_FOR = 30 * MINUTE;

// Loose, since a later server may know more outcomes and reasons.
const answered = z.object({ results: z.array(z.looseObject({ status: z.string() })) });
const dated = z.object({ now: z.iso.datetime() });

/** Sends a batch. It throws unless the answer is Fillwatch's own, and is about the events rather than the request. */
export async function deliver(line: Line, batch: readonly Encoded[]): Promise<EventAnswer[]> {
  const { connection, backfill, signal } = line;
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
    if (!(error instanceof FillwatchError)) throw error;
    const results = resultsIn(error.answer);
    if (results) return results;
    if (error.code === 'invalid' && batch.length === 1) return [{ status: 'malformed', message: error.message }];
    if (error.code !== 'dated_ahead') throw error;
    const now = Date.parse(dated.parse(error.answer).now);
    const refusals = batch.map(({ read }) => refusalOf(read.at - now));
    const rest = batch.filter((_, i) => !refusals[i]);
    if (rest.length === batch.length) throw error;
    // The rest are sent again at once and alone. With newer events added, each next request might be refused too.
    const answers = rest.length > 0 ? await deliver(line, rest) : [];
    return refusals.map((refusal) => refusal ?? (answers.shift() as EventAnswer));
  }
}

function refusalOf(aheadMs: number): EventAnswer | undefined {
  const message = `at: is in the future, ${Math.round(aheadMs / MINUTE)} minutes ahead of the server's clock`;
  return aheadMs > MOST_AHEAD ? { status: aheadMs > MOST_WAITED_FOR ? 'malformed' : 'ahead', message } : undefined;
}

/** What a proxy or a firewall answers to a body that it does not like, and sometimes to everything. */
export const ABOUT_THE_BODY = [400, 403, 413];
