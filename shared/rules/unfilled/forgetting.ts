import { FOREVER } from '../time.ts';
import type { ChainEvidence, Span, Witness } from './blackout.ts';
import { blackoutsOf, dryRunsOf, EVIDENCE_FOR, uncovered } from './blackout.ts';

// A chain's evidence is bounded, and what is dropped from it must blame nobody.

const WITNESSES_KEPT = 200;
const STANDSTILLS_KEPT = 32;
const FORGOTTEN_KEPT = 8;

/** A blackout whose evidence was last dropped `at`. It stands for the orders that were recorded before then, however long they wait. */
export interface Forgotten extends Span {
  at: number;
}

type Remembering = ChainEvidence & { forgotten?: readonly Forgotten[] };

/** Drops the evidence that is too old or too much, and keeps the blackouts that can then no longer be worked out. */
export function withinBounds<Evidence extends Remembering>(evidence: Evidence, now: number): Evidence {
  const { witnesses, standstills, forgotten = [] } = evidence;
  const isRecent = ({ from }: Witness) => from > now - EVIDENCE_FOR;
  if (witnesses.length <= WITNESSES_KEPT && witnesses.every(isRecent) && standstills.length <= STANDSTILLS_KEPT)
    return evidence;

  const spare =
    witnesses.length > WITNESSES_KEPT ? sparestOf(dryRunsOf(evidence).map((run) => run.witnesses)) : undefined;
  const kept = {
    ...evidence,
    witnesses: witnesses.filter((witness) => witness !== spare && isRecent(witness)),
    standstills: standstills.slice(-STANDSTILLS_KEPT),
  };
  const left = blackoutsOf(kept);
  const lost = blackoutsOf(evidence)
    .flatMap((blackout) => uncovered(blackout, left))
    .map(({ from, to }) => ({ from, to: Math.min(to, now), at: now }))
    .filter(({ from, to }) => from < to);
  return lost.length > 0 ? { ...kept, forgotten: joined([...forgotten, ...lost]) } : kept;
}

/**
 * A long blackout has thousands of witnesses, so they are thinned out where they stand closest. One between two others
 * of its solver and run changes no blackout, unless a late fill splits that run. Failing that, one between any two goes.
 */
function sparestOf(runs: readonly Witness[][]): Witness | undefined {
  const closest = (groupOf: (witness: Witness) => string) => {
    let spare: { witness?: Witness; gap: number } = { gap: FOREVER };
    for (const run of runs) {
      const lastTwo = new Map<string, (Witness | undefined)[]>();
      for (const next of run) {
        const [before, witness] = lastTwo.get(groupOf(next)) ?? [];
        const gap = before && witness && witness.to <= next.to ? next.from - before.from : FOREVER;
        if (gap < spare.gap) spare = { witness, gap };
        lastTwo.set(groupOf(next), [witness, next]);
      }
    }
    return spare.witness;
  };
  return closest(({ solverId }) => solverId) ?? closest(() => '') ?? runs[0]?.[0];
}

/** Merges the spans that touch or overlap. If too many are left, it merges the oldest as well. */
function joined(spans: readonly Forgotten[]): Forgotten[] {
  const apart: Forgotten[] = [];
  const join = (a: Forgotten, b: Forgotten) => ({ from: a.from, to: Math.max(a.to, b.to), at: Math.max(a.at, b.at) });
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const last = apart.at(-1);
    if (last && span.from <= last.to) apart[apart.length - 1] = join(last, span);
    else apart.push(span);
  }
  const oldest = apart.splice(0, Math.max(1, apart.length - FORGOTTEN_KEPT + 1));
  return [oldest.reduce(join), ...apart];
}
