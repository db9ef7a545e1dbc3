import type { PauseAnswer } from '../../shared/contract/pause-answers.ts';
import type { ReliabilityAnswer, ScopeAnswer, SolverSummary } from '../../shared/contract/reliability-answers.ts';
import { scopeKeyFrom } from '../../shared/rules/ids.ts';
import { blameInBlackout, ENDS_BY_ITSELF, noFillSince } from '../../shared/views/blackout.ts';
import { excludedInWords } from '../../shared/views/exclusions.ts';
import { chainLimitsInWords, limitsOn } from '../../shared/views/policy.ts';
import {
  allowanceOf,
  isSkipped,
  type NamedScope,
  namedScopesOf,
  runningPauses,
  standingInWords,
} from '../../shared/views/standing.ts';
import { explainGivingWay, grouped, onTimeShare, percent, plural, whereOf } from '../../shared/views/words.ts';
import { fields, table, when } from '../terminal/tables.ts';

const shadowed = ({ enforced }: { enforced: boolean }) => (enforced ? '' : ' (not enforced)');

const onTime = (scope: Pick<ScopeAnswer, 'fills' | 'onTimeRate'>) =>
  scope.onTimeRate === null ? null : `${grouped(scope.fills)} (${onTimeShare(scope)})`;

function restrictionsOn({ name, status, givesWay }: NamedScope): string[] {
  const parts = [...(status === 'active' ? [] : [status]), ...(givesWay ? ['gives way'] : [])];
  return parts.length > 0 ? [`${name}: ${parts.join(', ')}`] : [];
}

export const solverTable = (solvers: SolverSummary[]): string[] =>
  table(
    solvers,
    {
      Solver: (row) => row.solverId,
      Name: (row) => row.name,
      Status: (row) => row.status + (row.shadow ? ' (shadow)' : ''),
      Orders: (row) => row.solver.orders,
      'On time': (row) => onTime(row.solver),
      Misses: (row) => row.solver.misses,
      Allowed: (row) => allowanceOf(row.solver, row.shadow),
      'Restricted on': (row) => namedScopesOf(row).slice(1).flatMap(restrictionsOn).join('; '),
      Maker: (row) => row.maker?.status,
    },
    'No solver has been mentioned yet.',
  );

export function statusLines(report: ReliabilityAnswer): string[] {
  const { solverId, name, shadow, chains, longTermMisses: long, maker, limits } = report;
  const scopes = namedScopesOf(report);
  const statusOf = ({ status, pause, trial, trialPassedAt, chain }: ScopeAnswer & { chain?: string }) => {
    if (pause) return `paused until ${when(pause.endsAt)}${shadowed(pause)}`;
    if (!trial) return trialPassedAt ? `${status}, passed a trial ${when(trialPassedAt)}` : status;
    const { fillsToPass } = limitsOn(limits, chain).trials;
    return `trial: ${Math.min(trial.fills, fillsToPass)} of ${fillsToPass} fills, ${trial.pending} pending${shadowed(trial)}`;
  };
  const [excluded, excludedSwaps] = [excludedInWords(long.excluded, 'order'), excludedInWords(maker?.excluded, 'swap')];
  const running = runningPauses(report);
  return [
    ...fields({
      Solver: name ? `${solverId} (${name})` : solverId,
      Shadow: shadow ? 'on: its pauses are recorded and not enforced' : null,
      [`Last ${long.days} days`]:
        long.orders === 0
          ? `no orders ${excluded ? 'that count' : 'on record'}`
          : `${grouped(long.misses)} of ${plural(long.orders, 'order')} missed (${percent(long.misses, long.orders)})`,
      'Filled on time': onTime(long),
      'Not counted': excluded,
      Maker: maker && `${maker.status}: ${grouped(maker.filled)} filled, ${grouped(maker.unfilled)} unfilled`,
      'Swaps not counted': excludedSwaps && `${excludedSwaps} in the last 24 hours`,
      'Maker message': maker?.statusMessage,
    }),
    '',
    ...table(scopes, {
      Scope: (row) => row.name,
      Orders: (row) => row.orders,
      'On time': onTime,
      Misses: (row) => row.misses,
      Allowed: (row) => allowanceOf(row, shadow),
      'In a row': (row) => row.missesInARow,
      Status: (row) => statusOf(row) + (row.givesWay ? ', gives way' : ''),
    }),
    ...chainLimitsInWords(limits),
    ...(report.skips.length > 0 ? ['', ...standingInWords(report, ['solver'])] : []),
    ...chains.flatMap(({ chain, blackout }) => {
      if (!blackout) return [];
      const since = noFillSince({ chain, from: Date.parse(blackout.from) });
      return ['', `${since}. ${blameInBlackout(limits.orders)} ${ENDS_BY_ITSELF}`];
    }),
    ...chains.flatMap(({ chain, overdue, nextTriedAt }) =>
      nextTriedAt && isSkipped(report, 'overdue', scopeKeyFrom({ chain }))
        ? ['', explainGivingWay(chain, overdue, Date.parse(nextTriedAt))]
        : [],
    ),
    ...running.flatMap((pause) => ['', ...pauseLines(pause)]),
  ];
}

export const pauseLines = (pause: PauseAnswer): string[] =>
  fields({
    Pause: pause.id,
    Scope: whereOf(pause),
    State: pause.state + shadowed(pause),
    Span: `${when(pause.startedAt)} to ${when(pause.endsAt)}`,
    Why: pause.explanation,
    Voided: pause.voidedBy?.explanation,
    Note: pause.note,
  });

export const pauseTable = (pauses: PauseAnswer[]): string[] =>
  table(
    pauses,
    {
      Id: (row) => row.id,
      Scope: whereOf,
      State: (row) => row.state + shadowed(row),
      Started: (row) => when(row.startedAt),
      Ends: (row) => when(row.voidedAt && row.voidedAt < row.endsAt ? row.voidedAt : row.endsAt),
      Why: (row) => [row.explanation, row.voidedBy?.explanation].join(' '),
    },
    'No pauses.',
  );
