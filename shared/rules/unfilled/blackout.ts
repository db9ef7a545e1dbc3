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

/** The runs of dry minutes that hold witnesses, oldest first, each with the start of the minute that ends it. */
export function dryRunsOf({ filled, witnesses }: ChainEvidence): { end: number; witnesses: Witness[] }[] {
  const runs: { end: number; witnesses: Witness[] }[] = [];
  for (const witness of witnesses) {
    const [end, last] = [nextMinuteIn(filled, witness.from), runs.at(-1)];
    if (end <= witness.to) continue;
    if (last?.end === end) last.witnesses.push(witness);
    else runs.push({ end, witnesses: [witness] });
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
  return dryRunsOf(evidence)
    .filter(({ witnesses }) => witnesses.some((one) => one.solverId !== witnesses[0]?.solverId || sawNoBlock(one)))
    .map(({ end, witnesses }) => {
      const witnessedAt = witnesses[0]?.from ?? end;
      const lastWindow = witnesses.reduce((last, { to }) => Math.max(last, to), 0);
      return {
        chain,
        from: Math.max(lastMinuteIn(filled, witnessedAt), witnessedAt - REACH),
        to: Math.min(end, lastWindow + REACH),
        witnessedAt,
        solverIds: [...new Set(witnesses.map(({ solverId }) => solverId))],
        stoodStill: witnesses.some(sawNoBlock),
      };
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
