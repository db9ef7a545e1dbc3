import { NOTICE_TYPES } from '../../shared/contract/webhooks.ts';
import { EVENT_STATUSES } from '../../shared/rules/apply.ts';
import { PAUSE_REASONS } from '../../shared/rules/pause.ts';
import { SKIP_REASONS } from '../../shared/rules/selection.ts';
import { SWAP_REASONS } from '../../shared/rules/swap.ts';
import { FAULTS } from './world/faults.ts';

/** The other exclusions are fixed by an opening alone, so no fault can bear on them. */
const ORDER_REASONS = [
  'no_solver',
  'input_mismatch',
  'on_time',
  'filled_by_other',
  'refunded',
  'not_filled',
  'taken_by_other',
  'filled_late',
  'other_address',
];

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
  ...[...ORDER_REASONS, ...SWAP_REASONS].map((reason) => `outcome ${reason}`),
  'fact came before its opening',
  'history backfilled',
  'order held for its indexer',
  'miss corrected by a late fill',
  'miss excused after it was judged',

  ...PAUSE_REASONS.map((reason) => `pause for ${reason}`),
  ...SKIP_REASONS.map((reason) => `quote skipped: ${reason}`),
  'decision checked against the rules',
  'pause doubled',
  'pause in shadow mode',
  'pause voided while running',
  'pause voided after its end',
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
