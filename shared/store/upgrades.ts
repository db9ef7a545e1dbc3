import { respelled, respelledAddress } from '../contract/spellings.ts';
import type { Recorded } from '../rules/facts.ts';
import type { Address, Chain } from '../rules/ids.ts';
import type { Fill, Opening, Refund } from '../rules/orders/facts.ts';
import type { OrderVerdict } from '../rules/orders/outcome.ts';
import { type CountedTerms, LONGEST_WINDOW } from '../rules/orders/terms.ts';
import { FOREVER, MINUTE, SECOND } from '../rules/time.ts';
import { EVIDENCE_FOR } from '../rules/unfilled/blackout.ts';
import { minuteOf, NO_MINUTES } from '../rules/unfilled/minutes.ts';
import type { Upgrade } from './kind.ts';

// What earlier releases stored, brought to today's shape as an item is read. `Kind.upgrades` lists each in its place.
// What takes more than one item is in `usecases/upgrade`.

type Data = Parameters<Upgrade>[0];

/** 0.2.0 knew only a chain's latest fill. No minute up to that is taken for dry. */
export const pulseWithMinutes: Upgrade = ({ latestFill, suspects, gaps, haltsAt, releasedTo, ...pulse }) => {
  const at = (latestFill as { at: number } | undefined)?.at;
  const length = EVIDENCE_FOR / MINUTE;
  const marks = Buffer.alloc(length / 8, 0xff).toString('base64');
  const filled = at === undefined ? NO_MINUTES : { first: Math.max(0, minuteOf(at) - length + 1), marks };
  return { latestFillAt: at, filled, failed: NO_MINUTES, witnesses: [], standstills: [], ...pulse };
};

/** An order's waiting was five fields. One that a blackout held is excused if it turns out to be a miss. */
export const orderWithWait: Upgrade = (data) => {
  const { overdueAt, blackout, heldBy, unreadable, waitOverAt, ...order } = data;
  const isPending = (order.verdict as Data | undefined)?.outcome === 'pending';
  // Two of the five have come back. Unless old code has held the order since, they mean what they mean today.
  if (order.waiting && isPending && !blackout && !heldBy) return data;
  const wait = (): Data | undefined => {
    if (waitOverAt !== undefined) return { state: unreadable ? 'unseen' : 'over', at: waitOverAt, overdueAt };
    // A refund used to be judged at once, and stays judged.
    if (heldBy && !order.refund) return { state: 'indexer', chain: heldBy, overdueAt };
    return overdueAt === undefined ? undefined : { state: 'overdue', overdueAt };
  };
  const isHeld = blackout !== undefined && isPending;
  return { wait: wait(), ...(isHeld && { excusedBy: 'blackout' }), ...order };
};

interface OrderOf3 {
  opening: Recorded<Opening>;
  terms: Partial<CountedTerms>;
  verdict: OrderVerdict;
  fills: Recorded<Fill>[];
  refund?: Recorded<Refund>;
  wait?: { state: string; chain?: Chain; at?: number; overdueAt?: number; unseen?: { cause: string; chain: Chain } };
}

/** An order's `wait` held what the checks had found as well. A pending order stays in its queue, and is asked about afresh. */
export const orderWithChecks: Upgrade = (data) => {
  if (!data.opening) return data;
  const { wait, ...order } = data as Data & OrderOf3;
  const { opening, terms, verdict, refund } = order;
  const { state, chain, at, unseen, overdueAt = order.overdueAt } = wait ?? {};
  const isAsked = state === 'answered' || chain !== undefined;
  const waitOverAt = at ?? (isAsked && !refund ? terms.dueAt : order.waitOverAt);

  const waiting = (): unknown => {
    if (verdict.outcome !== 'pending') return undefined;
    if (order.waiting) return order.waiting;
    if (overdueAt === undefined && !order.backfilled) return chain ? { state: 'refunded', chain } : { state: 'window' };
    return chain ? { state: 'indexer', chain } : { state: 'fill' };
  };
  const finding = (): unknown => {
    if (state === 'unfunded' && !order.withdrawal) return { check: 'deposit', reason: 'withdrawn' };
    if (order.finding || verdict.reason !== 'unsupported' || !terms.dueAt) return order.finding;
    const wasAsked = unseen?.cause === 'no_log' || unseen?.cause === 'stopped';
    return {
      check: wasAsked ? 'settler' : 'visibility',
      reason: 'unsupported',
      ...(order.fillsDropped ? { cause: 'dropped' } : unseen),
    };
  };
  // A miss was made as soon as the first of the facts that make it one was recorded.
  const passedChecksAt = (): unknown => {
    if (order.passedChecksAt || (verdict.outcome !== 'missed' && verdict.reason !== 'excused'))
      return order.passedChecksAt;
    const recorded = order.fills.map(({ recordedAt }) => recordedAt);
    const ended = at ?? refund?.recordedAt ?? Math.max(...recorded);
    return Math.max(opening.recordedAt, verdict.reason === 'filled_by_other' ? Math.min(ended, ...recorded) : ended);
  };
  const depositBy = opening.inputSettler && terms.dueAt && (terms.windowEndsAt ?? 0) - DEFAULT_TIME_TO_FILL;
  const checks = { waiting: waiting(), finding: finding(), passedChecksAt: passedChecksAt() };
  return { ...order, terms: depositBy ? { depositBy, ...terms } : terms, overdueAt, waitOverAt, ...checks };
};
const DEFAULT_TIME_TO_FILL = 20 * SECOND;

/** What a blackout had gained had no end. */
export const pulseWithBoundedGrowth: Upgrade = ({ grown, ...pulse }) => ({
  ...pulse,
  grown: grown && { to: FOREVER, ...grown },
});

/** A blackout began with its earliest witness. */
export const blackoutsWithFirstWitness: Upgrade = ({ blackouts, ...history }) => ({
  ...history,
  blackouts: (blackouts as Data[]).map((blackout) => ({ witnessedAt: blackout.from, ...blackout })),
});

/** Nothing was kept of a solver's windows, so any of its misses may have had the longest. */
export const latestMissWithWindow: Upgrade = (miss) => ({ ...miss, longestWindow: LONGEST_WINDOW });

/** 0.1.0 did not record where a pause's period began. A run can have begun at any time. */
export const pauseWithPeriod: Upgrade = (pause) => ({
  periodFrom: { at: pause.reason === 'misses_in_a_row' ? 0 : (pause.evidence as Data).from, number: 0 },
  ...pause,
});

/** Streaks start empty. */
export const scopeWithoutSilence: Upgrade = ({ silence, ...scope }) => scope;

export const restrictionWithoutHeldOrders: Upgrade = ({ overdue, ...restriction }) => restriction;

/** 0.2.0 had one thing to do to a whole table, and this item said that it was done. */
export const formatFromMarker: Upgrade = ({ copiedAt, ...marker }) => ({ format: 2, ...marker });

const CHAIN_FIELD = /^(chains?|originChain|scope)$/;
const ADDRESS_FIELD = /^(exclusiveFor|filler)$/;

/** Some chains and addresses were stored as they came, before they were known for other spellings of the same. */
export const withTodaysSpellings: Upgrade = (data) => respelledIn(data, '') as Data;

function respelledIn(value: unknown, field: string): unknown {
  if (Array.isArray(value)) return value.map((entry) => respelledIn(entry, field));
  if (typeof value === 'object' && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, respelledIn(part, name)]));
  }
  if (typeof value !== 'string') return value;
  if (CHAIN_FIELD.test(field)) return respelled(value as Chain);
  return ADDRESS_FIELD.test(field) ? respelledAddress(value as Address) : value;
}

/** A pruned node could send a reader of 0.2.0 back to block 0. Without a place, it finds its start again. */
export const readerAtItsStart: Upgrade = ({ span, ...reader }) => {
  const { place, startAt } = reader as { place?: { at: number }; startAt: number };
  return place && place.at < startAt ? { ...reader, place: undefined, seen: undefined, trail: [] } : reader;
};
