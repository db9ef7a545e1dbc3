import type { Metrics } from '../metrics.ts';
import { sortable } from '../rules/time.ts';
import type { Table } from './table.ts';

export interface Clock {
  /** The time that decisions are made at. A manual clock holds it still. */
  now(): number;
  /** Milliseconds that really passed, since any fixed point. Deadlines use it. */
  elapsed(): number;
  sleep(ms: number): Promise<void>;
}

/** What reading and writing the table takes. Time and chance are inputs, so that a simulation can replay them. */
export interface Store {
  table: Table;
  clock: Clock;
  /** In [0, 1). For jitter, revisions and ids; never for secrets. */
  random(): number;
  metrics: Metrics;
  log: { error(message: string, fields: Record<string, unknown>): void };
}

export const newRevision = (store: Store): number => Math.floor(store.random() * 2 ** 48);

/** Twelve hex digits. */
export const newId = (store: Store): string => newRevision(store).toString(16).padStart(12, '0');

/** An id that sorts by time and, within one process and one millisecond, in the order that ids were drawn. */
export const newTimedId = (store: Store, at: number): string =>
  `${sortable(at)}-${Math.floor(store.clock.elapsed() * 1000)
    .toString(36)
    .padStart(9, '0')}${newId(store)}`;

/** Waits for a random part of a span that doubles with each attempt, so that rivals spread out. */
export const backOff = (store: Store, attempt: number): Promise<void> =>
  store.clock.sleep(store.random() * Math.min(20 * 2 ** attempt, 1000));
