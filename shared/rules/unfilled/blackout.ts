import type { Chain } from '../ids.ts';
import { DAY, FOREVER, HOUR, MINUTE } from '../time.ts';
import { type Minutes, nextMinuteIn } from './minutes.ts';

// The rule for solvers: while several of them fail on a chain and nobody fills there, the fault is the chain's.

/** Fills and witnesses are evidence for this long. */
export const EVIDENCE_FOR = 48 * HOUR;
/** A solver that has been failing for this long is no evidence about the chain. */
export const WITNESS_FOR = DAY;
/** With no new witness a blackout ends this long after the last one's window, so that orders test the chain again. */
const LINGERS_FOR = 15 * MINUTE;
/** A reader's run that comes sooner after an order's opening may just be ahead of the next block. */
export const STILL_AFTER = MINUTE;
const WITNESSES_KEPT = 200;

/** An overdue order, from its opening to its window's end. */
export interface Witness {
  solverId: string;
  from: number;
  to: number;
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
  /** The solvers that are its witnesses. */
  solverIds: string[];
  stoodStill: boolean;
}

/** A witness counts only while no fill is dated in any of its minutes. */
export const isInDryRun = ({ filled }: ChainEvidence, { from, to }: Witness, now: number): boolean =>
  from > now - EVIDENCE_FOR && nextMinuteIn(filled, from) > to;

/** The witnesses of each run of dry minutes, by the end of that run. */
function byDryRun(evidence: ChainEvidence, now: number): Map<number, Witness[]> {
  const runs = new Map<number, Witness[]>();
  for (const witness of evidence.witnesses) {
    if (!isInDryRun(evidence, witness, now)) continue;
    const end = nextMinuteIn(evidence.filled, witness.from);
    if (!runs.get(end)?.push(witness)) runs.set(end, [witness]);
  }
  return runs;
}

/** A run of dry minutes is a blackout if it has witnesses of two solvers, or of one while the chain stood still. Oldest first. */
export function blackoutsOf(evidence: ChainEvidence, now: number): Blackout[] {
  const { chain, standstills } = evidence;
  const sawNoBlock = ({ from }: Witness) =>
    standstills.some(({ headAt, seenAt }) => headAt < from && seenAt >= from + STILL_AFTER);
  return [...byDryRun(evidence, now)].flatMap(([end, witnesses]) => {
    const solverIds = [...new Set(witnesses.map(({ solverId }) => solverId))];
    const stoodStill = witnesses.some(sawNoBlock);
    if (solverIds.length < 2 && !stoodStill) return [];
    const from = Math.min(...witnesses.map((witness) => witness.from));
    const lastWindow = Math.max(...witnesses.map((witness) => witness.to));
    return { chain, from, to: Math.min(end, lastWindow + LINGERS_FOR), solverIds, stoodStill };
  });
}

export const touches = (blackout: Pick<Blackout, 'from' | 'to'>, span: { from: number; to: number }): boolean =>
  span.to >= blackout.from && span.from < blackout.to;

/**
 * The witnesses that still count, with one more. A long blackout has thousands, so they are thinned out where they stand
 * closest. One between two others of its solver and run changes no blackout, unless a late fill splits that run.
 */
export function witnessesWith(evidence: ChainEvidence, added: Witness, now: number): Witness[] {
  const witnesses = [...evidence.witnesses, added].sort(
    (a, b) => a.from - b.from || a.solverId.localeCompare(b.solverId),
  );
  const runs = [...byDryRun({ ...evidence, witnesses }, now).values()];
  const kept = runs.flat();
  if (kept.length <= WITNESSES_KEPT) return kept;
  let spare = { witness: kept[0], gap: FOREVER };
  for (const run of runs) {
    const lastTwo = new Map<string, (Witness | undefined)[]>();
    for (const next of run) {
      const [before, witness] = lastTwo.get(next.solverId) ?? [];
      const gap = before && witness && witness.to <= next.to ? next.from - before.from : FOREVER;
      if (gap < spare.gap) spare = { witness, gap };
      lastTwo.set(next.solverId, [witness, next]);
    }
  }
  return kept.filter((witness) => witness !== spare.witness);
}

/** A blackout as people see it afterwards. `isUndone` if fills that were reported late have shown that it was none. */
export type PastBlackout = Blackout & { isUndone?: true };

/** Brings a chain's history of blackouts up to date with those that follow from its evidence now. Oldest first. */
export function withBlackouts(
  history: readonly PastBlackout[],
  current: readonly Blackout[],
  now: number,
): PastBlackout[] {
  const settled = history.filter(({ from }) => from <= now - EVIDENCE_FOR);
  const apartFrom = (others: readonly Blackout[]) => (one: Blackout) => !others.some((other) => touches(other, one));
  const undone = history
    .slice(settled.length)
    .filter(apartFrom(current))
    .map((past) => ({ ...past, to: Math.min(past.to, now), isUndone: true as const }));
  return [...settled, ...undone, ...current.filter(apartFrom(settled))].sort((a, b) => a.from - b.from);
}
