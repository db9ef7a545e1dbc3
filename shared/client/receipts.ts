import type { EventResult } from './events.ts';

/** An event that the reporter has given up. An `undelivered` one may have been stored; sending it again is harmless. */
export interface Dropped {
  status: 'dropped';
  cause: 'malformed' | 'buffer_full' | 'undelivered';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

/** How an event ended: Fillwatch has stored it, or the reporter has dropped it. */
export type Receipt = EventResult | Dropped;
