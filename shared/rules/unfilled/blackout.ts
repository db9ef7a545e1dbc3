import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { HOUR } from '../time.ts';
import type { Gap } from './halt.ts';
import { groupsOf, newestOf } from './silence.ts';

/** An order older than this is no evidence of a blackout, and is held no longer. */
export const LONGEST_HOLD = 48 * HOUR;

/** A blackout takes two silent solvers, and a halt three at most. The rest are spares, since a suspect may fill after all. */
export const SUSPECTS_KEPT = 16;

/** What is known of a chain's fills, whoever made them. Every solver shares it, so it is written seldom. */
export interface Pulse {
  chain: Chain;
  /** It may be up to a minute behind. */
  latestFill?: { at: number; recordedAt: number };
  /** Solvers that had an overdue order opened after the latest fill, and by `until`. Only a hint: their scopes decide. */
  suspects: readonly { solverId: string; until: number }[];
  /** Gaps that look like halts, until the next sweep declares them. */
  gaps: readonly Gap[];
  /** When Fillwatch last declared halts. */
  haltsAt: readonly number[];
  /** An operator released the orders opened up to this instant. */
  releasedTo?: number;
}

export const pulseOf = (ledger: Ledger, chain: Chain): Pulse =>
  ledger.pulse(chain) ?? { chain, suspects: [], gaps: [], haltsAt: [] };

/** Names a solver whose order, opened at `at`, has become overdue. That takes a write once an hour at most. */
export function suspect(ledger: Ledger, chain: Chain, solverId: string, at: number): void {
  const pulse = pulseOf(ledger, chain);
  const latestFillAt = pulse.latestFill?.at ?? -1;
  if (at <= latestFillAt) return;
  if (pulse.suspects.some((other) => other.solverId === solverId && at <= other.until)) return;
  const named = { solverId, until: Math.ceil(at / HOUR) * HOUR };
  const others = pulse.suspects.filter((other) => other.solverId !== solverId);
  // In a full list, those whose silence is over make room.
  const isSilent = (other: string) =>
    groupsOf(ledger.peekScope(other, chain)).some((group) => newestOf(group).at > latestFillAt);
  const kept = others.length < SUSPECTS_KEPT ? others : others.filter((other) => isSilent(other.solverId));
  const suspects = [...kept, named].sort((a, b) => b.until - a.until).slice(0, SUSPECTS_KEPT);
  if (suspects.includes(named)) ledger.putPulse({ ...pulse, suspects });
}

/** Whether a chain is in a blackout that an overdue order, opened at `at`, is part of. */
export function isInBlackout(ledger: Ledger, chain: Chain, solverId: string, at: number): boolean {
  const { latestFill, suspects, releasedTo = -1 } = pulseOf(ledger, chain);
  const after = Math.max(latestFill?.at ?? -1, ledger.now - LONGEST_HOLD);
  const isSilent = (other: string) =>
    groupsOf(ledger.peekScope(other, chain)).some((group) => group.state !== 'ended' && newestOf(group).at > after);
  return (
    at > Math.max(after, releasedTo) &&
    suspects.some((other) => other.solverId !== solverId && other.until > after && isSilent(other.solverId))
  );
}

/** A sweep has something to do for the chain's held orders that were opened up to this instant. */
export const heldOrdersDueTo = (pulse: Pulse | undefined, now: number): number =>
  Math.max(pulse?.latestFill?.at ?? 0, pulse?.releasedTo ?? 0, now - LONGEST_HOLD);
