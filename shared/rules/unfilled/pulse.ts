import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import type { CountedOrder, OpenedOrder, RecordedFill } from '../orders/order.ts';
import { FOREVER, HOUR, MINUTE, RECHECK_AFTER } from '../time.ts';
import type { Blackout, ChainEvidence, PastBlackout, Span, Witness } from './blackout.ts';
import {
  blackoutsOf,
  EVIDENCE_FOR,
  isInDryRun,
  overlaps,
  REACH,
  STILL_AFTER,
  uncovered,
  withBlackouts,
} from './blackout.ts';
import { type Forgotten, withinBounds } from './forgetting.ts';
import { type Minutes, minuteOf, NO_MINUTES, withMinute } from './minutes.ts';

/** How far back the operator sees a chain minute by minute. */
export const SHOWN_FOR = 6 * HOUR;
/** A shorter blackout excuses its orders, and is over before a venue could act on it. */
export const ANNOUNCED_AFTER = 10 * MINUTE;
/** One event must fit one transaction. Only an order with news for more chains than this, all at once, loses any. */
export const PULSES_AN_EVENT = 4;

/** What is known of a chain, whoever its orders were. Every solver shares it, so fills write it once a minute. */
export interface Pulse extends ChainEvidence {
  /** The date of the first fill to be recorded in the latest minute that has one. */
  latestFillAt?: number;
  /** The minutes in which an order was opened that went unfilled. They are shown, and decide nothing. */
  failed: Minutes;
  forgotten?: readonly Forgotten[];
  /** Set while misses that are already judged may need excusing: those of this span, which a blackout last gained `at`. */
  grown?: Span & { at: number };
  announced?: Span;
  /** When a sweep should next review it. */
  dueAt?: number;
}

const newPulse = (chain: Chain): Pulse => ({
  chain,
  filled: NO_MINUTES,
  failed: NO_MINUTES,
  witnesses: [],
  standstills: [],
});

/** What takes the place of a damaged pulse. It may have had a blackout, so the orders that are waiting are excused. */
export const afterDamage = (chain: Chain, now: number): Pulse => ({
  ...newPulse(chain),
  forgotten: [{ from: 0, to: now, at: now }],
});

const hasBlackouts = (ledger: Ledger) => ledger.conditionsOf(undefined).policy.orders.holdInBlackouts;

/** The blackouts that follow from a chain's evidence, unless the deployment has turned them off. */
const blackoutsOn = (ledger: Ledger, pulse: Pulse | undefined): Blackout[] =>
  hasBlackouts(ledger) && pulse ? blackoutsOf(pulse) : [];

/** The blackout that a chain is in, announced or not. */
export const blackoutNowOn = (ledger: Ledger, chain: Chain): Blackout | undefined =>
  blackoutsOn(ledger, ledger.pulse(chain)).find(({ from, to }) => from <= ledger.now && ledger.now < to);

/** A chain's history of blackouts, brought up to date. */
export const historyOf = (ledger: Ledger, pulse: Pulse | undefined, history: readonly PastBlackout[]): PastBlackout[] =>
  withBlackouts(history, blackoutsOn(ledger, pulse), pulse?.forgotten ?? [], ledger.now);

/** The blackouts of a chain that can excuse this order. */
export function blackoutsFor(ledger: Ledger, chain: Chain, order: CountedOrder): (Span & { chain: Chain })[] {
  const { opening, passedChecksAt = FOREVER } = order;
  const pulse = ledger.pulse(chain);
  if (!hasBlackouts(ledger) || !pulse || opening.recordedAt - opening.at >= EVIDENCE_FOR) return [];
  const standing = (pulse.forgotten ?? []).filter(({ at }) => opening.recordedAt < at && at <= passedChecksAt);
  return [...blackoutsOf(pulse), ...standing.map(({ from, to }) => ({ chain, from: from || opening.at, to }))];
}

const toAnnounce = (blackouts: readonly Blackout[], now: number) =>
  blackouts.find(({ witnessedAt, to }) => witnessedAt + ANNOUNCED_AFTER <= now && now < to);

/** Tells each chain of an order's new fills. */
export function noteFills(ledger: Ledger, order: OpenedOrder, fills: readonly RecordedFill[]): void {
  const written = new Set<Chain>();
  for (const { at, outputIndex = -1 } of fills) {
    const chain = order.opening.outputs[outputIndex]?.chain;
    if (!chain) continue;
    const { filled: known, latestFillAt = 0 } = ledger.pulse(chain) ?? newPulse(chain);
    const filled = withMinute(known, at, ledger.now - EVIDENCE_FOR - REACH);
    const isNews = filled !== known || minuteOf(at) > minuteOf(latestFillAt);
    if (!isNews || written.add(chain).size > PULSES_AN_EVENT) continue;
    addEvidence(ledger, chain, ({ witnesses }) => ({
      filled,
      latestFillAt: Math.max(latestFillAt, at),
      witnesses: witnesses.filter((witness) => isInDryRun({ filled }, witness)),
    }));
  }
}

/** Tells a chain of an order that went unfilled. */
export function noteFailure(ledger: Ledger, chain: Chain, order: Witness, isWitness: boolean): void {
  const before = ledger.pulse(chain) ?? newPulse(chain);
  const failed = withMinute(before.failed, order.from, ledger.now - SHOWN_FOR);
  const byOpening = (a: Witness, b: Witness) => a.from - b.from || a.solverId.localeCompare(b.solverId);
  const isKnown = before.witnesses.some((other) => byOpening(other, order) === 0 && other.to === order.to);
  if (isWitness && !isKnown && isInDryRun(before, order)) {
    addEvidence(ledger, chain, ({ witnesses }) => ({ failed, witnesses: [...witnesses, order].sort(byOpening) }));
  } else if (failed !== before.failed) ledger.putPulse({ ...before, failed });
}

/** Tells a chain that a run of its reader has just seen no block newer than the one of this date. */
export function noteStandstill(ledger: Ledger, chain: Chain, headAt: number): void {
  if (ledger.now - headAt <= STILL_AFTER) return;
  addEvidence(ledger, chain, ({ standstills }) => ({
    standstills: [...standstills.filter((other) => other.headAt !== headAt), { headAt, seenAt: ledger.now }],
  }));
}

/** If the new evidence changes a blackout, the pulse is due for review. */
function addEvidence(ledger: Ledger, chain: Chain, news: (pulse: Pulse) => Partial<Pulse>): void {
  const { now } = ledger;
  // Old witnesses go first, while the minutes that they lie between are still known.
  const before = withinBounds(ledger.pulse(chain) ?? newPulse(chain), now);
  const pulse = withinBounds({ ...before, ...news(before) }, now);
  const [known, blackouts] = [blackoutsOn(ledger, before), blackoutsOn(ledger, pulse)];
  const isSame = JSON.stringify(known) === JSON.stringify(blackouts);
  ledger.putPulse(isSame ? pulse : dueForReview(pulse, known, blackouts, now));
}

function dueForReview(pulse: Pulse, known: readonly Blackout[], blackouts: readonly Blackout[], now: number): Pulse {
  // A span that a blackout gains in the future holds no judged miss yet, so it needs no review.
  const gains = blackouts.flatMap((blackout) => uncovered(blackout, known)).filter(({ from }) => from <= now);
  const spans = pulse.grown ? [pulse.grown, ...gains] : gains;
  const [from, to] = [Math.min(...spans.map((span) => span.from)), Math.max(...spans.map((span) => span.to))];
  // Selection stops naming the chain with the fill that ends its blackout. The next sweep tells the venue.
  const endsAt = toAnnounce(blackouts, now)?.to ?? now;
  const announced = pulse.announced && { ...pulse.announced, to: Math.min(pulse.announced.to, endsAt) };
  return { ...pulse, grown: gains.length > 0 ? { from, to, at: now } : pulse.grown, announced, dueAt: now };
}

export type Announcement = { type: 'blackout_started' | 'blackout_ended'; blackout: Span & { solverIds: string[] } };

/**
 * What a sweep does with a pulse that is due. `applied` is the growth that it has just applied to the misses already
 * judged, unless it failed to. It returns what the venue should hear.
 */
export function reviewPulse(ledger: Ledger, chain: Chain, applied: Pulse['grown']): Announcement | undefined {
  const { now } = ledger;
  const pulse = ledger.pulse(chain);
  if (!pulse) return undefined;
  const blackouts = blackoutsOn(ledger, pulse);
  const current = toAnnounce(blackouts, now);
  const isApplied = JSON.stringify(pulse.grown) === JSON.stringify(applied);
  const recheckAt = pulse.grown && (isApplied ? pulse.grown.at + RECHECK_AFTER : now);
  const grown = isApplied && (recheckAt ?? now) <= now ? undefined : pulse.grown;
  const turns = blackouts.flatMap(({ witnessedAt, to }) => (to > now ? [witnessedAt + ANNOUNCED_AFTER, to] : []));
  const dueAt = Math.min(...turns.filter((at) => at > now), (grown && recheckAt) ?? FOREVER);
  const announced = current && { from: current.from, to: current.to };
  ledger.putPulse({ ...pulse, grown, announced, dueAt: dueAt < FOREVER ? dueAt : undefined });

  const told = pulse.announced;
  if (!told) return current && { type: 'blackout_started', blackout: current };
  if (current) return undefined;
  const undone = { from: told.from, to: Math.min(told.to, now), solverIds: [] };
  return { type: 'blackout_ended', blackout: blackouts.find((other) => overlaps(other, told)) ?? undone };
}
