import type { EventResult } from '../../shared/rules/apply.ts';
import type { ScopeKey } from '../../shared/rules/ids.ts';
import type { OfferedSwap } from '../../shared/rules/makers/swap.ts';
import type { OpenedOrder } from '../../shared/rules/orders/order.ts';
import type { Pause } from '../../shared/rules/pauses/pause.ts';
import type { Decision, Scope } from '../../shared/rules/scopes/scope.ts';
import type { SkipReason } from '../../shared/rules/selection/selection.ts';
import type { Blackout } from '../../shared/rules/unfilled/blackout.ts';
import type { Fact, History } from '../history/load.ts';

/** The history is cut into this many equal steps for the timeline. */
export const STEPS = 120;

/** Orders and swaps by how they really ended. `other` is neutral or excluded. */
export interface Outcomes {
  fills: number;
  misses: number;
  other: number;
  pending: number;
}

export interface SolverScore {
  all: Outcomes;
  /** Those that the solver would not have won. */
  turnedAway: Outcomes;
  /** Would-be misses that a blackout excused. */
  excused: number;
  /** Those that count neither for it nor against it, by their reason. */
  exclusions: Record<string, number>;
  /** Those that count, and are neither a fill nor a miss, by their reason. */
  neutrals: Record<string, number>;
  skips: Partial<Record<SkipReason, number>>;
  steps: Outcomes[];
  pauses: (Pause & { voidedAt?: number })[];
  trials: { scope: ScopeKey; startedAt: number; endedAt?: number }[];
}

const noOutcomes = (): Outcomes => ({ fills: 0, misses: 0, other: 0, pending: 0 });

const COLUMN_OF = {
  filled: 'fills',
  missed: 'misses',
  unfilled: 'misses',
  neutral: 'other',
  excluded: 'other',
  pending: 'pending',
} as const;

const CONFLICTS_NAMED = 10;

/** What one replay has seen. */
export class Score {
  readonly solvers = new Map<string, SolverScore>();
  readonly lines = { duplicates: 0, conflicts: 0, firstConflicts: [] as { line: number; message: string }[] };
  readonly blackouts: Blackout[] = [];
  unowned = 0;
  readonly #from: number;
  readonly #span: number;

  constructor({ from, to }: History) {
    this.#from = from;
    this.#span = to - from + 1;
  }

  applied({ number, refused }: Fact, { status, message = '' }: EventResult): void {
    const { lines } = this;
    if (status === 'duplicate') lines.duplicates++;
    if (status === 'conflict' && !refused && lines.conflicts++ < CONFLICTS_NAMED)
      lines.firstConflicts.push({ line: number, message });
  }

  ended(record: OpenedOrder | OfferedSwap, skip: SkipReason | undefined): void {
    const [solverId, at] =
      'offer' in record ? [record.offer.solverId, record.offer.at] : [record.terms.solverId, record.opening.at];
    if (solverId === undefined) {
      this.unowned++;
      return;
    }
    const solver = this.#of(solverId);
    const column = COLUMN_OF[record.verdict.outcome];
    const step = solver.steps[Math.floor(((at - this.#from) * STEPS) / this.#span)];
    solver.all[column]++;
    if (step) step[column]++;
    if (record.verdict.reason === 'excused' && record.excusedBy?.type !== 'operator') solver.excused++;
    const { outcome, reason } = record.verdict;
    if (outcome === 'excluded') solver.exclusions[reason] = (solver.exclusions[reason] ?? 0) + 1;
    if (outcome === 'neutral') solver.neutrals[reason] = (solver.neutrals[reason] ?? 0) + 1;
    if (!skip) return;
    solver.turnedAway[column]++;
    solver.skips[skip] = (solver.skips[skip] ?? 0) + 1;
  }

  decided({ scope, changes }: Decision, before: Scope | undefined, now: number): void {
    if (changes.length === 0 && before?.trial === scope.trial) return;
    const { pauses, trials } = this.#of(scope.solverId);
    for (const change of changes) {
      if (change.type === 'paused') pauses.push({ ...change.pause });
      const voided = change.type === 'voided' && pauses.findLast(({ id }) => id === change.pauseId);
      if (voided) voided.voidedAt = change.at;
    }
    if (before?.trial?.number === scope.trial?.number) return;
    const last = before?.trial && trials.findLast((trial) => trial.scope === scope.key);
    if (last) last.endedAt = scope.trial?.startedAt ?? now;
    if (scope.trial) trials.push({ scope: scope.key, startedAt: scope.trial.startedAt });
  }

  #of(solverId: string): SolverScore {
    let solver = this.solvers.get(solverId);
    if (!solver) {
      const steps = Array.from({ length: STEPS }, noOutcomes);
      solver = {
        all: noOutcomes(),
        turnedAway: noOutcomes(),
        excused: 0,
        exclusions: {},
        neutrals: {},
        skips: {},
        steps,
        pauses: [],
        trials: [],
      };
      this.solvers.set(solverId, solver);
    }
    return solver;
  }
}
