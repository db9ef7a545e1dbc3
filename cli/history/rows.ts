import { stringify } from 'csv-stringify/sync';
import { readAddress, ZERO_ADDRESS } from '../../shared/contract/address.ts';
import { readChainOrName } from '../../shared/contract/chain.ts';
import type { EventInput } from '../../shared/contract/events.ts';
import type { OrderAnswer } from '../../shared/contract/order-answers.ts';
import { Unreadable } from '../../shared/contract/parse.ts';
import { readId, readSolverId } from '../../shared/contract/scalars.ts';
import { readSegment } from '../../shared/contract/segment.ts';
import { Refusal } from '../../shared/errors.ts';
import { DAY, SECOND } from '../../shared/rules/time.ts';
import { cellOf, secondsOf, textOf } from './cells.ts';
import { type DateColumn, faultOfDate } from './dates.ts';
import type { Annotations } from './read.ts';
import { excuseOf } from './rebuild.ts';

// An order as a row of a table, and back.

const REQUIRED = ['order_id', 'opened_at', 'origin_chain', 'destination_chain'] as const;
export const COLUMNS = [
  ...REQUIRED,
  'solver',
  'exclusive_for',
  'exclusive_until',
  'quoted_at',
  'fill_deadline',
  'filled_at',
  'filler',
  'refunded_at',
  'segment',
  // These are a line's `registeredTo`, `excused` and `rival`, without which an export would be judged differently.
  'filler_registered_to',
  'excused',
  'filler_is_rival',
] as const;
export type Column = (typeof COLUMNS)[number];

const PAIRS = [
  ['exclusive_for', 'exclusive_until'],
  ['filled_at', 'filler'],
] as const;

/** What must be there, given what is. */
export const missingColumns = (given: readonly (Column | undefined)[]): Column[] =>
  [...REQUIRED, ...PAIRS.filter((pair) => pair.some((column) => given.includes(column))).flat()].filter(
    (column) => !given.includes(column),
  );

/** A spreadsheet may group the digits of a chain's id. */
const readChain = (text: string) =>
  readChainOrName(/^\d{1,3}([,.\s]\d{3})+$/.test(text) ? text.replace(/\D/g, '') : text);

function readFlag(text: string): true | undefined {
  if (!/^(true|t|1|false|f|0)$/i.test(text)) throw new Unreadable('must be true or false');
  return /^[t1]/i.test(text) || undefined;
}

const readExcuse = (text: string) => (/^blackout$/i.test(text) ? 'blackout' : readFlag(text));

export function eventsOfRow(cell: (column: Column) => string, utc: boolean): (EventInput & Annotations)[] {
  const given: Column[] = [];
  const read = <Value>(column: Column, reader: (text: string) => Value): Value | undefined => {
    try {
      const text = textOf(cell(column));
      if (text === '') return undefined;
      given.push(column);
      return reader(text);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      throw new Refusal(400, `${column}: "${cell(column).slice(0, 80)}" ${error.message}`);
    }
  };
  const time = (column: DateColumn, openedAt?: number) =>
    read(column, (text) => {
      const seconds = secondsOf(text, utc);
      const fault = faultOfDate(column, seconds * SECOND, (openedAt ?? seconds) * SECOND);
      if (fault) throw new Unreadable(fault);
      return seconds;
    });

  const [orderId = '', openedAt] = [read('order_id', readId), time('opened_at')];
  const at = openedAt ?? 0;
  const [originChain = '', chain = ''] = [read('origin_chain', readChain), read('destination_chain', readChain)];
  const exclusiveFor = read('exclusive_for', readAddress);
  // On a chain, an order that is not exclusive has zeros for both.
  const exclusiveUntil = exclusiveFor === ZERO_ADDRESS ? undefined : time('exclusive_until');
  const [solverId, issuedAt = at] = [read('solver', readSolverId), time('quoted_at', openedAt)];
  const [filledAt, filler = ''] = [time('filled_at', openedAt), read('filler', readAddress)];
  const refundedAt = time('refunded_at', openedAt);
  const missing = missingColumns(given).filter(
    (column) => column !== 'exclusive_until' || exclusiveFor !== ZERO_ADDRESS,
  );
  if (missing.length > 0)
    throw new Refusal(
      400,
      missing.map((column) => `${column}: is empty, and this row needs it`),
    );

  const events: (EventInput & Annotations)[] = [
    {
      type: 'order.opened',
      orderId,
      at,
      originChain,
      fillDeadline: time('fill_deadline') ?? at + DAY / SECOND,
      outputs: [{ chain }],
      segment: read('segment', readSegment),
      exclusiveFor,
      exclusiveUntil,
      // A row has no amounts and no expiry, so its quote is one that the order keeps to.
      inputAmount: solverId && 0,
      quote: solverId ? { solverId, issuedAt, expiresAt: Math.max(at, issuedAt), inputAmount: 0, exclusiveFor } : null,
      excused: read('excused', readExcuse),
    },
  ];
  const [registeredTo, rival] = [read('filler_registered_to', readSolverId), read('filler_is_rival', readFlag)];
  if (filledAt !== undefined)
    events.push({ type: 'output.filled', orderId, at: filledAt, filler, registeredTo, rival });
  if (refundedAt !== undefined) events.push({ type: 'order.refunded', orderId, at: refundedAt });
  return events;
}

const WRITTEN = [...COLUMNS, 'outcome', 'reason'] as const;
export const HEADER = WRITTEN.join();

/** An order of several outputs is written as its worst: one unfilled, or else a rival's, or else the last filled. */
export function rowOf(order: OrderAnswer): string {
  const { solverId, opening, outcome, reason } = order;
  const unfilled = opening.outputs.find(({ filled }) => !filled);
  const fills = order.fills.toSorted((a, b) => Number(a.own) - Number(b.own) || b.at.localeCompare(a.at));
  const fill = unfilled ? undefined : fills[0];
  // Of the grounds for an exclusion that an order's events would show, a row shows only a window that was too short.
  const excuse = excuseOf(order) ?? (outcome === 'excluded' && reason !== 'window_too_short');
  // A service takes dates that a table is refused for. The opening's date takes their place.
  const dated = (column: DateColumn, at: string | null | undefined) =>
    at && faultOfDate(column, Date.parse(at), Date.parse(opening.at)) ? opening.at : at;
  const cells: Record<(typeof WRITTEN)[number], string | null | undefined> = {
    order_id: order.orderId,
    opened_at: opening.at,
    origin_chain: opening.originChain,
    destination_chain: (unfilled ?? opening.outputs[fill?.outputIndex ?? 0])?.chain,
    solver: solverId,
    exclusive_for: opening.exclusiveFor,
    exclusive_until: dated('exclusive_until', opening.exclusiveUntil),
    quoted_at: opening.quote?.solverId === solverId ? dated('quoted_at', opening.quote?.issuedAt) : null,
    fill_deadline: dated('fill_deadline', opening.fillDeadline),
    filled_at: dated('filled_at', fill?.at),
    filler: fill?.filler,
    refunded_at: dated('refunded_at', order.refund?.at),
    segment: opening.segment,
    filler_registered_to: fill?.own && fill.filler !== opening.exclusiveFor ? solverId : null,
    excused: excuse ? String(excuse) : null,
    filler_is_rival: fill && !fill.own ? 'true' : null,
    outcome,
    reason,
  };
  // Without quotes an id would lose its last space, and a spreadsheet that splits at semicolons might find a formula in it.
  return stringify([WRITTEN.map((column) => cellOf(cells[column] ?? ''))], { eof: false, quoted_match: /[;|\s]/ });
}
