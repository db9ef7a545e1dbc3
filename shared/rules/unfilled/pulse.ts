import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import type { OpenedOrder, RecordedFill } from '../orders/order.ts';
import { FOREVER, HOUR, MINUTE, RECHECK_AFTER } from '../time.ts';
import type { Blackout, ChainEvidence, Witness } from './blackout.ts';
import { blackoutsOf, EVIDENCE_FOR, isInDryRun, STILL_AFTER, touches, WITNESS_FOR, witnessesWith } from './blackout.ts';
import { type Minutes, minuteOf, NO_MINUTES, withMinute } from './minutes.ts';

/** How far back the operator sees a chain minute by minute. */
export const SHOWN_FOR = 6 * HOUR;
/** A shorter blackout excuses its orders, and is over before a venue could act on it. */
const ANNOUNCED_AFTER = 10 * MINUTE;
const STANDSTILLS_KEPT = 32;
/** One event must fit one transaction. Only an order with fills on more chains than this, all at once, loses any. */
const PULSES_AN_EVENT = 4;

/** What is known of a chain, whoever its orders were. Every solver shares it, so fills write it once a minute. */
export interface Pulse extends ChainEvidence {
  /** The date of the first fill to be recorded in the latest minute that has one. */
  latestFillAt?: number;
  /** The minutes in which an order was opened that became overdue. They are shown, and decide nothing. */
  failed: Minutes;
  /**
   * Set while misses that are already judged may need excusing: those from `from` on. `at` is when a blackout was last
   * found or extended.
   */
  grown?: { from: number; at: number };
  announced?: { from: number; to: number };
  /** When a sweep should next review it. */
  dueAt?: number;
}

const pulseOf = (ledger: Ledger, chain: Chain): Pulse =>
  ledger.pulse(chain) ?? { chain, filled: NO_MINUTES, failed: NO_MINUTES, witnesses: [], standstills: [] };

/** A chain's blackouts of the last 48 hours, unless the deployment has turned them off. */
export const blackoutsOn = (ledger: Ledger, pulse: Pulse | undefined): Blackout[] =>
  ledger.conditionsOf(undefined).policy.orders.holdInBlackouts && pulse ? blackoutsOf(pulse, ledger.now) : [];

const toAnnounce = (blackouts: readonly Blackout[], now: number) =>
  blackouts.find(({ from, to }) => from + ANNOUNCED_AFTER <= now && now < to);

/** Tells each chain of an order's new fills. */
export function noteFills(ledger: Ledger, order: OpenedOrder, fills: readonly RecordedFill[]): void {
  const { now } = ledger;
  let written: Set<Chain> | undefined;
  for (const { at, outputIndex = -1 } of fills) {
    const chain = order.opening.outputs[outputIndex]?.chain;
    if (!chain) continue;
    const before = pulseOf(ledger, chain);
    const { latestFillAt = 0 } = before;
    const filled = withMinute(before.filled, at, now - EVIDENCE_FOR);
    const isNews = filled !== before.filled || minuteOf(at) > minuteOf(latestFillAt);
    if (!isNews) continue;
    written ??= new Set();
    if (written.add(chain).size > PULSES_AN_EVENT) continue;
    const after = { ...before, filled, latestFillAt: Math.max(latestFillAt, at) };
    // Usually every witness was opened before the chain's latest fill. A still later fill then changes no blackout, so
    // they need not be worked out.
    const isIdle = before.witnesses.every(({ from }) => from > now - EVIDENCE_FOR && from <= latestFillAt);
    if (isIdle && at > latestFillAt) ledger.putPulse(after);
    else putEvidence(ledger, before, after);
  }
}

/** Tells a chain of an order that has joined a streak, which began at `streakFrom`. */
export function noteFailure(ledger: Ledger, chain: Chain, order: Witness, streakFrom: number): void {
  const { now } = ledger;
  const before = pulseOf(ledger, chain);
  const failed = withMinute(before.failed, order.from, now - SHOWN_FOR);
  if (order.from - streakFrom < WITNESS_FOR && isInDryRun(before, order, now)) {
    putEvidence(ledger, before, { ...before, failed, witnesses: witnessesWith(before, order, now) });
  } else if (failed !== before.failed) ledger.putPulse({ ...before, failed });
}

/** Tells a chain that its reader has just found the node answering with a head of this date. */
export function noteHead(ledger: Ledger, chain: Chain, headAt: number): void {
  if (ledger.now - headAt <= STILL_AFTER) return;
  const before = pulseOf(ledger, chain);
  const others = before.standstills.filter((other) => other.headAt !== headAt);
  const standstills = [...others, { headAt, seenAt: ledger.now }].slice(-STANDSTILLS_KEPT);
  putEvidence(ledger, before, { ...before, standstills });
}

/** If the new evidence changes a blackout, the pulse is due for review. */
function putEvidence(ledger: Ledger, before: Pulse, after: Pulse): void {
  const { now } = ledger;
  const pulse = { ...after, witnesses: after.witnesses.filter((witness) => isInDryRun(after, witness, now)) };
  const [known, blackouts] = [blackoutsOn(ledger, before), blackoutsOn(ledger, pulse)];
  if (JSON.stringify(known) !== JSON.stringify(blackouts)) {
    const { grown, announced } = pulse;
    const found = blackouts.find(({ from, to }) => !known.some((other) => other.from <= from && to <= other.to));
    if (found) pulse.grown = { from: Math.min(found.from, grown?.from ?? FOREVER), at: now };
    // Selection stops naming the chain with the fill that ends its blackout. The next sweep tells the venue.
    const endsAt = toAnnounce(blackouts, now)?.to ?? now;
    if (announced && endsAt < announced.to) pulse.announced = { ...announced, to: endsAt };
    pulse.dueAt = now;
  }
  ledger.putPulse(pulse);
}

export type Announcement = { type: 'blackout_started' | 'blackout_ended'; blackout: Blackout };

/**
 * What a sweep does with a pulse that is due, once it has applied the blackouts to the misses that were judged by
 * `appliedAt`, or has failed to. It returns what the venue should hear.
 */
export function reviewPulse(ledger: Ledger, chain: Chain, appliedAt: number | undefined): Announcement | undefined {
  const { now } = ledger;
  const pulse = ledger.pulse(chain);
  if (!pulse) return undefined;
  const blackouts = blackoutsOn(ledger, pulse);
  const current = toAnnounce(blackouts, now);
  const recheckAt = pulse.grown && (appliedAt === undefined ? now : pulse.grown.at + RECHECK_AFTER);
  const grown = recheckAt && recheckAt > (appliedAt ?? 0) ? pulse.grown : undefined;
  const turns = blackouts.flatMap(({ from, to }) => (to > now ? [from + ANNOUNCED_AFTER, to] : []));
  const dueAt = Math.min(...turns.filter((at) => at > now), (grown && recheckAt) ?? FOREVER);
  const announced = current && { from: current.from, to: current.to };
  ledger.putPulse({ ...pulse, grown, announced, dueAt: dueAt < FOREVER ? dueAt : undefined });

  const told = pulse.announced;
  if (!told) return current && { type: 'blackout_started', blackout: current };
  if (current) return undefined;
  const undone = { chain, from: told.from, to: Math.min(told.to, now), solverIds: [], stoodStill: false };
  return { type: 'blackout_ended', blackout: blackouts.find((other) => touches(other, told)) ?? undone };
}
