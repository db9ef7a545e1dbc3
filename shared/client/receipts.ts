import type { EventResult } from './events.ts';

/** An event that the reporter has given up. An `undelivered` one may have been stored; sending it again is harmless. */
export interface Dropped {
  status: 'dropped';
  cause: 'malformed' | 'buffer_full' | 'undelivered';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

/** An event that cannot be stored for now. The reporter goes on trying, and `onDrop` hears if it gives up. */
export interface SetAside {
  status: 'set_aside';
  message: string;
  outcome?: undefined;
  reason?: undefined;
}

export type Receipt = EventResult | SetAside | Dropped;
