import type { Chain } from './ids.ts';
import type { StreamEvent, SwapEvent } from './makers/facts.ts';
import type { OrderEvent } from './orders/facts.ts';

export type Event = OrderEvent | SwapEvent | StreamEvent | { type: 'chain.indexed'; chain: Chain; at: number };

export type Recorded<Fact> = Fact & { recordedAt: number };

export type Repeat = { status: 'duplicate' } | { status: 'conflict'; message: string };

/** Evidence and bookkeeping: two reports that differ only in these are the same fact. */
const INCIDENTAL = new Set(['txHash', 'quoteId', 'detail', 'recordedAt']);

/** Compares a fact with the one already recorded in its place. */
export function compareFacts(what: string, recorded: object, reported: object): Repeat {
  const fields = differences(recorded, reported, '');
  if (fields.length === 0) return { status: 'duplicate' };
  return { status: 'conflict', message: `${what} is already recorded, and stands: ${fields.slice(0, 5).join('; ')}` };
}

function differences(recorded: unknown, reported: unknown, path: string): string[] {
  if (!isObject(recorded) || !isObject(reported)) {
    return recorded === reported ? [] : [`${path} was ${describe(recorded)}, not ${describe(reported)}`];
  }
  const pathTo = (field: string) => (Array.isArray(recorded) ? `${path}[${field}]` : path ? `${path}.${field}` : field);
  return [...new Set([...Object.keys(recorded), ...Object.keys(reported)])]
    .filter((field) => !INCIDENTAL.has(field))
    .flatMap((field) => differences(recorded[field], reported[field], pathTo(field)));
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const describe = (value: unknown) => (value === undefined ? 'absent' : isObject(value) ? 'present' : String(value));
