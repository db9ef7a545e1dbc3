import { NOTICE_TYPES } from '../../shared/contract/webhooks.ts';
import { EVENT_STATUSES } from '../../shared/rules/apply.ts';
import { SWAP_REASONS } from '../../shared/rules/makers/swap.ts';
import { ORDER_REASONS } from '../../shared/rules/orders/outcome.ts';
import { PAUSE_REASONS } from '../../shared/rules/pauses/pause.ts';
import { SKIP_REASONS } from '../../shared/rules/selection/selection.ts';
import { FAULTS } from './world/faults.ts';

/** These are fixed by an opening alone, so no fault can bear on them. Any other reason must occur, a new one too. */
const NOT_PLAYED = ['destination_call', 'quote_expired', 'output_mismatch', 'window_too_short'];

/** What a set of seeds must have brought about. A run in which nothing happens proves nothing. */
const EXPECTED = [
  ...Object.keys(FAULTS),
  'transactions collided',
  'transaction was full',
  'guard failed',
  'read saw half a transaction',
  'page was empty and had a next',
  'TTL deleted an item',
  'read returned an expired item',
  'sweeps overlapped',
  'request sent again',

  ...EVENT_STATUSES.map((status) => `fact ${status}`),
  ...ORDER_REASONS.filter((reason) => !NOT_PLAYED.includes(reason)).map((reason) => `order ${reason}`),
  ...SWAP_REASONS.map((reason) => `swap ${reason}`),
  ...['on_time', 'withdrawn', 'contradicted', 'excused'].map((reason) => `miss corrected: ${reason}`),
  'fact came before its opening',
  'fill by hash came before its opening',
  'history backfilled',
  'order waits for its indexer',

  'event could not be stored',
  'fact failed',
  'progress withheld',

  'order held in a blackout',
  'order released after a fill',
  'order released by hand',
  'order held for 48 hours',
  'halt declared',
  'halt disproved by a third solver',
  'halt left to the operator',
  'maxOverdue reached',
  'selection named a blackout',
  'all that give way competed',
  'the longest untried competed',
  'no giving way while the reporting is behind',

  'log read',
  'log read from a replaced block',
  'reader went back',
  'readers overlapped',

  ...PAUSE_REASONS.map((reason) => `pause for ${reason}`),
  ...SKIP_REASONS.map((reason) => `quote skipped: ${reason}`),
  'decision checked against the rules',
  'pause doubled',
  'pause in shadow mode',
  'pause voided while running',
  'pause voided after its end',
  'pause kept by its counts',
  'failed trial fell with its cause',
  'correction outside a period',
  'trial started',

  ...NOTICE_TYPES.map((type) => `notice ${type}`),
  'notice delivered again',
  'email sent',
  'email held by the cap',
  'email lost, with an alarm',

  'incident declared',
  'incident ended',
  'incident removed',
  'indexer forgotten',
  'blackout released by hand',
  'shadow mode switched',
  'paused by hand',
  'pause ended by hand',
  'pause voided by hand',
  'trial passed by hand',
  'order excused by hand',
  'swap excused by hand',
];

export function addCounts(totals, counts) {
  for (const [name, count] of Object.entries(counts)) totals[name] = (totals[name] ?? 0) + count;
}

export const neverSeen = (totals) => EXPECTED.filter((name) => !totals[name]);
