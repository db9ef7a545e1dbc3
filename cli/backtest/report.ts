import { iso, isoOrNull } from '../../shared/contract/time.ts';
import type { PolicyWithChains } from '../../shared/rules/policy.ts';
import { SECOND } from '../../shared/rules/time.ts';
import { evidenceView, scopeKeyView } from '../../shared/views/pause.ts';
import { explainPause } from '../../shared/views/words.ts';
import { type Registrations, registrationsOf, unknownSolvers } from '../history/addresses.ts';
import { unattributedFills } from '../history/attribution.ts';
import type { History } from '../history/load.ts';
import { partiesTo } from '../history/parties.ts';
import { markQuoteRequired } from '../history/quotes.ts';
import type { ProgressLine } from '../terminal/progress.ts';
import { replay } from './replay.ts';
import type { Score, SolverScore } from './score.ts';
import { merged, timeCovered } from './spans.ts';

export interface NamedPolicy {
  name: string;
  settings: PolicyWithChains;
}

const UNKNOWABLE = [
  'Who would have won a deal that was turned away, at what price, or whether they would have filled it. A miss prevented is not always a fill gained.',
  'How solvers would have behaved had they been warned or paused, and what they would have done with deals that the history never gave them.',
  'When each fact was reported. The replay hears of it at once, so a slow indexer pauses nobody here.',
  "What operators would have done: their incidents, overrides, shadow mode and a single solver's own limits are left out.",
  'What came before the first event, where everybody starts with a clean record, or after the end.',
];

export type Report = ReturnType<typeof backtestOf>;
export type PolicyReport = Report['policies'][number];
export type SolverReport = ReturnType<typeof solverReport>;
export type Figures = Record<(typeof FIGURES)[number], number>;

const FIGURES = [
  'deals',
  'fills',
  'misses',
  'pending',
  'excluded',
  'pauses',
  'voidedPauses',
  'pausedSeconds',
  'excused',
  'turnedAway',
  'gaveWay',
  'missesPrevented',
  'fillsLost',
] as const;

/** Replays a history under each policy. The result is what `--json` prints. */
export function backtestOf(
  history: History,
  policies: readonly NamedPolicy[],
  { addresses, infer }: { addresses: Registrations; infer: boolean },
  progress: ProgressLine,
) {
  const { facts, deals, from, to } = history;
  const registrations = registrationsOf(facts, addresses, infer);
  markQuoteRequired(facts, registrations);
  const scores = replay(
    history,
    registrations,
    policies.map(({ settings }) => settings),
    progress,
  );
  const replays = policies.map((policy, index) => ({ ...policy, score: scores[index] as Score }));
  // No policy changes which lines repeat or whose an order is.
  const { lines, unowned } = scores[0] as Score;
  const started = deals.filter((deal) => deal.start);
  const orders = started.filter((deal) => deal.kind === 'order').length;
  return {
    history: {
      from: iso(from),
      to: iso(to),
      events: facts.length,
      orders,
      swaps: started.length - orders,
      unowned,
      neverOpened: deals.length - started.length,
      unknownSolvers: unknownSolvers(facts, addresses),
      alikeSolvers: alikeSolvers(facts),
      ignored: history.ignored,
      misdated: history.misdated,
      unattributed: unattributedFills(facts, registrations),
      ...lines,
    },
    addresses: [...registrations].map(([address, registration]) => ({ address, ...registration })),
    policies: replays.map(({ name, settings, score }) => {
      const solvers = [...score.solvers]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([solverId, solver]) => solverReport(solverId, solver, to));
      const sumOf = (figure: keyof Figures) => solvers.reduce((sum, solver) => sum + solver[figure], 0);
      const totals = Object.fromEntries(FIGURES.map((figure) => [figure, sumOf(figure)])) as Figures;
      const excludedBy = summed([...solvers.map((solver) => solver.excludedBy), { no_solver: score.unowned }]);
      const blackouts = score.blackouts.map(({ chain, from, to, solverIds }) => ({
        chain,
        from: iso(from),
        to: iso(Math.min(to, history.to)),
        witnesses: solverIds,
      }));
      return { name, settings, totals, excludedBy, blackouts, solvers };
    }),
    unknowable: UNKNOWABLE,
  };
}

/** The ids that differ only in letter case, in groups. Only one of a group may own any orders, if they share an address. */
function alikeSolvers(facts: History['facts']): string[][] {
  const ids = new Set<string | undefined>();
  for (const { event } of facts) ids.add(partiesTo(event).solverId);
  const groups = new Map<string, string[]>();
  for (const id of [...ids].filter((id) => id !== undefined).sort()) {
    groups.set(id.toLowerCase(), [...(groups.get(id.toLowerCase()) ?? []), id]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Counts added up by their names, the largest first. */
function summed(counts: Record<string, number>[]): Record<string, number> {
  const sums = new Map<string, number>();
  for (const [name, count] of counts.flatMap(Object.entries)) if (count) sums.set(name, (sums.get(name) ?? 0) + count);
  return Object.fromEntries([...sums].sort(([a, x], [b, y]) => y - x || a.localeCompare(b)));
}

function solverReport(solverId: string, score: SolverScore, end: number) {
  const { all, turnedAway, excused, exclusions, neutrals, skips, steps, pauses, trials } = score;
  const total = ({ fills, misses, other, pending }: SolverScore['all']) => fills + misses + other + pending;
  return {
    solverId,
    deals: total(all),
    fills: all.fills,
    misses: all.misses,
    pending: all.pending,
    excluded: Object.values(exclusions).reduce((sum, count) => sum + count, 0),
    excludedBy: summed([exclusions]),
    neutralBy: summed([neutrals]),
    pauses: pauses.length,
    voidedPauses: pauses.filter((pause) => pause.voidedAt !== undefined).length,
    pausedSeconds: Math.round(timePaused(pauses, end) / SECOND),
    excused,
    turnedAway: total(turnedAway),
    gaveWay: skips.overdue ?? 0,
    missesPrevented: turnedAway.misses,
    fillsLost: turnedAway.fills,
    turnedAwayBy: skips,
    timeline: {
      pauses: pauses.map((pause) => ({
        ...scopeKeyView(pause.scope),
        reason: pause.reason,
        explanation: explainPause(pause),
        startedAt: iso(pause.startedAt),
        endsAt: iso(pause.endsAt),
        voidedAt: isoOrNull(pause.voidedAt),
        evidence: evidenceView(pause.evidence),
      })),
      trials: trials.map(({ scope, startedAt, endedAt }) => ({
        ...scopeKeyView(scope),
        startedAt: iso(startedAt),
        endedAt: isoOrNull(endedAt),
      })),
      steps: {
        fills: steps.map((step) => step.fills),
        misses: steps.map((step) => step.misses),
        other: steps.map((step) => step.other + step.pending),
      },
    },
  };
}

/** The time for which at least one scope was paused, up to the history's end. */
function timePaused(pauses: SolverScore['pauses'], end: number): number {
  const spans = pauses.map(({ startedAt, endsAt, voidedAt = endsAt }) => ({
    from: startedAt,
    to: Math.min(endsAt, voidedAt),
  }));
  return timeCovered(merged(spans), { from: 0, to: end });
}
