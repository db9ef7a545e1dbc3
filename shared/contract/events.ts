import * as z from 'zod';
import type { Event } from '../rules/facts.ts';
import { MINUTE } from '../rules/time.ts';
import { chain } from './chain.ts';
import { makerEvents } from './maker-events.ts';
import { orderEvents } from './order-events.ts';
import { list, optional } from './parse.ts';
import { time } from './time.ts';

export const MAX_EVENTS = 100;
/** An event dated further ahead of the server's clock is refused. */
export const MOST_AHEAD = 5 * MINUTE;

export const event = z.discriminatedUnion('type', [
  ...orderEvents,
  z.object({ type: z.literal('chain.indexed'), chain, at: time }),
  ...makerEvents,
]) satisfies z.ZodType<Event>;

/** An event as a venue sends it. */
export type EventInput = z.input<typeof event>;

export const eventsRequest = z.object({
  events: list(z.array(event), { most: MAX_EVENTS, message: `must be at most ${MAX_EVENTS} events a request` }),
  backfill: optional(z.boolean()).describe('count the events but start no pause: for importing history'),
});
