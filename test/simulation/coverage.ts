import { noticeType } from '../../shared/contract/notice-types.ts';
import { EVENT_STATUSES } from '../../shared/rules/apply.ts';
import { SWAP_REASONS } from '../../shared/rules/makers/swap.ts';
import { ORDER_REASONS } from '../../shared/rules/orders/outcome.ts';
import { PAUSE_REASONS } from '../../shared/rules/pauses/pause.ts';
import { SKIP_REASONS } from '../../shared/rules/selection/selection.ts';
import { FAULTS } from './world/faults.ts';

/** This is fixed by an opening alone, so no fault can bear on it. Any other reason must occur, a new one too. */
const NOT_PLAYED = 'output_mismatch';

const SPARED_FOR = [
  'withdrawn',
  'quote_expired',
  'window_too_short',
  'unfillable',
  'destination_call',
  'unsupported',
  'contradicted',
  'excused',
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
  ...ORDER_REASONS.filter((reason) => reason !== NOT_PLAYED).map((reason) => `order ${reason}`),
  ...SWAP_REASONS.map((reason) => `swap ${reason}`),
  ...['on_time', 'withdrawn', 'contradicted', 'excused'].map((reason) => `miss corrected: ${reason}`),
  'fact came before its opening',
  'fill by hash came before its opening',
  'history backfilled',
  'order waits for its indexer',
  'refund waits for its indexer',
  'late fill was a miss',

  'event could not be stored',
  'fact failed',
  'progress withheld',

  'streak ended by a fill',
  'shortest rest',
  'rest in between',
  'longest rest',
  'solver competed after its rest',
  'slow reports put off giving way',
  'straggler',
  'old streak began anew',
  'all that give way competed',
  'those that fill late competed',
  'a last resort competed',
  'nobody competed',

  'blackout excused an order',
  'blackout excused an earlier miss',
  'blackout excused a refund',
  'blackout undone by a late fill',
  'blackout reached back to the last fill',
  'blackout stood after its evidence',
  'order was a witness by its outcome',
  'imported order was a witness',
  'streak too old for a witness',
  'standstill excused a lone solver',
  'solver denied an excuse',
  'selection named a blackout',

  'log read',
  'log read from a replaced block',
  'reader went back',
  'readers overlapped',
  'settler confirmed a miss',
  'settler showed a fill with no log',
  'omitted log found',
  'reader met a node that was down',
  'lagging reader kept an order from being overdue',

  ...['waits', 'withdrawn', 'quote_expired', 'window_too_short', 'unsupported'].map((end) => `check deposit: ${end}`),
  ...['waits', 'unfillable', 'destination_call', 'unsupported'].map((end) => `check recipient: ${end}`),
  ...['no_log', 'no_answer', 'no_hash', 'too_early', 'unwatched'].map((cause) => `unsupported: ${cause}`),
  ...SPARED_FOR.map((reason) => `honest solver spared: ${reason}`),
  "honest solver's pause was voided",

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
  ...PAUSE_REASONS.filter((reason) => reason !== 'fill_rate').map((reason) => `segment paused for ${reason}`),
  "segment's pause voided",
  'quote skipped for its segment alone',
  'solver competed outside its paused segment',

  ...noticeType.options.filter((type) => type !== 'test' && type !== 'signed_up').map((type) => `notice ${type}`),
  'notice delivered again',
  'email sent',
  'email held by the cap',
  'email lost, with an alarm',

  'incident declared',
  'incident ended',
  'incident removed',
  'indexer forgotten',
  'policy changed',
  "terms followed the operator's policy",
  "decision under the operator's chains",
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
