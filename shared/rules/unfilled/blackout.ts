import type { Chain } from '../ids.ts';
import { DAY, HOUR, MINUTE } from '../time.ts';
import { lastMinuteIn, type Minutes, nextMinuteIn } from './minutes.ts';

// The rule for solvers: while several of them fail on a chain and nobody fills there, the fault is the chain's.

/** Fills and witnesses are evidence for this long. */
export const EVIDENCE_FOR = 48 * HOUR;
/** A solver that has been failing for this long is no evidence about the chain. */
export const WITNESS_FOR = DAY;
/** A blackout reaches this far beyond its witnesses. With no new one it then ends, so that orders test the chain again. */
export const REACH = 15 * MINUTE;
/** A reader's run that comes sooner after an order's opening may just be ahead of the next block. */
export const STILL_AFTER = MINUTE;

export interface Span {
  from: number;
  to: number;
}

/** An order that went unfilled, from its opening to its window's end. */
export interface Witness extends Span {
  solverId: string;
}

/** What a chain's blackouts follow from. */
export interface ChainEvidence {
  chain: Chain;
  /** The minutes in which a fill is dated. All others are dry. */
  filled: Minutes;
  /** By opening, and then by solver. */
  witnesses: readonly Witness[];
  /** A reader found, as late as `seenAt`, that the chain's newest block was still the one of `headAt`. */
  standstills: readonly { headAt: number; seenAt: number }[];
}

export interface Blackout {
  chain: Chain;
  from: number;
  /** The first instant after it. While that is in the future, a fill can make it earlier and a new witness later. */
  to: number;
  /** When the earliest of its witnesses was opened. */
  witnessedAt: number;
  /** The solvers that are its witnesses. */
  solverIds: string[];
  stoodStill: boolean;
}

/** A witness counts only while no fill is dated in any of its minutes. */
export const isInDryRun = ({ filled }: Pick<ChainEvidence, 'filled'>, { from, to }: Witness): boolean =>
  nextMinuteIn(filled, from) > to;

/** The witnesses of each run of dry minutes, by the end of that run. */
export function byDryRun(evidence: ChainEvidence): Map<number, Witness[]> {
  const runs = new Map<number, Witness[]>();
  for (const witness of evidence.witnesses) {
    if (!isInDryRun(evidence, witness)) continue;
    const end = nextMinuteIn(evidence.filled, witness.from);
    if (!runs.get(end)?.push(witness)) runs.set(end, [witness]);
  }
  return runs;
}

/** When this witness's solver first failed in the same run of dry minutes. */
export function failingSince({ filled, witnesses }: ChainEvidence, { solverId, from }: Witness): number {
  const lastFill = lastMinuteIn(filled, from);
  return Math.min(from, witnesses.find((other) => other.solverId === solverId && other.from > lastFill)?.from ?? from);
}

/** A run of dry minutes is a blackout if it has witnesses of two solvers, or of one while the chain stood still. Oldest first. */
export function blackoutsOf(evidence: ChainEvidence): Blackout[] {
  const { chain, filled, standstills } = evidence;
  const sawNoBlock = ({ from }: Witness) =>
    standstills.some(({ headAt, seenAt }) => headAt < from && seenAt >= from + STILL_AFTER);
  return [...byDryRun(evidence)].flatMap(([end, witnesses]) => {
    const solverIds = [...new Set(witnesses.map(({ solverId }) => solverId))];
    const stoodStill = witnesses.some(sawNoBlock);
    if (solverIds.length < 2 && !stoodStill) return [];
    const witnessedAt = Math.min(...witnesses.map((witness) => witness.from));
    const lastWindow = Math.max(...witnesses.map((witness) => witness.to));
    const from = Math.max(lastMinuteIn(filled, witnessedAt), witnessedAt - REACH);
    return { chain, from, to: Math.min(end, lastWindow + REACH), witnessedAt, solverIds, stoodStill };
  });
}

export const touches = (blackout: Span, span: Span): boolean => span.to >= blackout.from && span.from < blackout.to;

export const overlaps = (one: Span, other: Span): boolean => one.from < other.to && other.from < one.to;

/** The parts of a span that none of these cover. They are in order, and apart. */
export function uncovered(span: Span, covers: readonly Span[]): Span[] {
  const parts: Span[] = [];
  let { from } = span;
  for (const cover of covers.filter((other) => overlaps(other, span))) {
    parts.push({ from, to: cover.from });
    from = cover.to;
  }
  return [...parts, { from, to: span.to }].filter((part) => part.from < part.to);
}

/** A blackout as people see it afterwards. `isUndone` if fills that were reported late have shown that it was none. */
export type PastBlackout = Blackout & { isUndone?: true };

/**
 * Brings a chain's history of blackouts up to date with those that follow from its evidence now. A blackout whose
 * evidence has been dropped keeps its start, and is not marked `isUndone`. Oldest first.
 */
export function withBlackouts(
  history: readonly PastBlackout[],
  current: readonly Blackout[],
  forgotten: readonly Span[],
  now: number,
): PastBlackout[] {
  const stands = (past: PastBlackout) =>
    past.witnessedAt <= now - EVIDENCE_FOR || forgotten.some((span) => overlaps(span, past));
  const continued = current.map((blackout) => {
    const past = history.find((other) => !other.isUndone && stands(other) && overlaps(other, blackout));
    return past && past.from < blackout.from
      ? { ...blackout, from: past.from, witnessedAt: past.witnessedAt }
      : blackout;
  });
  const others = history
    .filter((past) => !continued.some((blackout) => overlaps(blackout, past)))
    .map((past) => ({ ...past, to: Math.min(past.to, now), isUndone: stands(past) ? past.isUndone : (true as const) }));
  return [...others, ...continued].sort((a, b) => a.from - b.from);
}
